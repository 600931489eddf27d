// The tables that say who gives way to whom.
#include <algorithm>

#include "io/sumo/net.hpp"
#include "world/build/conflicts.hpp"

namespace throng::sumo {
namespace {

bool has_bit(const std::string& bits, uint32_t index) {
    return index < bits.size() && bits[bits.size() - 1 - index] == '1';
}

/// The verdict on two movements of one junction.
class Judge {
public:
    Judge(const Net& net, uint32_t junction) : net_(net), network_(net.map.network), junction_(junction) {}

    bool yields(uint32_t a, uint32_t b) const {
        if (filters_through(a, b) != filters_through(b, a)) return filters_through(a, b);
        return is_listed(&Request::response, a, b) && !is_listed(&Request::response, b, a);
    }

    /// Whether both go straight on and the table lets them go at once, though their shapes come close.
    bool are_strangers(uint32_t a, uint32_t b) const {
        const size_t rows = net_.requests[junction_].size();
        return network_.movements[a].turn == Turn::Straight && network_.movements[b].turn == Turn::Straight &&
               net_.links[a].request < rows && net_.links[b].request < rows &&
               !is_listed(&Request::foes, a, b) && !is_listed(&Request::foes, b, a);
    }

private:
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
        movement.stops_first = net.stops_first[net.links[index].plan][movement.signal_group];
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

}  // namespace

void settle_right_of_way(Net& net, const std::string& path) {
    RoadNetwork& network = net.map.network;
    for (Junction& junction : network.junctions) attach_program(net, junction, path);
    add_conflicts(network);
    for (uint32_t own = 0; own < network.movements.size(); ++own) {
        const Movement& movement = network.movements[own];
        if (network.junctions[movement.junction].control == JunctionControl::AllWayStop) continue;
        const Judge judge(net, movement.junction);
        for (const uint32_t index : movement.conflicts) {
            Conflict& conflict = network.conflicts[index];
            if (conflict.kind == ConflictKind::Diverging) continue;
            if (conflict.kind == ConflictKind::Crossing &&
                judge.are_strangers(own, network.other_of(movement, conflict)))
                conflict.large_only = true;
            conflict.yields = judge.yields(own, network.other_of(movement, conflict));
        }
    }
}

}  // namespace throng::sumo
