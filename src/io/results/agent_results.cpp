// trajectories.csv and trips.csv: the files that cover every kind of agent.
#include <algorithm>

#include "io/files.hpp"
#include "io/results/results.hpp"

namespace throng {
namespace {

class TrajectoryWriter : public ResultWriter {
public:
    TrajectoryWriter(std::string path, std::optional<Projection> projection, bool with_names)
        : file_(std::move(path)), projection_(projection), with_names_(with_names) {
        file_.print("time,kind,id,x,y,heading,speed,length,width{}{}\n", projection_ ? ",lat,lon" : "",
                    with_names_ ? ",name" : "");
    }

    void sample(Simulation& simulation) override {
        for (size_t kind = 0; kind < kAgentKindNames.size(); ++kind) {
            bodies_.clear();
            simulation.append_bodies(static_cast<AgentKind>(kind), Box::everywhere(), bodies_);
            std::ranges::sort(bodies_, {}, &Body::id);
            const std::string start =
                fmt::format("{},{}", tidy_time(simulation.tick().time), kAgentKindNames[kind]);
            for (const Body& body : bodies_) {
                write_row(start, body);
                if (with_names_) {
                    const bool is_vehicle = static_cast<AgentKind>(kind) == AgentKind::Vehicle;
                    file_.print(",{}", is_vehicle ? csv_cell(simulation.traffic().name_of(body.id)) : "");
                }
                file_.print("\n");
            }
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
    }

    OutputFile file_;
    std::optional<Projection> projection_;
    bool with_names_;
    std::vector<Body> bodies_;
};

class TripWriter : public ResultWriter {
public:
    explicit TripWriter(std::string path) : file_(std::move(path)) {
        file_.print(
            "kind,id,depart,arrive,distance,waiting,time_lost,name,flow,type,depart_delay,from_road,to_"
            "road,crowd,exit\n");
    }

    void after_step(Simulation& simulation) override {
        const std::span<const Trip> trips = simulation.traffic().trips();
        for (size_t i = 0; i < trips.size(); ++i) {
            write_trip("vehicle", trips[i]);
            write_detail(simulation, trips[i].id, simulation.traffic().trip_details()[i]);
        }
        const Walkers& walkers = simulation.walkers();
        for (size_t i = 0; i < walkers.trips().size(); ++i) {
            const WalkerTripDetail& detail = walkers.trip_details()[i];
            write_trip("walker", walkers.trips()[i]);
            file_.print(",,,,,,,{},{}\n", csv_cell(detail.crowd), csv_cell(detail.goal));
        }
    }

    void finish(Simulation& /*simulation*/) override { file_.flush(); }

private:
    void write_trip(std::string_view kind, const Trip& trip) {
        file_.print("{},{},{},{},{:.3f},{:.3f},{:.3f}", kind, trip.id, tidy_time(trip.depart),
                    tidy_time(trip.arrive), trip.distance, trip.waiting, trip.time_lost);
    }

    void write_detail(const Simulation& simulation, uint32_t id, const TripDetail& detail) {
        const RoadNetwork& network = simulation.world().map->network;
        const TrafficSetup& setup = simulation.traffic().setup();
        const auto road_of = [&](uint32_t lane) { return csv_cell(network.id_of(network.lanes[lane].road)); };
        file_.print(",{},{},{},{:.3f},{},{},,\n",
                    csv_cell(vehicle_name(setup, detail.departure, detail.repeat, id)),
                    csv_cell(flow_name(setup, detail.departure)),
                    csv_cell(type_name(setup, detail.type, detail.kind)), detail.depart_delay,
                    road_of(detail.depart_lane), road_of(detail.arrival_lane));
    }

    OutputFile file_;
};

}  // namespace

void add_agent_results(Results& results, Simulation& simulation) {
    const ResultOptions& options = results.options();
    if (options.sample_seconds > 0) {
        const bool has_names = std::ranges::any_of(simulation.origin().traffic.departures,
                                                   [](const Departure& it) { return !it.id.empty(); });
        results.add<TrajectoryWriter>(results.path_of("trajectories.csv"),
                                      options.lat_lon ? simulation.world().map->projection : std::nullopt,
                                      has_names);
    }
    results.add<TripWriter>(results.path_of("trips.csv"));
}

}  // namespace throng
