// trajectories.csv and trips.csv: the files that cover every kind of agent.
#include <algorithm>

#include "io/files.hpp"
#include "io/results/results.hpp"

namespace throng {
namespace {

class TrajectoryWriter : public ResultWriter {
public:
    TrajectoryWriter(std::string path, std::optional<Projection> projection)
        : file_(std::move(path)), projection_(projection) {
        file_.print("time,kind,id,x,y,heading,speed,length,width{}\n", projection_ ? ",lat,lon" : "");
    }

    void sample(Simulation& simulation) override {
        for (size_t kind = 0; kind < kAgentKindNames.size(); ++kind) {
            bodies_.clear();
            simulation.append_bodies(static_cast<AgentKind>(kind), Box::everywhere(), bodies_);
            std::ranges::sort(bodies_, {}, &Body::id);
            const std::string start =
                fmt::format("{},{}", tidy_time(simulation.tick().time), kAgentKindNames[kind]);
            for (const Body& body : bodies_) write_row(start, body);
        }
    }

    void finish(Simulation& /*simulation*/) override { file_.flush(); }

private:
    void write_row(std::string_view start, const Body& body) {
        // Rounding must not carry a heading up to 2π.
        const double heading = std::min<double>(body.heading, 6.283185);
        file_.print("{},{},{:.5f},{:.5f},{:.6f},{:.4f},{:.4f},{:.4f}", start, body.id, body.centre.x,
                    body.centre.y, heading, body.speed, body.length, body.width);
        if (projection_) {
            const LatLon place = projection_->to_lat_lon(body.centre);
            file_.print(",{:.8f},{:.8f}", place.lat, place.lon);
        }
        file_.print("\n");
    }

    OutputFile file_;
    std::optional<Projection> projection_;
    std::vector<Body> bodies_;
};

class TripWriter : public ResultWriter {
public:
    explicit TripWriter(std::string path) : file_(std::move(path)) {
        file_.print("kind,id,depart,arrive,distance,waiting,time_lost\n");
    }

    void after_step(Simulation& simulation) override {
        write_rows("vehicle", simulation.traffic().trips());
        write_rows("walker", simulation.walkers().trips());
    }

    void finish(Simulation& /*simulation*/) override { file_.flush(); }

private:
    void write_rows(std::string_view kind, std::span<const Trip> trips) {
        for (const Trip& trip : trips) {
            file_.print("{},{},{},{},{:.3f},{:.3f},{:.3f}\n", kind, trip.id, tidy_time(trip.depart),
                        tidy_time(trip.arrive), trip.distance, trip.waiting, trip.time_lost);
        }
    }

    OutputFile file_;
};

}  // namespace

void add_agent_results(Results& results, Simulation& simulation) {
    const ResultOptions& options = results.options();
    if (options.sample_seconds > 0) {
        results.add<TrajectoryWriter>(results.path_of("trajectories.csv"),
                                      options.lat_lon ? simulation.world().map->projection : std::nullopt);
    }
    results.add<TripWriter>(results.path_of("trips.csv"));
}

}  // namespace throng
