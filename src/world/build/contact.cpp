// Where two bands meet. Most of the time that a map takes to load is spent here.
#include <algorithm>

#include "core/geometry.hpp"
#include "world/build/band.hpp"
#include "world/vehicle_class.hpp"

namespace throng {
namespace {

constexpr size_t kQuad = 4;
using Floats = float __attribute__((vector_size(kQuad * sizeof(float))));

/// Four segments of a band side by side.
struct SegmentQuad {
    Floats x{}, y{}, along_x{}, along_y{}, inverse_square{};
    std::array<uint32_t, kQuad> index{};
};

/// The segments of one band that lie near some stations of another. The last quad is filled up with repeats.
struct NearSegments {
    std::vector<SegmentQuad> quads;
    size_t count = 0;
    float widest = 0;

    uint32_t index(size_t i) const { return quads[i / kQuad].index[i % kQuad]; }
};

/// The point of a segment that is nearest to a station.
struct Foot {
    float squared = std::numeric_limits<float>::max();
    float share = 0;
    uint32_t segment = 0;
};

Vec2 heading_at(std::span<const Station> stations, size_t index) {
    return stations[std::min(index + 1, stations.size() - 1)].at - stations[index > 0 ? index - 1 : 0].at;
}

/// Looks from the stations of one band at the segments of another.
class Probe {
public:
    /// Segments nearer along the path than `least_apart` are passed over: for a band against itself.
    Probe(const Band& own, const Band& other, size_t own_slot, float least_apart,
          FunctionRef<void(const Contact&)> visit)
        : own_(own),
          other_(other),
          shift_(own.origin - other.origin),
          low_(other.box.min - other.origin),
          high_(other.box.max - other.origin),
          slot_(own_slot),
          least_apart_(least_apart),
          visit_(visit) {}

    void run() const {
        constexpr size_t kBlock = 12;
        thread_local NearSegments scratch;
        NearSegments& near = scratch;
        const size_t count = own_.stations.size();
        for (size_t first = 0; first < count;) {
            size_t end = first;
            while (end < count && end - first < kBlock && reaches_other(end)) ++end;
            if (end > first) gather_segments(first, std::min(end + 1, count), near);
            for (size_t i = first; i < end && near.count > 0; ++i) {
                visit_nearest(i, near);
                if (slot_ == 0 && i + 1 < count) visit_crossings(i, near);
            }
            first = std::max(end, first + 1);
        }
    }

private:
    /// Whether the station, or the segment that starts there, comes to the other band's box.
    bool reaches_other(size_t i) const {
        const Station& a = own_.stations[i];
        const Station& b = own_.stations[std::min(i + 1, own_.stations.size() - 1)];
        const Vec2 outside =
            glm::max(glm::min(a.at, b.at) + shift_ - high_, low_ - shift_ - glm::max(a.at, b.at));
        return std::max(outside.x, outside.y) < a.widest;
    }

    void gather_segments(size_t first, size_t end, NearSegments& near) const {
        Vec2 low(std::numeric_limits<float>::max());
        Vec2 high = -low;
        for (const Station& station : std::span(own_.stations).subspan(first, end - first)) {
            low = glm::min(low, station.at + shift_ - station.widest);
            high = glm::max(high, station.at + shift_ + station.widest);
        }
        near.quads.resize(std::max(near.quads.size(), other_.stations.size() / kQuad + 1));
        near.count = 0;
        near.widest = 0;
        for (uint32_t j = 0; j + 1 < other_.stations.size(); ++j) {
            const Station& a = other_.stations[j];
            const Station& b = other_.stations[j + 1];
            const Vec2 outside = glm::max(glm::min(a.at, b.at) - high, low - glm::max(a.at, b.at));
            const float widest = std::max(a.widest, b.widest);
            if (std::max(outside.x, outside.y) >= widest) continue;
            near.widest = std::max(near.widest, widest);
            add_segment(j, near);
        }
    }

    void add_segment(uint32_t j, NearSegments& near) const {
        const Vec2 start = other_.stations[j].at;
        const Vec2 along = other_.stations[j + 1].at - start;
        const float inverse = 1 / (glm::dot(along, along) + 1e-9F);
        SegmentQuad& quad = near.quads[near.count / kQuad];
        const size_t lane = near.count++ % kQuad;
        if (lane == 0) {
            const Floats zero{};
            quad = {zero + start.x, zero + start.y, zero + along.x,
                    zero + along.y, zero + inverse, {j, j, j, j}};
            return;
        }
        quad.x[lane] = start.x;
        quad.y[lane] = start.y;
        quad.along_x[lane] = along.x;
        quad.along_y[lane] = along.y;
        quad.inverse_square[lane] = inverse;
        quad.index[lane] = j;
    }

    bool is_too_close_along(size_t i, uint32_t j) const {
        const float distance = own_.stations[i].distance;
        return least_apart_ > 0 && other_.stations[j].distance - least_apart_ < distance &&
               distance < other_.stations[j + 1].distance + least_apart_;
    }

    /// Its `squared` stays at `reach` squared if no segment is nearer than that.
    Foot nearest_foot(size_t i, const NearSegments& near, float reach) const {
        const Vec2 p = own_.stations[i].at + shift_;
        const Floats zero{};
        Foot foot{reach * reach};
        for (const SegmentQuad& quad : std::span(near.quads).first((near.count + kQuad - 1) / kQuad)) {
            const Floats x = p.x - quad.x;
            const Floats y = p.y - quad.y;
            Floats share = (x * quad.along_x + y * quad.along_y) * quad.inverse_square;
            share = share > zero ? share : zero;
            share = share < zero + 1 ? share : zero + 1;
            const Floats gap_x = x - quad.along_x * share;
            const Floats gap_y = y - quad.along_y * share;
            const Floats squared = gap_x * gap_x + gap_y * gap_y;
            if (std::min({squared[0], squared[1], squared[2], squared[3]}) >= foot.squared) continue;
            for (size_t lane = 0; lane < kQuad; ++lane) {
                if (squared[lane] < foot.squared && !is_too_close_along(i, quad.index[lane]))
                    foot = {squared[lane], share[lane], quad.index[lane]};
            }
        }
        return foot;
    }

    void visit_nearest(size_t i, const NearSegments& near) const {
        const Station& station = own_.stations[i];
        const float reach = station.widest + near.widest;
        const auto [squared, share, segment] = nearest_foot(i, near, reach);
        if (squared >= reach * reach) return;
        const Vec2 p = station.at + shift_;
        const Station& a = other_.stations[segment];
        const Station& b = other_.stations[segment + 1];
        const Vec2 foot = glm::mix(a.at, b.at, share);
        const int own_side = cross(heading_at(own_.stations, i), foot - p) > 0 ? 0 : 1;
        const int other_side = cross(b.at - a.at, p - foot) > 0 ? 0 : 1;
        Contact contact{.gap = std::sqrt(squared)};
        for (const size_t size : {kSmall, kLarge}) {
            contact.reach[slot_][size] = station.reach[size][own_side];
            contact.reach[1 - slot_][size] =
                glm::mix(a.reach[size][other_side], b.reach[size][other_side], share);
        }
        if (contact.clearance(kLarge, kLarge) >= 0 && contact.clearance(kSmall, kSmall) >= 0) return;
        contact.distance[slot_] = station.distance;
        contact.distance[1 - slot_] = glm::mix(a.distance, b.distance, share);
        contact.at[slot_] = own_.origin + Point(station.at);
        contact.at[1 - slot_] = other_.origin + Point(foot);
        visit_(contact);
    }

    /// Two long segments can cross with no station near.
    void visit_crossings(size_t i, const NearSegments& near) const {
        const Station& from = own_.stations[i];
        const Station& to = own_.stations[i + 1];
        if (to.distance - from.distance < 1.5F * kStationStep) return;
        const Vec2 along = to.at - from.at;
        for (size_t k = 0; k < near.count; ++k) {
            const uint32_t j = near.index(k);
            const Station& a = other_.stations[j];
            const Station& b = other_.stations[j + 1];
            if (cross(along, a.at - shift_ - from.at) * cross(along, b.at - shift_ - from.at) > 0) continue;
            if (is_too_close_along(i, j) || is_too_close_along(i + 1, j)) continue;
            const auto share = segment_crossing(from.at + shift_, to.at + shift_, a.at, b.at);
            if (!share) continue;
            const Vec2 at = from.at + along * static_cast<float>(*share);
            const std::array reach{kSmallBody.width / 2, kLargeBody.width / 2};
            visit_({.distance = {from.distance + glm::distance(from.at, at),
                                 a.distance + glm::distance(a.at, at + shift_)},
                    .at = {own_.origin + Point(at), own_.origin + Point(at)},
                    .reach = {reach, reach}});
        }
    }

    const Band& own_;
    const Band& other_;
    Vec2 shift_;
    Vec2 low_;  ///< the other band's box, from its origin
    Vec2 high_;
    size_t slot_;
    float least_apart_;
    FunctionRef<void(const Contact&)> visit_;
};

}  // namespace

void for_each_contact(const Band& first, const Band& second, FunctionRef<void(const Contact&)> visit) {
    if (!first.box.meets(second.box)) return;
    Probe(first, second, 0, 0, visit).run();
    Probe(second, first, 1, 0, visit).run();
}

void for_each_self_contact(const Band& band, FunctionRef<void(const Contact&)> visit) {
    Probe(band, band, 0, kLargeBody.length, visit).run();
}

bool passes_through(const Band& band, const Box& area) {
    return band.box.meets(area) &&
           std::ranges::adjacent_find(band.stations, [&](const Station& a, const Station& b) {
               return Box::spanning(band.origin + Point(a.at), band.origin + Point(b.at))
                   .grown(std::max(a.widest, b.widest))
                   .meets(area);
           }) != band.stations.end();
}

}  // namespace throng
