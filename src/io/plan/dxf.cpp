// DXF's entities as lines, with arcs in straight pieces and blocks put where they are inserted.
#include <dl_creationadapter.h>
#include <dl_dxf.h>
#include <fmt/format.h>

#include <glm/mat3x3.hpp>
#include <set>
#include <sstream>

#include "core/angle.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "io/plan/drawing.hpp"
#include "io/plan/dxf_groups.hpp"
#include "io/scenario/scenario_file.hpp"

namespace throng {
namespace {

using Placement = glm::dmat3;

Placement placement(Point at, double angle = 0, Point scale = Point(1)) {
    const Point x = direction(angle);
    return {{x * scale.x, 0}, {left_of(x) * scale.y, 0}, {at, 1}};
}

/// `sweep` is anticlockwise, from the end of `axis`.
Line arc_points(Point centre, Point axis, double ratio, double begin, double sweep) {
    constexpr double kPiecesInCircle = 64;
    const int pieces =
        std::max(1, static_cast<int>(std::ceil(std::abs(sweep) / kTau * kPiecesInCircle - 1e-6)));
    Line points;
    for (int i = 0; i <= pieces; ++i) {
        const Point along = direction(begin + sweep * i / pieces);
        points.push_back(centre + axis * along.x + left_of(axis) * (ratio * along.y));
    }
    return points;
}

/// From `begin` anticlockwise to `end`; a whole turn if they are the same.
double sweep_between(double begin, double end) {
    const double sweep = std::fmod(std::fmod(end - begin, kTau) + kTau, kTau);
    return sweep < 1e-9 ? kTau : sweep;
}

struct DxfEntity {
    std::string layer;
    Placement plane{1};               ///< mirrored if it was drawn from below
    std::vector<DL_VertexData> line;  ///< or else
    std::optional<DL_InsertData> insert;
    bool closed = false;

    /// A vertex's bulge is the tangent of a quarter of the arc that leads to the next.
    Line points() const {
        Line all;
        for (size_t i = 0; i < line.size(); ++i) {
            const Point a(line[i].x, line[i].y);
            const Point b(line[(i + 1) % line.size()].x, line[(i + 1) % line.size()].y);
            const double bulge = line[i].bulge;
            all.push_back(a);
            if (std::abs(bulge) < 1e-6 || (i + 1 == line.size() && !closed)) continue;
            const Point centre = (a + b) / 2.0 + left_of(b - a) * ((1 - bulge * bulge) / (4 * bulge));
            const Line arc = arc_points(centre, a - centre, 1, 0, 4 * std::atan(bulge));
            all.insert(all.end(), arc.begin() + 1, arc.end() - 1);
        }
        if (closed && !all.empty()) all.push_back(all.front());
        return all;
    }
};

struct DxfBlock {
    Point base{};
    std::vector<DxfEntity> entities;
};

class DxfContents : public DL_CreationAdapter {
public:
    void setVariableInt(const std::string& /*only $INSUNITS*/, int value, int /*code*/) override {
        units = value;
    }
    void addLayer(const DL_LayerData& layer) override {
        const bool is_frozen = (layer.flags & 1) != 0;
        if (is_frozen || layer.off || attributes.getColor() < 0) hidden.insert(lower_case(layer.name));
    }
    void addBlock(const DL_BlockData& block) override {
        filling_ = &(blocks[lower_case(block.name)] = {{block.bpx, block.bpy}});
        in_polyline_ = false;
    }
    void endBlock() override {
        filling_ = &model;
        in_polyline_ = false;
    }
    void addLine(const DL_LineData& line) override {
        add({{line.x1, line.y1}, {line.x2, line.y2}}).plane = Placement(1);
    }
    void addArc(const DL_ArcData& arc) override {
        add(arc_points({arc.cx, arc.cy}, {arc.radius, 0}, 1, radians(arc.angle1),
                       sweep_between(radians(arc.angle1), radians(arc.angle2))));
    }
    void addCircle(const DL_CircleData& circle) override {
        add(arc_points({circle.cx, circle.cy}, {circle.radius, 0}, 1, 0, kTau));
    }
    void addEllipse(const DL_EllipseData& it) override {
        // Its centre and its axis are in the world's coordinates, whichever way up it was drawn.
        add(arc_points({it.cx, it.cy}, {it.mx, it.my}, is_mirrored() ? -it.ratio : it.ratio, it.angle1,
                       sweep_between(it.angle1, it.angle2)))
            .plane = Placement(1);
    }
    void addPolyline(const DL_PolylineData& polyline) override {
        constexpr int kMesh = 16 | 64;
        add({}).closed = (polyline.flags & 1) != 0;
        in_polyline_ = (polyline.flags & kMesh) == 0 && !attributes.isInPaperSpace();
    }
    void addVertex(const DL_VertexData& vertex) override {
        if (in_polyline_) filling_->entities.back().line.push_back(vertex);
    }
    void addInsert(const DL_InsertData& insert) override { add({}).insert = insert; }

    int units = 0;
    std::set<std::string> hidden;
    std::map<std::string, DxfBlock> blocks;
    DxfBlock model;

private:
    bool is_mirrored() { return getExtrusion()->getDirection()[2] < 0; }

    DxfEntity& add(const Line& points) {
        in_polyline_ = false;
        points_ += points.size() + 1;
        if (points_ > 4 * kMostPlanPoints)
            throw InputError("the plan has more than the limit of {} points", kMostPlanPoints);
        DxfEntity& entity = (attributes.isInPaperSpace() ? paper_ : *filling_).entities.emplace_back();
        entity.layer = attributes.getLayer();
        if (is_mirrored()) entity.plane = placement({}, 0, {-1, 1});
        for (const Point point : points) entity.line.emplace_back(point.x, point.y);
        return entity;
    }

    DxfBlock paper_;
    DxfBlock* filling_ = &model;
    bool in_polyline_ = false;
    size_t points_ = 0;
};

/// Lists each line of the model under its layer.
class BlockExpander {
public:
    explicit BlockExpander(const DxfContents& contents) : contents_(contents) {
        expand(contents.model, Placement(1), "0", 0);
    }

    std::map<std::string, std::vector<Line>> layers;

private:
    void count(size_t points) {
        points_ += points;
        if (points_ > kMostPlanPoints)
            throw InputError("the plan has more than the limit of {} points", kMostPlanPoints);
    }

    /// In a block, what lies on layer 0 takes the layer of the insert.
    void expand(const DxfBlock& block, const Placement& outer, const std::string& outer_layer, int depth) {
        for (const DxfEntity& entity : block.entities) {
            const std::string& layer = entity.layer == "0" ? outer_layer : entity.layer;
            count(depth > 0 ? 1 : 0);
            if (contents_.hidden.contains(lower_case(layer))) continue;
            if (entity.insert) insert(*entity.insert, outer * entity.plane, layer, depth);
            Line line = entity.points();
            count(line.size());
            for (Point& point : line) point = outer * entity.plane * glm::dvec3(point, 1);
            if (line.size() > 1) layers[layer].push_back(std::move(line));
        }
    }

    void insert(const DL_InsertData& it, const Placement& outer, const std::string& layer, int depth) {
        constexpr int kDeepest = 16;
        const auto block = contents_.blocks.find(lower_case(it.name));
        if (block == contents_.blocks.end())
            throw InputError("the block '{}' is inserted, but is not in the file", it.name);
        if (depth == kDeepest)
            throw InputError("the block '{}' holds itself, or lies over {} deep", it.name, kDeepest);
        for (int row = 0; row < std::max(it.rows, 1); ++row) {
            for (int column = 0; column < std::max(it.cols, 1); ++column) {
                count(1);
                expand(block->second,
                       outer * placement({it.ipx, it.ipy}, radians(it.angle)) *
                           placement({column * it.colSp, row * it.rowSp}, 0, {it.sx, it.sy}) *
                           placement(-block->second.base),
                       layer, depth + 1);
            }
        }
    }

    const DxfContents& contents_;
    size_t points_ = 0;
};

/// As JuPedSim does, by a part of the name in any letter case.
std::optional<PlanRole> role_of_layer(const std::string& name) {
    constexpr std::array<std::pair<std::string_view, PlanRole>, 6> kWords{
        {{"walkable", PlanRole::Walkable},
         {"obstacle", PlanRole::Obstacle},
         {"exits", PlanRole::Exit},
         {"jps-exit", PlanRole::Exit},
         {"distribution", PlanRole::Distribution},
         {"wall", PlanRole::Wall}}};
    for (const auto& [word, role] : kWords) {
        if (lower_case(name).find(word) != std::string::npos) return role;
    }
    return std::nullopt;
}

double metres_in_unit(int units) {
    constexpr std::array kMetres{0.0, 0.0254, 0.3048, 0.0, 0.001, 0.01, 1.0};
    constexpr int kDecimetres = 14;
    if (units == kDecimetres) return 0.1;
    return units >= 0 && units < std::ssize(kMetres) ? kMetres[units] : 0;
}

}  // namespace

Drawing read_dxf(std::string_view text, const std::string& path) {
    CheckedDxf checked = check_dxf(text, path);
    DxfContents contents;
    std::map<std::string, std::vector<Line>> layers;
    blame(path, [&] {
        std::istringstream stream(std::move(checked.text));
        DL_Dxf().in(stream, &contents);
        layers = BlockExpander(contents).layers;
    });

    Drawing drawing{.unit = metres_in_unit(contents.units)};
    for (const auto& [type, count] : checked.passed_over)
        drawing.warnings.push_back(
            fmt::format("{} of the entities are a {}, which is not read: make them polylines", count, type));
    const bool names_walls = std::ranges::any_of(layers, [](const auto& layer) {
        return role_of_layer(layer.first).value_or(PlanRole::Exit) <= PlanRole::Walkable;
    });
    std::vector<std::string> unused;
    for (auto& [name, lines] : layers) {
        const std::optional<PlanRole> role = role_of_layer(name);
        if (!role && names_walls) {
            unused.push_back(name);
            continue;
        }
        for (Line& line : lines) drawing.lines.push_back({role.value_or(PlanRole::Wall), std::move(line)});
    }
    if (!unused.empty())
        drawing.warnings.push_back(fmt::format("these layers are not read: '{}'", fmt::join(unused, "', '")));
    return drawing;
}

}  // namespace throng
