#include "io/plan/geos.hpp"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>

#include "core/error.hpp"

namespace throng {
namespace {

class Geos {
public:
    using Geometry = std::unique_ptr<GEOSGeometry, std::function<void(GEOSGeometry*)>>;

    Geos() {
        GEOSContext_setErrorMessageHandler_r(
            context_, [](const char* message, void* error) { *static_cast<std::string*>(error) = message; },
            &error_);
    }
    Geos(const Geos&) = delete;
    Geos& operator=(const Geos&) = delete;
    ~Geos() { GEOS_finish_r(context_); }

    /// Calls a function of GEOS that returns a new geometry.
    template <class Function, class... Arguments>
    Geometry make(Function function, Arguments... arguments) const {
        Geometry made(function(context_, arguments...),
                      [this](GEOSGeometry* it) { GEOSGeom_destroy_r(context_, it); });
        // Its messages begin with the name of a C++ class.
        if (!made)
            throw InputError("{}",
                             error_.substr(error_.find(": ") + 1 == 0 ? 0 : error_.find(": ") + 2, 200));
        return made;
    }

    Geometry parse(const std::string& text) const {
        const std::unique_ptr<GEOSWKTReader, std::function<void(GEOSWKTReader*)>> reader(
            GEOSWKTReader_create_r(context_),
            [this](GEOSWKTReader* it) { GEOSWKTReader_destroy_r(context_, it); });
        return make(GEOSWKTReader_read_r, reader.get(), text.c_str());
    }

    GEOSCoordSequence* sequence(const Line& line) const {
        return GEOSCoordSeq_copyFromBuffer_r(context_, &line.front().x, line.size(), 0, 0);
    }

    Geometry polygon(const PlanLine& area) const {
        std::vector<GEOSGeometry*> holes;
        holes.reserve(area.holes.size());
        for (const Line& hole : area.holes)
            holes.push_back(make(GEOSGeom_createLinearRing_r, sequence(hole)).release());
        return make(GEOSGeom_createPolygon_r,
                    make(GEOSGeom_createLinearRing_r, sequence(area.points)).release(), holes.data(),
                    holes.size());
    }

    Geometry collection(std::vector<Geometry> parts) const {
        std::vector<GEOSGeometry*> owned(parts.size());
        std::ranges::transform(parts, owned.begin(), &Geometry::release);
        return make(GEOSGeom_createCollection_r, GEOS_GEOMETRYCOLLECTION, owned.data(), owned.size());
    }

    int type_of(const GEOSGeometry* geometry) const { return GEOSGeomTypeId_r(context_, geometry); }

    std::vector<const GEOSGeometry*> parts_of(const GEOSGeometry* geometry) const {
        std::vector<const GEOSGeometry*> parts(GEOSGetNumGeometries_r(context_, geometry));
        for (size_t i = 0; i < parts.size(); ++i)
            parts[i] = GEOSGetGeometryN_r(context_, geometry, static_cast<int>(i));
        return parts;
    }

    /// Its polygons take the role. So do its lines, except that a line in a walkable area is a wall.
    void add_lines(const GEOSGeometry* geometry, PlanRole role, std::vector<PlanLine>& lines) const {
        const int type = type_of(geometry);
        if (type == GEOS_POINT || GEOSisEmpty_r(context_, geometry) != 0) return;
        if (type == GEOS_POLYGON) {
            PlanLine& area =
                lines.emplace_back(PlanLine{role, line_of(GEOSGetExteriorRing_r(context_, geometry))});
            for (int i = 0; i < GEOSGetNumInteriorRings_r(context_, geometry); ++i)
                area.holes.push_back(line_of(GEOSGetInteriorRingN_r(context_, geometry, i)));
        } else if (type == GEOS_LINESTRING || type == GEOS_LINEARRING) {
            lines.push_back({role == PlanRole::Walkable ? PlanRole::Wall : role, line_of(geometry)});
        } else {
            for (const GEOSGeometry* part : parts_of(geometry)) add_lines(part, role, lines);
        }
    }

private:
    Line line_of(const GEOSGeometry* geometry) const {
        Line line(GEOSGetNumCoordinates_r(context_, geometry));
        if (!line.empty())
            GEOSCoordSeq_copyToBuffer_r(context_, GEOSGeom_getCoordSeq_r(context_, geometry), &line.front().x,
                                        0, 0);
        return line;
    }

    GEOSContextHandle_t context_ = GEOS_init_r();
    std::string error_;
};

}  // namespace

void add_wkt(const std::string& text, std::vector<PlanLine>& lines) {
    constexpr std::array kInOrder{PlanRole::Walkable, PlanRole::Exit, PlanRole::Distribution};
    const Geos geos;
    const Geos::Geometry whole = geos.parse(text);
    const auto is_collection = [&](const GEOSGeometry* part) {
        return geos.type_of(part) == GEOS_GEOMETRYCOLLECTION;
    };
    // JuPedSim's converter writes one collection of three.
    const std::vector<const GEOSGeometry*> parts = geos.parts_of(whole.get());
    if (parts.size() != kInOrder.size() || !std::ranges::all_of(parts, is_collection)) {
        geos.add_lines(whole.get(), PlanRole::Walkable, lines);
        return;
    }
    for (size_t i = 0; i < parts.size(); ++i) geos.add_lines(parts[i], kInOrder[i], lines);
}

std::vector<Line> merged_lines(std::span<const Line> lines) {
    const Geos geos;
    std::vector<Geos::Geometry> parts;
    for (const Line& line : lines)
        parts.push_back(geos.make(GEOSGeom_createLineString_r, geos.sequence(line)));
    std::vector<PlanLine> found;
    geos.add_lines(geos.make(GEOSLineMerge_r, geos.collection(std::move(parts)).get()).get(), PlanRole::Wall,
                   found);
    std::vector<Line> merged(found.size());
    std::ranges::transform(found, merged.begin(), &PlanLine::points);
    return merged;
}

std::vector<PlanLine> united_areas(std::span<const PlanLine> areas) {
    const Geos geos;
    std::vector<Geos::Geometry> parts;
    for (const PlanLine& area : areas) parts.push_back(geos.make(GEOSMakeValid_r, geos.polygon(area).get()));
    std::vector<PlanLine> united;
    geos.add_lines(geos.make(GEOSUnaryUnion_r, geos.collection(std::move(parts)).get()).get(),
                   PlanRole::Walkable, united);
    return united;
}

}  // namespace throng
