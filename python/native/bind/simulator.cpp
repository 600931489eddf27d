#include "core/overloaded.hpp"
#include "native/bind/guarded.hpp"

namespace throng::python {
namespace {

using Class = py::class_<HeldSimulator>;

/// A method of Simulator that keeps the GIL, since it is quick.
template <class Result, class... Args>
auto quick(Result (Simulator::*method)(Args...)) {
    return [method](HeldSimulator& held, Args... args) { return (held.get().*method)(args...); };
}

template <class Result, class... Args>
auto slow(Result (Simulator::*method)(Args...)) {
    return [method](HeldSimulator& held, Args... args) {
        return held.run([&](Simulator& it) { return (it.*method)(args...); });
    };
}

std::unique_ptr<HeldSimulator> open(const std::string& input, bool is_text,
                                    const std::vector<std::pair<std::string, std::string>>& given,
                                    uint8_t waves, int threads) {
    std::vector<Simulator::Setting> settings;
    settings.reserve(given.size());
    for (const auto& [key, value] : given) settings.push_back({key, value});
    const Simulator::WaveBackend backend{waves};
    return std::make_unique<HeldSimulator>("simulator", threads, [&] {
        return std::make_unique<Simulator>(is_text ? Simulator::from_text(input, settings, backend)
                                                   : Simulator::open(input, settings, backend));
    });
}

/// Takes steps until `is_done(simulator)`. Python gets to see its signals now and then, and so Ctrl-C.
template <class IsDone>
void step_until(HeldSimulator& held, const IsDone& is_done) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds kStint(20);
    const auto take_stint = [&](Simulator& simulator) {
        for (const Clock::time_point end = Clock::now() + kStint; !is_done(simulator); simulator.step()) {
            if (Clock::now() > end) return false;
        }
        return true;
    };
    while (!held.run(take_stint)) {
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    }
}

const Tick& tick_of(const Simulator& simulator) {
    return simulator.internals().simulation.tick();
}

void step(HeldSimulator& held, uint64_t steps) {
    const uint64_t last = tick_of(held.get()).step + steps;
    step_until(held, [&](const Simulator& it) { return tick_of(it).step >= last; });
}

/// With no time, until it has finished.
void run(HeldSimulator& held, std::optional<double> until) {
    step_until(held, [&](const Simulator& it) {
        return until ? it.time() + tick_of(it).dt * kClockTolerance >= *until : it.finished();
    });
}

/// The columns are id, kind, layer, x, y, heading, speed, length and width.
void set_bodies(HeldSimulator& held, const py::buffer& array) {
    constexpr size_t kColumns = 9;
    const std::span<const double> values = items_of<double>(array);
    std::vector<Simulator::OutsideBody> bodies;
    for (size_t first = 0; first + kColumns <= values.size(); first += kColumns) {
        const auto narrow = [&](size_t column) { return static_cast<float>(values[first + column]); };
        bodies.push_back({static_cast<uint32_t>(values[first]),
                          Simulator::Kind{static_cast<uint8_t>(values[first + 1])},
                          {values[first + 3], values[first + 4], narrow(5), narrow(6), narrow(7), narrow(8)},
                          static_cast<int8_t>(values[first + 2])});
    }
    held.get().set_bodies(bodies);
}

struct HeldCheckpoint {
    std::shared_ptr<const Simulator::Checkpoint> state;
};

void bind_running(Class& simulator) {
    simulator.def(py::init(&open))
        .def("close", &HeldSimulator::close)
        .def("step", &step)
        .def("run", &run)
        .def("time", [](HeldSimulator& held) { return held.get().time(); })
        .def("finished", [](HeldSimulator& held) { return held.get().finished(); })
        .def("set", slow<void, const std::string&, const std::string&>(&Simulator::set))
        .def("get",
             [](HeldSimulator& held, const std::string& key) {
                 Params params = held.get().internals().simulation.params();
                 const Param param = table_of(params).at(key);
                 const ParamValue value = param.get();
                 if (param.kind() == ParamKind::Integer)
                     return py::cast(static_cast<int>(std::get<double>(value)));
                 return std::visit(Overloaded{[](Point pair) { return py::cast(std::pair(pair.x, pair.y)); },
                                              [](const auto& plain) { return py::cast(plain); }},
                                   value);
             })
        .def("send", slow(&Simulator::send))
        .def("take_warnings", quick(&Simulator::take_warnings))
        .def("check", slow(&Simulator::check))
        .def("hash", slow(&Simulator::hash))
        .def("save", slow(&Simulator::save))
        .def(
            "checkpoint",
            [](HeldSimulator& held) { return HeldCheckpoint{held.run(std::mem_fn(&Simulator::checkpoint))}; })
        .def("restore",
             [](HeldSimulator& held, const HeldCheckpoint& checkpoint) {
                 held.run([&](Simulator& it) { it.restore(*checkpoint.state); });
             })
        .def("start_recording", slow(&Simulator::start_recording))
        .def("save_recording", slow(&Simulator::save_recording))
        .def("start_results", slow(&Simulator::start_results))
        .def("finish_results", slow(&Simulator::finish_results));
}

void bind_reading(Class& simulator) {
    simulator
        .def("read",
             [](HeldSimulator& held, std::string_view name) {
                 return held.run([&](Simulator& it) { return read_table(it, name); });
             })
        .def("bounds",
             [](HeldSimulator& held) {
                 const auto [min, max] = held.get().bounds();
                 return std::pair(std::pair(min.x, min.y), std::pair(max.x, max.y));
             })
        .def("picture", [](HeldSimulator& held, const Shot& shot) {
            return held.picture(shot, [](Simulator& it) -> Simulation& { return it.internals().simulation; });
        });
}

void bind_control(Class& simulator) {
    using Phases = std::vector<std::tuple<std::string, double, double, double>>;
    using Roads = std::vector<uint32_t>;
    simulator.def("set_bodies", &set_bodies)
        .def("set_phase", quick(&Simulator::set_phase))
        .def("set_state", quick(&Simulator::set_state))
        .def("set_plan",
             [](HeldSimulator& held, uint32_t signal, const Phases& given) {
                 std::vector<Simulator::Phase> phases;
                 for (const auto& [state, duration, least, most] : given)
                     phases.push_back({state, duration, least, most});
                 held.get().set_plan(signal, phases);
             })
        .def("add_vehicle",
             [](HeldSimulator& held, const Roads& route, const std::string& name, uint32_t type,
                std::optional<uint32_t> lane, double position, double speed) {
                 return held.get().add_vehicle({route, name, type, lane.value_or(kNone), position, speed});
             })
        .def("remove_vehicle", quick(&Simulator::remove_vehicle))
        .def("reroute_vehicle", [](HeldSimulator& held, uint32_t id,
                                   const Roads& roads) { held.get().reroute_vehicle(id, roads); })
        .def("slow_vehicle", quick(&Simulator::slow_vehicle))
        .def("add_walker", [](HeldSimulator& held, double x, double y,
                              int floor) { return held.get().add_walker({x, y}, floor); })
        .def("send_walker",
             [](HeldSimulator& held, uint32_t id, double x, double y, int floor) {
                 held.run([&](Simulator& it) { it.send_walker(id, Simulator::Place{x, y}, floor); });
             })
        .def("send_walker_to_goal", slow<void, uint32_t, const std::string&>(&Simulator::send_walker));
}

}  // namespace

void bind_simulator(py::module_& module) {
    const py::class_<HeldCheckpoint> checkpoint(module, "Checkpoint",
                                                "A simulator's state, for it to go back to.");
    Class simulator(module, "Simulator");
    bind_running(simulator);
    bind_reading(simulator);
    bind_control(simulator);
}

}  // namespace throng::python
