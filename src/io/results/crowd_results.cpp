// lines.csv, areas.csv and the walkers' trajectories for PedPy.
#include <algorithm>

#include "io/files.hpp"
#include "io/results/results.hpp"

namespace throng {
namespace {

/// s between the rows of a gauge, if the run has no --sample.
constexpr double kGaugeInterval = 1;
/// m: floors have no height of their own, but PedPy takes one.
constexpr int kFloorHeight = 3;

/// A row for each measuring line or area at each sample.
class GaugeWriter : public ResultWriter {
public:
    enum class Kind : uint8_t { Lines, Areas };

    GaugeWriter(std::string path, Kind kind, bool sampled)
        : file_(std::move(path)), kind_(kind), sampled_(sampled) {
        file_.print("{}\n", kind == Kind::Lines ? "time,line,forward,backward" : "time,area,density,speed");
    }

    void after_step(Simulation& simulation) override {
        const Tick& tick = simulation.tick();
        const auto intervals = [&](double time) {
            return std::floor((time + tick.dt * kClockTolerance) / kGaugeInterval);
        };
        if (!sampled_ && intervals(tick.time) > intervals(tick.time - tick.dt)) sample(simulation);
    }

    void sample(Simulation& simulation) override {
        const double time = tidy_time(simulation.tick().time);
        if (kind_ == Kind::Lines) {
            for (const LineReading& line : simulation.walkers().line_readings())
                file_.print("{},{},{},{}\n", time, csv_cell(line.name), line.forward, line.backward);
        } else {
            for (const AreaReading& area : simulation.walkers().area_readings())
                file_.print("{},{},{:.4f},{:.4f}\n", time, csv_cell(area.name), area.density, area.speed);
        }
    }

    void finish(Simulation& /*simulation*/) override { file_.flush(); }

private:
    OutputFile file_;
    Kind kind_;
    bool sampled_;
};

/// PedPy takes speeds from the frame rate, so a frame that falls within a step is interpolated to its time.
class PedPyWriter : public ResultWriter {
public:
    PedPyWriter(std::string path, double frame_seconds, double start)
        : file_(std::move(path)), frame_seconds_(frame_seconds), start_(start) {
        file_.print("# framerate: {:.10g} fps\n# id frame x/m y/m z/m\n", 1 / frame_seconds);
    }

    void sample(Simulation& simulation) override {
        const Tick& tick = simulation.tick();
        bodies_.clear();
        simulation.append_bodies(AgentKind::Walker, Box::everywhere(), bodies_);
        std::ranges::sort(bodies_, {}, &Body::id);
        for (;; ++frame_) {
            const double ago = tick.time - start_ - static_cast<double>(frame_) * frame_seconds_;
            if (ago < -tick.dt * kClockTolerance) return;
            for (const Body& body : bodies_) {
                const Point at = body.centre - direction<double>(body.heading) * (body.speed * ago);
                file_.print("{} {} {:.4f} {:.4f} {}\n", body.id, frame_, at.x, at.y,
                            body.layer * kFloorHeight);
            }
        }
    }

    void finish(Simulation& /*simulation*/) override { file_.flush(); }

private:
    OutputFile file_;
    double frame_seconds_;
    double start_;
    uint64_t frame_ = 0;
    std::vector<Body> bodies_;
};

}  // namespace

void add_crowd_results(Results& results, Simulation& simulation) {
    const ResultOptions& options = results.options();
    const WalkerSetup& setup = simulation.origin().walkers;
    const bool sampled = options.sample_seconds > 0;
    if (!setup.lines.empty())
        results.add<GaugeWriter>(results.path_of("lines.csv"), GaugeWriter::Kind::Lines, sampled);
    if (!setup.areas.empty())
        results.add<GaugeWriter>(results.path_of("areas.csv"), GaugeWriter::Kind::Areas, sampled);
    if (options.pedpy)
        results.add<PedPyWriter>(results.path_of("pedpy.txt"), options.sample_seconds,
                                 simulation.tick().time);
}

}  // namespace throng
