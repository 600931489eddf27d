// Finds the departures that have no route, before any is due.
#include <fmt/core.h>

#include "core/parallel.hpp"
#include "traffic/state/state.hpp"

namespace throng {
namespace driving {
namespace {

class RouteProver {
public:
    RouteProver(const Step& step, const Navigation& navigation, Scratch& scratch)
        : step_(step), navigation_(navigation), scratch_(scratch) {}

    /// Empty if each of its vehicles has a way.
    std::string fault_of(const Departure& departure) {
        // Of the parameters' mix, a car goes where nothing larger gets through.
        if (departure.types.empty()) return fault_of(departure, access_of(step_.params, VehicleKind::Car));
        ClassMask proved = 0;
        for (const Weighted& choice : departure.types) {
            const VehicleType& type = step_.setup.types[choice.index];
            const ClassMask access = mask_of(type.vehicle_class);
            if (choice.weight == 0 || (std::exchange(proved, proved | access) & access) != 0) continue;
            if (const std::string fault = fault_of(departure, access); !fault.empty())
                return fmt::format("{} for the type '{}'", fault, type.id);
        }
        return {};
    }

private:
    std::string fault_of(const Departure& departure, ClassMask access) {
        if (departure.routes.empty()) return fault_of(departure.via, access);
        for (const Weighted& choice : departure.routes) {
            const std::vector<uint32_t>& roads = step_.setup.routes[choice.index];
            if (choice.weight == 0 || is_open_to(roads, access)) continue;
            // A driver goes round the part of a given route that it may not use.
            std::string fault = fault_of(std::array{roads.front(), roads.back()}, access);
            if (!fault.empty()) return fault;
        }
        return {};
    }

    std::string fault_of(std::span<const uint32_t> via, ClassMask access) {
        Route route;
        route.set_access(access);
        if (is_open_to(via.first(1), access) && route_through(step_, navigation_, route, via, scratch_))
            return {};
        return fmt::format("from {} to {}{}", step_.network.describe_road(via.front()),
                           step_.network.describe_road(via.back()),
                           via.size() > 2 ? " by the roads that it must pass" : "");
    }

    bool is_open_to(std::span<const uint32_t> roads, ClassMask access) const {
        return std::ranges::all_of(roads, [&](uint32_t road) {
            return std::ranges::any_of(step_.layout.road_lanes[road], [&](uint32_t lane) {
                return (step_.layout.lanes[lane].allowed & access) != 0;
            });
        });
    }

    const Step& step_;
    const Navigation& navigation_;
    Scratch& scratch_;
};

/// With the file and the line, if they are known.
std::string describe_departure(const TrafficSetup& setup, uint32_t index) {
    const Departure& it = setup.departures[index];
    const std::string place =
        it.source == kNone ? "" : fmt::format("{}:{}: ", setup.sources[it.source], it.line);
    const std::string_view noun = it.period > 0 || it.rate > 0 ? "flow" : "vehicle";
    return it.id.empty() ? fmt::format("{}a {}", place, noun) : fmt::format("{}{} '{}'", place, noun, it.id);
}

}  // namespace
}  // namespace driving

Messages Traffic::departures_without_route(const TrafficParams& params) const {
    constexpr size_t kDeparturesAtOnce = 64;
    driving::State& state = *state_;
    const std::vector<Departure>& departures = state.setup.departures;
    if (departures.empty() || !state.is_set_up) return {};
    const driving::Step step = state.step_for(params, {.dt = 1});
    prepare_router(step.network, state.navigation);
    std::vector<Messages> found(chunk_count(departures.size(), kDeparturesAtOnce));
    parallel_chunks(departures.size(), kDeparturesAtOnce, [&](Chunk chunk) {
        driving::RouteProver prover(step, state.navigation, state.scratches[thread_index()]);
        for (uint32_t index = chunk.begin; index < chunk.end; ++index) {
            const std::string fault = prover.fault_of(departures[index]);
            if (!fault.empty())
                found[chunk.index].push_back(driving::describe_departure(state.setup, index) +
                                             " has no route " + fault);
        }
    });
    Messages all;
    for (const Messages& some : found) all.insert(all.end(), some.begin(), some.end());
    return all;
}

}  // namespace throng
