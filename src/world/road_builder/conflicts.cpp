#include "world/road_builder/conflicts.hpp"

#include <algorithm>
#include <optional>

#include "core/parallel.hpp"
#include "world/road_builder/band.hpp"
#include "world/road_builder/small_reach.hpp"

namespace throng {
namespace {

constexpr size_t kConflictChunk = 128;

/// Widens to hold contacts; empty at first.
struct Reach {
    float low = std::numeric_limits<float>::infinity();
    float high = -std::numeric_limits<float>::infinity();

    void add(float distance) {
        low = std::min(low, distance);
        high = std::max(high, distance);
    }
    bool empty() const { return low > high; }
    /// A body strays from a lane only while part of it is on the movement, so the stretch ends with that.
    Stretch along(const Movement& movement, float slack) const {
        const float length = movement.path.length;
        return {std::clamp(low - slack, 0.0F, length), std::clamp(high + slack, 0.0F, length)};
    }
};

size_t size_on(const Movement& movement) {
    return (movement.allowed & kLargeClasses) != 0 ? kLarge : kSmall;
}

/// As `a` lists it, but for `other`.
std::optional<Conflict> conflict_between(const Movement& a, const Band& band_a, const Movement& b,
                                         const Band& band_b) {
    std::array<Reach, 2> reach;
    std::array<SmallReach, 2> small_reach;
    bool large_only = true;
    for_each_contact(band_a, band_b, [&](const Contact& contact) {
        const bool small = contact.clearance(kSmall, kSmall) < 0;
        if (!small && contact.clearance(size_on(a), size_on(b)) >= 0) return;
        large_only = large_only && !small;
        reach[0].add(contact.distance[0]);
        reach[1].add(contact.distance[1]);
        small_reach[0].add(contact, 0, size_on(b));
        small_reach[1].add(contact, 1, size_on(a));
    });
    if (reach[0].empty()) return std::nullopt;
    Conflict conflict{reach[0].along(a, kStationStep), reach[1].along(b, kStationStep)};
    if (a.to == b.to) conflict.kind = ConflictKind::Merging;
    if (a.from == b.from) conflict.kind = ConflictKind::Diverging;
    conflict.large_only = large_only;
    if (conflict.kind == ConflictKind::Diverging || large_only) return conflict;
    conflict.here_trim = small_reach[0].trim(conflict.here, band_a, band_b);
    conflict.there_trim = small_reach[1].trim(conflict.there, band_b, band_a);
    return conflict;
}

/// The results of one chunk of junctions, in their order.
struct Found {
    std::vector<Conflict> conflicts;
    std::vector<CrossingSpan> spans;
};

Band band_of(const RoadNetwork& network, const Movement& movement) {
    const auto track = [&](const Path& path) { return Track{path.origin, network.vertices_of(path)}; };
    const Lane& from = network.lanes[movement.from];
    const Lane& to = network.lanes[movement.to];
    const int8_t layer = network.junctions[movement.junction].layer;
    const bool changes_layer =
        network.roads[from.road].layer != layer || network.roads[to.road].layer != layer;
    return sweep_movement(track(from.path), track(movement.path), track(to.path), changes_layer);
}

std::vector<Band> bands_of(const RoadNetwork& network, const Junction& junction) {
    std::vector<Band> bands;
    bands.reserve(junction.movements.count);
    for (const uint32_t index : junction.movements)
        bands.push_back(band_of(network, network.movements[index]));
    return bands;
}

/// Sets the counts of the movements' ranges.
void find_conflicts(RoadNetwork& network, const Junction& junction, std::span<const Band> bands,
                    Found& found) {
    const std::span movements(network.movements.data() + junction.movements.first, junction.movements.count);
    std::vector<std::pair<uint32_t, Conflict>> listed;
    for (uint32_t i = 0; i < movements.size(); ++i) {
        for (uint32_t j = i + 1; j < movements.size(); ++j) {
            // One leads into the lane that the other leaves: a loop, on which vehicles simply follow each
            // other.
            if (movements[i].to == movements[j].from && movements[i].from == movements[j].to) continue;
            auto conflict = conflict_between(movements[i], bands[i], movements[j], bands[j]);
            if (!conflict) continue;
            conflict->other = j;
            listed.emplace_back(i, *conflict);
            std::swap(conflict->here, conflict->there);
            std::swap(conflict->here_trim, conflict->there_trim);
            conflict->other = i;
            listed.emplace_back(j, *conflict);
        }
    }
    std::ranges::sort(listed, {}, [](const auto& entry) {
        return std::tuple(entry.first, entry.second.here.begin, entry.second.other);
    });
    for (const auto& [movement, conflict] : listed) {
        ++movements[movement].conflicts.count;
        found.conflicts.push_back(conflict);
    }
}

void find_spans(const RoadNetwork& network, Crossing& crossing, std::span<const Band> bands, Found& found) {
    const Band band = strip(crossing.a, crossing.b, crossing.width / 2);
    const IndexRange movements = network.junctions[crossing.junction].movements;
    for (const uint32_t index : movements) {
        const Movement& movement = network.movements[index];
        Reach reach;
        for_each_contact(bands[index - movements.first], band, [&](const Contact& contact) {
            if (contact.gap <= std::max(crossing.width, kStationStep) / 2 + 0.01F)
                reach.add(contact.distance[0]);
        });
        if (reach.empty()) continue;
        // The stations give the place only roughly.
        const float near = (reach.low + reach.high) / 2;
        const Pose pose = network.pose_at(movement.path, near);
        const double slope = cross(direction(pose.heading), crossing.b - crossing.a);
        if (std::abs(slope) > 0.7 * glm::distance(crossing.a, crossing.b) &&
            reach.high - reach.low < 2 * crossing.width) {
            reach.low = reach.high =
                near + static_cast<float>(cross(crossing.a - pose.at, crossing.b - crossing.a) / slope);
        }
        found.spans.push_back({kNone, index, reach.along(movement, crossing.width / 2)});
        ++crossing.spans.count;
    }
}

/// A lane that ends goes on by the other lanes of its road or, if all of them end, off the map.
ClassMask classes_with_way_on(const RoadNetwork& network, const Lane& lane) {
    ClassMask onward = 0;
    for (const uint32_t movement : lane.movements) onward |= network.movements[movement].allowed;
    if (lane.movements.count > 0) return onward;
    bool leaves_map = true;
    for (const uint32_t other : network.roads[lane.road].lanes) {
        if (network.lanes[other].movements.count == 0) continue;
        leaves_map = false;
        onward |= network.lanes[other].allowed;
    }
    return leaves_map ? kAllClasses : onward;
}

}  // namespace

void add_conflicts(RoadNetwork& network) {
    std::vector<Found> chunks(chunk_count(network.junctions.size(), kConflictChunk));
    parallel_chunks(network.junctions.size(), kConflictChunk, [&](Chunk chunk) {
        for (size_t i = chunk.begin; i < chunk.end; ++i) {
            const Junction& junction = network.junctions[i];
            const std::vector<Band> bands = bands_of(network, junction);
            find_conflicts(network, junction, bands, chunks[chunk.index]);
            for (const uint32_t crossing : junction.crossings)
                find_spans(network, network.crossings[crossing], bands, chunks[chunk.index]);
        }
    });
    uint32_t conflicts = 0;
    auto spans = static_cast<uint32_t>(network.crossing_spans.size());
    for (Junction& junction : network.junctions) {
        junction.conflicts.first = conflicts;
        for (const uint32_t movement : junction.movements) {
            network.movements[movement].conflicts.first = conflicts;
            conflicts += network.movements[movement].conflicts.count;
        }
        junction.conflicts.count = conflicts - junction.conflicts.first;
        for (const uint32_t crossing : junction.crossings) {
            network.crossings[crossing].spans.first = spans;
            spans += network.crossings[crossing].spans.count;
        }
    }
    network.conflicts.reserve(conflicts);
    network.crossing_spans.reserve(spans);
    for (Found& found : chunks) {
        network.conflicts.insert(network.conflicts.end(), found.conflicts.begin(), found.conflicts.end());
        network.crossing_spans.insert(network.crossing_spans.end(), found.spans.begin(), found.spans.end());
        found = {};
    }
}

bool meets_itself(const RoadNetwork& network, const Movement& movement) {
    const auto [low, high] =
        std::ranges::minmax(network.vertices_of(movement.path), {}, &PathVertex::heading);
    if (movement.path.length <= kLargeBody.length || high.heading - low.heading <= radians(150)) return false;
    const size_t size = size_on(movement);
    bool meets = false;
    for_each_self_contact(band_of(network, movement), [&](const Contact& contact) {
        meets = meets || contact.clearance(size, size) < 0;
    });
    return meets;
}

void close_traps(RoadNetwork& network) {
    std::vector<uint32_t> open;
    open.reserve(network.lanes.size());
    for (uint32_t lane = 0; lane < network.lanes.size(); ++lane) open.push_back(lane);
    while (!open.empty()) {
        Lane& lane = network.lanes[open.back()];
        open.pop_back();
        const ClassMask onward = classes_with_way_on(network, lane);
        if ((lane.allowed & ~onward) == 0) continue;
        lane.allowed &= onward;
        for (const uint32_t movement : network.movements_into(lane)) {
            network.movements[movement].allowed &= lane.allowed;
            open.push_back(network.movements[movement].from);
        }
        for (const uint32_t other : network.roads[lane.road].lanes) {
            if (network.lanes[other].movements.count == 0) open.push_back(other);
        }
    }
}

}  // namespace throng
