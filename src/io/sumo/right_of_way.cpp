// The tables that say who gives way to whom.
#include <algorithm>

#include "io/sumo/net.hpp"
#include "world/road_builder/conflicts.hpp"

namespace throng::sumo {
namespace {

bool has_bit(const std::string& bits, uint32_t index) {
    return index < bits.size() && bits[bits.size() - 1 - index] == '1';
}

enum class Verdict : uint8_t { Stands, LargeOnly, Void };

/// The verdict on two movements of one junction.
class Judge {
public:
    Judge(const Net& net, uint32_t junction) : net_(net), network_(net.map.network), junction_(junction) {}

    bool yields(uint32_t a, uint32_t b) const {
        if (filters_through(a, b) != filters_through(b, a)) return filters_through(a, b);
        return is_listed(&Request::response, a, b) && !is_listed(&Request::response, b, a);
    }

    /// For two whose shapes come close within `stretch` of the first. The table may let both go at once.
    Verdict weigh(uint32_t a, uint32_t b, Stretch stretch) const {
        constexpr double kCarsApart = 1.9;  // m
        constexpr double kBusesApart = 2.9;
        const size_t rows = net_.requests[junction_].size();
        if (net_.links[a].request >= rows || net_.links[b].request >= rows ||
            is_listed(&Request::foes, a, b) || is_listed(&Request::foes, b, a))
            return Verdict::Stands;
        const Movement& first = network_.movements[a];
        const Movement& second = network_.movements[b];
        const double apart = least_distance(first.path, stretch, second.path);
        if (apart >= kBusesApart && is_gentle(first.path) && is_gentle(second.path)) return Verdict::Void;
        const bool is_shortcut = net_.links[a].is_shortcut || net_.links[b].is_shortcut;
        const bool come_abreast = road_of(first.from) == road_of(second.from);
        // netconvert leaves no room for a bus to swing out, so a single one would stop all lanes of a turn,
        // or of a road that shifts aside for a pocket.
        if (come_abreast && road_of(first.to) == road_of(second.to) && apart >= kCarsApart && !is_shortcut)
            return Verdict::Void;
        const bool run_abreast =
            (first.turn == Turn::Straight && second.turn == Turn::Straight) || come_abreast;
        return (run_abreast && !is_shortcut) || apart >= kCarsApart ? Verdict::LargeOnly : Verdict::Stands;
    }

private:
    uint32_t road_of(uint32_t lane) const { return network_.lanes[lane].road; }

    double least_distance(const Path& own, Stretch stretch, const Path& other) const {
        double least = std::numeric_limits<double>::max();
        for (int metre = 0; metre <= std::ceil(stretch.end - stretch.begin); ++metre) {
            const Point p = network_.point_at(own, std::min(stretch.begin + metre, stretch.end));
            least =
                std::min(least, glm::distance(p, network_.point_at(other, network_.nearest_on(other, p))));
        }
        return least;
    }

    bool is_gentle(const Path& path) const {
        const auto [least, most] = std::ranges::minmax(network_.vertices_of(path), {}, &PathVertex::heading);
        return most.heading - least.heading < radians(25);
    }

    bool is_listed(std::string Request::* column, uint32_t a, uint32_t b) const {
        const std::vector<Request>& table = net_.requests[junction_];
        const uint32_t row = net_.links[a].request;
        return row < table.size() && has_bit(table[row].*column, net_.links[b].request);
    }

    /// Whether some phase gives one a permissive green while the other has a full one.
    bool filters_through(uint32_t a, uint32_t b) const {
        const Movement& first = network_.movements[a];
        const Movement& second = network_.movements[b];
        if (first.control != Control::Light || second.control != Control::Light) return false;
        return std::ranges::any_of(network_.plans[network_.junctions[junction_].plan].phases,
                                   [&](const SignalPhase& phase) {
                                       return phase.aspects[first.signal_group] == Aspect::Permissive &&
                                              phase.aspects[second.signal_group] == Aspect::Green;
                                   });
    }

    const Net& net_;
    const RoadNetwork& network_;
    uint32_t junction_;
};

void attach_program(Net& net, Junction& junction, const std::string& path) {
    RoadNetwork& network = net.map.network;
    for (const uint32_t index : junction.movements) {
        Movement& movement = network.movements[index];
        if (movement.control == Control::GiveWay && junction.control == JunctionControl::NoStop)
            junction.control = JunctionControl::GiveWay;
        if (movement.control != Control::Light) continue;
        const SignalPlan& plan = network.plans[net.links[index].plan];
        if (junction.plan != kNone && junction.plan != net.links[index].plan) {
            throw InputError("{}: junction '{}' is run by two signals", path, network.texts[junction.id]);
        }
        if (movement.signal_group >= plan.phases.front().aspects.size()) {
            throw InputError("{}: the program of signal '{}' has no state for its link {}", path, plan.id,
                             movement.signal_group);
        }
        network.movement_rules[index].stops_first =
            net.stops_first[net.links[index].plan][movement.signal_group];
        junction.plan = net.links[index].plan;
        junction.control = JunctionControl::Light;
    }
    const size_t groups =
        junction.plan != kNone ? network.plans[junction.plan].phases.front().aspects.size() : 0;
    for (const uint32_t crossing : junction.crossings) {
        if (network.crossings[crossing].signal_group >= groups)
            network.crossings[crossing].signal_group = kNoSignal;
    }
}

/// Adds those of the movement's conflicts that stand to `kept`, where they lie from then on.
void settle_conflicts(Net& net, uint32_t own, std::vector<Conflict>& kept) {
    RoadNetwork& network = net.map.network;
    Movement& movement = network.movements[own];
    const bool has_table = network.junctions[movement.junction].control != JunctionControl::AllWayStop;
    const Judge judge(net, movement.junction);
    const auto first = static_cast<uint32_t>(kept.size());
    for (Conflict conflict : network.conflicts_of(movement)) {
        const uint32_t other = network.other_of(movement, conflict);
        if (has_table && conflict.kind == ConflictKind::Crossing) {
            // Both of its entries must say the same, so the first of the two movements is measured.
            const Verdict verdict = own < other ? judge.weigh(own, other, conflict.here)
                                                : judge.weigh(other, own, conflict.there);
            if (verdict == Verdict::Void) continue;
            conflict.large_only = conflict.large_only || verdict == Verdict::LargeOnly;
        }
        conflict.yields = has_table && conflict.kind != ConflictKind::Diverging && judge.yields(own, other);
        kept.push_back(conflict);
    }
    movement.conflicts = {first, static_cast<uint32_t>(kept.size()) - first};
}

}  // namespace

void settle_right_of_way(Net& net, const std::string& path) {
    RoadNetwork& network = net.map.network;
    for (Junction& junction : network.junctions) attach_program(net, junction, path);
    add_conflicts(network);
    std::vector<Conflict> kept;
    for (Junction& junction : network.junctions) {
        junction.conflicts.first = static_cast<uint32_t>(kept.size());
        for (const uint32_t movement : junction.movements) settle_conflicts(net, movement, kept);
        junction.conflicts.count = static_cast<uint32_t>(kept.size()) - junction.conflicts.first;
    }
    network.conflicts = std::move(kept);
}

}  // namespace throng::sumo
