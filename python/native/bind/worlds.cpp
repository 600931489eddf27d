#include "native/bind/guarded.hpp"
#include "native/work/signal_worlds.hpp"
#include "world/aspect_letters.hpp"

namespace throng::python {
namespace {

using HeldWorlds = Guarded<SignalWorlds>;

std::unique_ptr<HeldWorlds> make_worlds(HeldSimulator& held, size_t count,
                                        const std::vector<uint32_t>& signals,
                                        const std::vector<std::string>& features, const std::string& reward,
                                        const std::array<double, 5>& times, int threads) {
    return held.run([&](Simulator& simulator) {
        SignalTask task(simulator, signals, features, reward,
                        {times[0], times[1], times[2], times[3], times[4]});
        const py::gil_scoped_acquire acquired;
        return std::make_unique<HeldWorlds>("environment", threads, [&] {
            return std::make_unique<SignalWorlds>(simulator, std::move(task), count);
        });
    });
}

/// For each: its row, its greens, its lanes, its exits and how many numbers it observes.
py::list controlled_signals(HeldWorlds& held) {
    py::list all;
    for (const ControlledSignal& it : held.get().task().signals) {
        std::vector<std::string> greens(it.greens.size());
        std::ranges::transform(it.greens, greens.begin(), letters_of);
        all.append(py::make_tuple(it.row, greens, it.lanes, it.exits, it.observed));
    }
    return all;
}

Outcomes outcomes_in(const std::array<py::buffer, 3>& arrays) {
    return {items_of<float>(arrays[0], true), items_of<double>(arrays[1], true),
            items_of<double>(arrays[2], true)};
}

}  // namespace

void bind_worlds(py::module_& module) {
    module.attr("figure_names") = kFigureNames;
    py::class_<HeldWorlds>(module, "SignalWorlds")
        .def(py::init(&make_worlds))
        .def("close", &HeldWorlds::close)
        .def("signals", &controlled_signals)
        .def("reset",
             [](HeldWorlds& held, const py::buffer& seeds, const std::array<py::buffer, 3>& arrays) {
                 const std::span<const int64_t> given = items_of<int64_t>(seeds);
                 const Outcomes outcomes = outcomes_in(arrays);
                 held.run([&](SignalWorlds& worlds) { worlds.reset(given, outcomes); });
             })
        .def("step",
             [](HeldWorlds& held, const py::buffer& actions, bool resets,
                const std::array<py::buffer, 3>& arrays) {
                 const std::span<const int64_t> given = items_of<int64_t>(actions);
                 const Outcomes outcomes = outcomes_in(arrays);
                 held.run([&](SignalWorlds& worlds) { worlds.step(given, resets, outcomes); });
             })
        .def("picture", [](HeldWorlds& held, size_t world, const Shot& shot) {
            return held.picture(
                shot, [&](SignalWorlds& worlds) -> Simulation& { return worlds.simulation(world); });
        });
}

}  // namespace throng::python
