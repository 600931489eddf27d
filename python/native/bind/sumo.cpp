#include "io/input.hpp"
#include "io/results/sumo_xml.hpp"
#include "native/bind/guarded.hpp"
#include "native/work/ledger.hpp"

namespace throng::python {
namespace {

/// A vehicle that is added later may be of SUMO's default type, though none in the files is.
std::unique_ptr<HeldSimulator> open_sumo(const std::string& configuration) {
    return std::make_unique<HeldSimulator>("simulator", 0, [&] {
        const VehicleType usual{"DEFAULT_VEHTYPE"};
        Scenario scenario = load_input(configuration);
        std::vector<VehicleType>& types = scenario.traffic.types;
        if (std::ranges::count(types, usual.id, &VehicleType::id) == 0) types.push_back(usual);
        return std::make_unique<Simulator>(embed_simulator(std::move(scenario), Simulator::WaveBackend::Cpu));
    });
}

class SumoRun {
public:
    SumoRun(HeldSimulator& held, double memory) : held_(held), ledger_(memory) {}

    /// Returns the warnings.
    Messages step(bool goes_on) {
        return held_.run([&](Simulator& simulator) {
            simulator.step();
            ledger_.note_step(simulator.internals(), goes_on);
            if (tripinfo_) tripinfo_->after_step(simulator.internals().simulation);
            return simulator.take_warnings();
        });
    }
    Ledger& ledger() {
        held_.get();  // not during a step
        return ledger_;
    }
    size_t expected() const {
        const Simulator::Internals& self = held_.get().internals();
        const TrafficNow now = self.simulation.traffic().now();
        return now.running + now.waiting + self.probe.departures_to_come();
    }
    void start_tripinfo(const std::string& path, bool with_unfinished) {
        refuse_to_replace(held_.get().internals().simulation.origin().input_files, path);
        tripinfo_ = tripinfo_writer(path, with_unfinished);
    }
    void finish() {
        Simulation& simulation = held_.get().internals().simulation;
        if (const auto writer = std::move(tripinfo_)) writer->finish(simulation);
    }

private:
    HeldSimulator& held_;
    Ledger ledger_;
    std::unique_ptr<ResultWriter> tripinfo_;
};

/// Controllers ask for a lane's count and queue more than for all else together, so these two are plain
/// functions of Python's, which cost a third of one of pybind11's.
struct LaneCounter {
    py::object owner;
    HeldSimulator& held;
    py::dict rows;        ///< by id
    py::object fallback;  ///< for internal lanes, and for all that is wrong
    float slower_than;    ///< m/s

    static PyObject* call(PyObject* capsule, PyObject* id) {
        const auto& self = *static_cast<LaneCounter*>(PyCapsule_GetPointer(capsule, nullptr));
        PyObject* const row = self.held.is_ready() ? PyDict_GetItem(self.rows.ptr(), id) : nullptr;
        if (row == nullptr) return PyObject_CallOneArg(self.fallback.ptr(), id);
        long count = 0;
        self.held.get().internals().probe.glimpse_lane(PyLong_AsLong(row), [&](const VehicleGlimpse& it) {
            count += it.speed < self.slower_than ? 1 : 0;
        });
        return PyLong_FromLong(count);
    }
};

py::object lane_counter(const py::object& simulator, bool only_standing, const py::object& fallback) {
    static PyMethodDef method{"count_on_lane", &LaneCounter::call, METH_O, nullptr};
    auto counter = std::make_unique<LaneCounter>(LaneCounter{simulator,
                                                             simulator.cast<HeldSimulator&>(),
                                                             {},
                                                             fallback,
                                                             only_standing ? kStandingSpeed : INFINITY});
    const std::span<const std::string> ids = counter->held.get().lanes().id;
    for (const uint32_t row : rows_below(ids.size())) counter->rows[py::str(ids[row])] = row;
    const py::capsule capsule(counter.release(), [](void* it) { delete static_cast<LaneCounter*>(it); });
    return py::reinterpret_steal<py::object>(PyCFunction_New(&method, capsule.ptr()));
}

}  // namespace

void bind_sumo(py::module_& module) {
    module.def("open_sumo", &open_sumo);
    module.def("lane_counter", &lane_counter);
    py::class_<SumoRun>(module, "SumoRun")
        .def(py::init<HeldSimulator&, double>(), py::keep_alive<1, 2>())
        .def("step", &SumoRun::step)
        .def("expected", &SumoRun::expected)
        .def("start_tripinfo", &SumoRun::start_tripinfo)
        .def("finish", &SumoRun::finish)
        .def("note_removal", [](SumoRun& run, uint32_t id) { run.ledger().note_removal(id); })
        .def("departed", [](SumoRun& run) { return run.ledger().departed(); })
        .def("arrived", [](SumoRun& run) { return run.ledger().arrived(); })
        .def("name", [](SumoRun& run, uint32_t id) { return run.ledger().name_of(id); })
        .def("waited", [](SumoRun& run, uint32_t id) { return run.ledger().waited(id); })
        .def("acceleration", [](SumoRun& run, uint32_t id) { return run.ledger().acceleration(id); })
        .def("last_detection",
             [](SumoRun& run, const std::string& id) { return run.ledger().last_detection(id); });
}

}  // namespace throng::python
