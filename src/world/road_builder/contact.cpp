// Where two bands meet. Most of the time that a map takes to load is spent here.
#include <algorithm>
#include <bit>

#include "core/geometry.hpp"
#include "world/road_builder/band.hpp"
#include "world/vehicle_class.hpp"

namespace throng {
namespace {

constexpr size_t kQuad = 4;
using Floats = float __attribute__((vector_size(kQuad * sizeof(float))));

using Indices = int32_t __attribute__((vector_size(kQuad * sizeof(int32_t))));

/// Four segments of a band side by side.
struct SegmentQuad {
    Floats x{}, y{}, along_x{}, along_y{}, inverse_square{};
    Indices index{};
};

/// The segments of one band that lie near some stations of another. The last quad is filled up with repeats.
struct NearSegments {
    std::vector<SegmentQuad> quads;
    size_t count = 0;
    float widest = 0;

    uint32_t index(size_t i) const { return quads[i / kQuad].index[i % kQuad]; }
};

constexpr float kNoFoot = std::numeric_limits<float>::max();

/// The segment that is nearest to a station.
struct Foot {
    float squared = 0;
    uint32_t segment = 0;
};

Vec2 heading_at(std::span<const Station> stations, size_t index) {
    return stations[std::min(index + 1, stations.size() - 1)].at - stations[index > 0 ? index - 1 : 0].at;
}

/// For kSmall and kLarge.
Vec2 reach_on(const Station& station, bool left) {
    const auto side = static_cast<size_t>(!left);
    return {(&station.reach[kSmall].x)[side], (&station.reach[kLarge].x)[side]};
}

/// Looks from the stations of one band, which has place `Slot` in a Contact, at the segments of another.
template <size_t Slot>
class Probe {
public:
    /// Segments nearer along the path than `least_apart` are passed over: for a band against itself.
    Probe(const Band& own, const Band& other, float least_apart, FunctionRef<void(const Contact&)> visit)
        : own_(own),
          other_(other),
          shift_(own.origin - other.origin),
          low_(other.box.min - other.origin),
          high_(other.box.max - other.origin),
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
                if (Slot == 0 && i + 1 < count) visit_crossings(i, near);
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
                    zero + along.y, zero + inverse, Indices{} + static_cast<int32_t>(j)};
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

    /// Without a branch, for none could be foreseen. Of equally near segments it takes the first.
    Foot nearest_foot(size_t i, const NearSegments& near) const {
        const Vec2 p = own_.stations[i].at + shift_;
        const Floats zero{};
        Floats least = zero + kNoFoot;
        Indices nearest{};
        for (const SegmentQuad& quad : std::span(near.quads).first((near.count + kQuad - 1) / kQuad)) {
            const Floats x = p.x - quad.x;
            const Floats y = p.y - quad.y;
            Floats share = (x * quad.along_x + y * quad.along_y) * quad.inverse_square;
            share = share > zero ? share : zero;
            share = share < zero + 1 ? share : zero + 1;
            const Floats gap_x = x - quad.along_x * share;
            const Floats gap_y = y - quad.along_y * share;
            Floats squared = gap_x * gap_x + gap_y * gap_y;
            if (least_apart_ > 0) pass_over_close(i, quad, squared);
            nearest = squared < least ? quad.index : nearest;
            least = squared < least ? squared : least;
        }
        // Floats that are not negative order as their bits do.
        uint64_t best = UINT64_MAX;
        for (size_t lane = 0; lane < kQuad; ++lane) {
            const float squared = least[lane];
            best = std::min(best, uint64_t{std::bit_cast<uint32_t>(squared)} << 32U |
                                      static_cast<uint32_t>(nearest[lane]));
        }
        return {std::bit_cast<float>(static_cast<uint32_t>(best >> 32U)), static_cast<uint32_t>(best)};
    }

    void pass_over_close(size_t i, const SegmentQuad& quad, Floats& squared) const {
        for (size_t lane = 0; lane < kQuad; ++lane) {
            if (is_too_close_along(i, quad.index[lane])) squared[lane] = kNoFoot;
        }
    }

    void visit_nearest(size_t i, const NearSegments& near) const {
        const Station& station = own_.stations[i];
        const float reach = station.widest + near.widest;
        const auto [squared, segment] = nearest_foot(i, near);
        if (squared >= reach * reach) return;
        const Vec2 p = station.at + shift_;
        const Station& a = other_.stations[segment];
        const Station& b = other_.stations[segment + 1];
        const Vec2 along = b.at - a.at;
        const float share =
            std::min(std::max(glm::dot(p - a.at, along) / (glm::dot(along, along) + 1e-9F), 0.0F), 1.0F);
        const Vec2 foot = a.at + along * share;
        const auto own_reach = reach_on(station, cross(heading_at(own_.stations, i), foot - p) > 0);
        const bool is_left = cross(along, p - foot) > 0;
        const Vec2 other_reach = glm::mix(reach_on(a, is_left), reach_on(b, is_left), share);
        const float gap = std::sqrt(squared);
        if (gap >= std::max(own_reach.x + other_reach.x, own_reach.y + other_reach.y)) return;
        Contact contact;
        contact.gap = gap;
        contact.reach[Slot] = {own_reach.x, own_reach.y};
        contact.reach[1 - Slot] = {other_reach.x, other_reach.y};
        contact.distance[Slot] = station.distance;
        contact.distance[1 - Slot] = glm::mix(a.distance, b.distance, share);
        contact.at[Slot] = own_.origin + Point(station.at);
        contact.at[1 - Slot] = other_.origin + Point(foot);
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
    float least_apart_;
    FunctionRef<void(const Contact&)> visit_;
};

}  // namespace

void for_each_contact(const Band& first, const Band& second, FunctionRef<void(const Contact&)> visit) {
    if (!first.box.meets(second.box)) return;
    Probe<0>(first, second, 0, visit).run();
    Probe<1>(second, first, 0, visit).run();
}

void for_each_self_contact(const Band& band, FunctionRef<void(const Contact&)> visit) {
    Probe<0>(band, band, kLargeBody.length, visit).run();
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
