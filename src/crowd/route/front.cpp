#include "crowd/route/front.hpp"

#include <utility>

namespace throng::crowd {
namespace {

constexpr double kForesight = 1.5;  // in radii
constexpr double kBucketsPerCell = 10;
constexpr double kMostBucketsAcross = 2e5;
constexpr float kLastBucket = 1e7F;
constexpr float kUnreached = 1e18F;
/// m: how far the front goes on beyond its last target, which may yet be jostled.
constexpr float kBeyondTargets = 5;
/// Whoever must cross a road takes the short way over it.
constexpr uint8_t kOverRoadway = 8 * kLevelGround;

}  // namespace

Front::Front(const Terrain& terrain, std::span<const uint32_t> goal_nodes, std::span<const uint16_t> delays,
             double radius)
    : terrain_(terrain),
      slowness_(terrain.slowness()),
      delays_(delays),
      foresight_(static_cast<float>(kForesight * radius)),
      times_(terrain.size(), kUnreached),
      bearings_(terrain.size(), kNoWay) {
    const Lattice& lattice = terrain.lattice();
    double across = 0;
    for (int axis = 0; axis < 2; ++axis) {
        const Axis& lines = axis == 0 ? lattice.x : lattice.y;
        gaps_[axis].resize(lines.size() + 1);
        for (int n = 1; n < lines.size(); ++n) gaps_[axis][n] = static_cast<float>(lines[n] - lines[n - 1]);
        across += lines[lines.size() - 1] - lines[0];
    }
    buckets_per_metre_ =
        static_cast<float>(std::min(kBucketsPerCell / lattice.cell, kMostBucketsAcross / across));
    for (const uint32_t index : goal_nodes) {
        times_[index] = 0;
        bearings_[index] = kAtGoal;
    }
    for (const uint32_t index : goal_nodes) spread_from(index);
}

void Front::spread(std::span<const uint32_t> targets, const std::stop_token& stop) {
    size_t last_bucket = SIZE_MAX - 1;
    for (; bucket_ < std::min(buckets_.size(), last_bucket) && !stop.stop_requested(); ++bucket_) {
        while (buckets_[bucket_] != kNone) {
            const uint32_t entry = buckets_[bucket_];
            const uint32_t index = entries_[entry].index;
            buckets_[bucket_] = std::exchange(entries_[entry].next, std::exchange(spare_entry_, entry));
            if (has_reached(index)) continue;
            bearings_[index] = bearing_at(index);
            ++reached_;
            spread_from(index);
        }
        while (!targets.empty() && has_reached(targets.front())) {
            targets = targets.subspan(1);
            if (targets.empty())
                last_bucket = bucket_ + static_cast<size_t>(kBeyondTargets * buckets_per_metre_);
        }
    }
}

void Front::spread_over_roads(const std::stop_token& stop) {
    crosses_roads_ = true;
    bucket_ = 0;
    for (uint32_t index = 0; index < slowness_.size(); ++index) {
        if (slowness_[index] == kRoadway) offer(index, terrain_.node_at(index));
    }
    spread({}, stop);
}

inline Front::Upwind Front::upwind(uint32_t index, int line, int axis) const {
    const uint32_t stride = axis == 0 ? 1 : terrain_.lattice().x.size();
    const float before = gaps_[axis][line];
    const float after = gaps_[axis][line + 1];
    // At the lattice's edge, the one neighbour stands for both.
    const uint32_t low = terrain_.step(index, before > 0 ? index - stride : index + stride);
    const uint32_t high = terrain_.step(index, after > 0 ? index + stride : index - stride);
    const bool is_low = times_[low] < times_[high] || after == 0;
    return {std::min(times_[low], times_[high]), is_low ? -before : after, is_low ? low : high};
}

/// Down the slope, and turning early toward where the way leads next: walkers at the two jambs of a door then
/// aim into it, and not at each other.
inline Bearing Front::bearing_at(uint32_t index) const {
    const glm::ivec2 node = terrain_.node_at(index);
    Vec2 slope(0);
    Vec2 onward(0);
    for (int axis = 0; axis < 2; ++axis) {
        const Upwind from = upwind(index, node[axis], axis);
        const float per_offset = 1 / from.offset;
        slope[axis] = std::max(times_[index] - from.time, 0.0F) * per_offset;
        onward += direction_of(bearings_[from.index]) * (slope[axis] * per_offset);
    }
    return bearing_of(slope + onward * foresight_);
}

/// Solves |∇time| = slowness.
inline void Front::offer(uint32_t index, glm::ivec2 node) {
    uint8_t ground = slowness_[index];
    if (has_reached(index) || ground == kBlocked) return;
    if (ground == kRoadway) {
        if (!crosses_roads_) return;
        ground = kOverRoadway;
    }
    float slowness = static_cast<float>(ground) * (1.0F / kLevelGround);
    if (!delays_.empty()) slowness *= 1 + static_cast<float>(delays_[index]) * kDelayUnit;
    const Upwind a = upwind(index, node.x, 0);
    const Upwind b = upwind(index, node.y, 1);
    const float over_a = std::abs(a.offset) * slowness;
    const float over_b = std::abs(b.offset) * slowness;
    float time = std::min(a.time + over_a, b.time + over_b);
    if (time > std::max(a.time, b.time)) {
        const float aa = over_a * over_a;
        const float sum = aa + over_b * over_b;
        const float lead = b.time - a.time;
        time = a.time + (lead * aa + over_a * over_b * std::sqrt(std::max(0.0F, sum - lead * lead))) / sum;
    }
    if (time >= times_[index]) return;
    times_[index] = time;

    const size_t bucket =
        std::max(bucket_, static_cast<size_t>(std::min(time * buckets_per_metre_, kLastBucket)));
    if (bucket >= buckets_.size()) buckets_.resize(bucket + bucket / 4 + 1, kNone);
    if (spare_entry_ == kNone) {
        spare_entry_ = static_cast<uint32_t>(entries_.size());
        entries_.push_back({0, kNone});
    }
    const uint32_t entry = std::exchange(spare_entry_, entries_[spare_entry_].next);
    entries_[entry] = {index, std::exchange(buckets_[bucket], entry)};
}

void Front::spread_from(uint32_t index) {
    terrain_.for_each_beside(index, [&](uint32_t other, glm::ivec2 node) { offer(other, node); });
}

}  // namespace throng::crowd
