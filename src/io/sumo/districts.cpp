#include "io/sumo/districts.hpp"

#include <algorithm>
#include <queue>

#include "core/parallel.hpp"

namespace throng::sumo {
namespace {

constexpr size_t kMostDistrictEdges = 10'000'000;  ///< of all districts together

/// The quickest way to the end of a road.
struct Reached {
    float seconds = std::numeric_limits<float>::infinity();
    uint32_t source = kNone;

    auto operator<=>(const Reached& other) const = default;
};

/// By road: Dijkstra's search from all sources at once.
std::vector<Reached> reach_from(const RoadNetwork& network, std::span<const uint32_t> sources,
                                ClassMask access) {
    std::vector<Reached> best(network.roads.size());
    using Entry = std::pair<float, uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    const auto enter = [&](const Lane& lane, float before, uint32_t source) {
        const float seconds = before + lane.path.length / lane.speed_limit;
        if ((lane.allowed & access) == 0 || seconds >= best[lane.road].seconds) return;
        best[lane.road] = {seconds, source};
        open.emplace(seconds, lane.road);
    };
    for (const uint32_t road : sources) {
        for (const uint32_t lane : network.roads[road].lanes) enter(network.lanes[lane], 0, road);
    }
    while (!open.empty()) {
        const auto [seconds, road] = open.top();
        open.pop();
        if (seconds > best[road].seconds) continue;
        for (const uint32_t lane : network.roads[road].lanes) {
            for (const uint32_t index : network.lanes[lane].movements) {
                const Movement& movement = network.movements[index];
                if ((movement.allowed & access) != 0)
                    enter(network.lanes[movement.to], seconds + movement.path.length / movement.speed_limit,
                          best[road].source);
            }
        }
    }
    return best;
}

}  // namespace

uint32_t Districts::keep(std::vector<uint32_t> roads) {
    roads_.push_back(std::move(roads));
    return static_cast<uint32_t>(roads_.size() - 1);
}

uint32_t Districts::only(uint32_t road) {
    const auto [entry, added] = single_roads_.try_emplace(road);
    if (added) entry->second = keep({road});
    return entry->second;
}

void Districts::add(const XmlElement& element) {
    in_.unsupported.tolerate("the district is left out", [&] {
        std::vector<uint32_t> sources;
        for (const std::string_view id : words(element["edges"]))
            sources.push_back(in_.net.roads.at(element, id));
        std::vector<uint32_t> sinks = sources;
        for (const XmlElement& child : element.children) {
            // Their weights only serve od2trips.
            if (child.name == "tazSource") sources.push_back(in_.net.roads.at(child, required(child, "id")));
            if (child.name == "tazSink") sinks.push_back(in_.net.roads.at(child, required(child, "id")));
        }
        listed_ += sources.size() + sinks.size();
        if (listed_ > kMostDistrictEdges)
            element.fail("the districts have more than the limit of {} sources and sinks",
                         kMostDistrictEdges);
        districts_.add(element, {keep(std::move(sources)), keep(std::move(sinks))});
    });
}

Districts::District Districts::at_junction(const XmlElement& trip, std::string_view id) {
    const RoadNetwork& network = in_.network;
    if (junctions_.empty()) {
        std::vector<District> all;
        all.reserve(network.junctions.size());
        for (const Junction& junction : network.junctions) {
            all.push_back({keep({}), keep({})});
            junctions_[network.texts[junction.id]] = all.back();
        }
        for (uint32_t road = 0; road < network.roads.size(); ++road) {
            roads_[all[network.roads[road].from].sources].push_back(road);
            roads_[all[network.roads[road].to].sinks].push_back(road);
        }
    }
    const auto found = junctions_.find(trimmed(id));
    if (found == junctions_.end()) trip.fail("there is no junction or district '{}'", id);
    return found->second;
}

/// `end` is "from" or "to".
uint32_t Districts::end_of(const XmlElement& trip, const std::string& end) {
    const std::string_view district = trip[end + "Taz"];
    const std::string_view junction = trip[end + "Junction"];
    const std::string_view id = district.empty() ? junction : district;
    if (id.empty() || (trip.has(end) && !in_.configuration.prefers_districts)) return kNone;
    const District* named = districts_.find(district);
    const District found = named != nullptr ? *named : at_junction(trip, id);
    const uint32_t roads = end == "from" ? found.sources : found.sinks;
    if (roads_[roads].empty()) trip.fail("no edge leads {} '{}'", end, id);
    return roads;
}

OpenEnds Districts::ends_of(const XmlElement& trip) {
    return {end_of(trip, "from"), end_of(trip, "to")};
}

void Districts::leave_open(size_t departure, OpenEnds ends) {
    if (ends.from == kNone && ends.to == kNone) return;
    const Departure& trip = in_.setup.departures[departure];
    const auto last = static_cast<uint32_t>(trip.via.size() - 1);
    const auto roads_at = [&](uint32_t place) {
        if (place == 0 && ends.from != kNone) return ends.from;
        return place == last && ends.to != kNone ? ends.to : only(trip.via[place]);
    };
    const auto add_leg = [&](uint32_t place) {
        legs_.push_back({mask_of(in_.setup.types[trip.types.front().index].vehicle_class), roads_at(place),
                         roads_at(place + 1), static_cast<uint32_t>(departure), place});
    };
    if (ends.from != kNone) add_leg(0);
    if (ends.to != kNone && (last > 1 || ends.from == kNone)) add_leg(last - 1);
}

/// For legs of one class and one start.
void Districts::choose_roads(std::span<const Leg> legs) {
    const std::vector<Reached> best = reach_from(in_.network, roads_[legs.front().from], legs.front().access);
    uint32_t sink = kNone;
    for (size_t i = 0; i < legs.size(); ++i) {
        const Leg& leg = legs[i];
        if (i == 0 || leg.to != legs[i - 1].to)
            sink = std::ranges::min(roads_[leg.to], {}, [&](uint32_t road) { return best[road]; });
        if (best[sink].source == kNone) continue;  // the run says that there is no way
        std::vector<uint32_t>& via = in_.setup.departures[leg.departure].via;
        if (leg.place == 0) via.front() = best[sink].source;
        if (leg.place + 2 == via.size()) via.back() = sink;
    }
}

void Districts::choose_roads() {
    std::ranges::sort(legs_);
    std::vector<std::span<const Leg>> groups;
    for (auto first = legs_.begin(); first != legs_.end();) {
        const auto end = std::find_if(first, legs_.end(), [&](const Leg& leg) {
            return leg.access != first->access || leg.from != first->from;
        });
        groups.emplace_back(std::exchange(first, end), end);
    }
    parallel_each(groups.size(), 1, [&](size_t group) { choose_roads(groups[group]); });
}

}  // namespace throng::sumo
