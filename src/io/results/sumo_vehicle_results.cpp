// SUMO's fcd.xml and tripinfo.xml.
#include <algorithm>
#include <utility>

#include "io/files.hpp"
#include "io/results/sumo_xml.hpp"
#include "traffic/remote/probe.hpp"

namespace throng {
namespace {

class FcdWriter : public ResultWriter {
public:
    FcdWriter(std::string path, std::optional<Projection> projection)
        : file_(std::move(path)), projection_(projection) {
        file_.print("{}\n<fcd-export>\n", kXmlDeclaration);
    }

    void sample(Simulation& simulation) override {
        bodies_.clear();
        simulation.append_bodies(AgentKind::Vehicle, Box::everywhere(), bodies_);
        std::ranges::sort(bodies_, {}, &Body::id);
        file_.print("    <timestep time=\"{:.3f}\">\n", simulation.tick().time);
        for (const Body& body : bodies_) {
            write_vehicle(simulation.world().map->network,
                          *simulation.traffic().inspect(simulation.world(), body.id, false));
        }
        file_.print("    </timestep>\n");
    }

    void finish(Simulation& /*simulation*/) override {
        file_.print("</fcd-export>\n");
        file_.flush();
    }

private:
    // SUMO gives the middle of the front bumper, and degrees clockwise from north.
    void write_vehicle(const RoadNetwork& network, const VehicleReport& report) {
        const Body& body = report.body;
        Point front = body.centre + direction<double>(body.heading) * (body.length / 2.0);
        if (projection_) {
            const LatLon place = projection_->to_lat_lon(front);
            front = {place.lon, place.lat};
        }
        const int digits = projection_ ? 7 : 2;
        const std::string lane = report.movement == kNone ? sumo_lane_id(network, report.lane)
                                                          : fmt::format(":movement{}_0", report.movement);
        file_.print(
            R"(        <vehicle id="{}" x="{:.{}f}" y="{:.{}f}" angle="{:.2f}" type="{}" speed="{:.2f}" )"
            "pos=\"{:.2f}\" lane=\"{}\" slope=\"0.00\"/>\n",
            xml_text(report.name), front.x, digits, front.y, digits,
            degrees(wrap_heading(kPi / 2 - body.heading)), xml_text(report.type), body.speed, report.position,
            lane);
    }

    OutputFile file_;
    std::optional<Projection> projection_;
    std::vector<Body> bodies_;
};

class TripInfoWriter : public ResultWriter {
public:
    explicit TripInfoWriter(std::string path, bool with_unfinished = false)
        : file_(std::move(path)), with_unfinished_(with_unfinished) {
        file_.print("{}\n<tripinfos>\n", kXmlDeclaration);
    }

    void after_step(Simulation& simulation) override {
        const std::span<const Trip> trips = simulation.traffic().trips();
        for (size_t i = 0; i < trips.size(); ++i) {
            write_trip(simulation, trips[i], simulation.traffic().trip_details()[i], true);
        }
    }

    void finish(Simulation& simulation) override {
        if (with_unfinished_) {
            for (const VehicleFacts& it : TrafficProbe(simulation.traffic()).vehicles(simulation.tick().time))
                write_trip(simulation, it.trip, it.detail, false);
        }
        file_.print("</tripinfos>\n");
        file_.flush();
    }

private:
    void write_trip(const Simulation& simulation, const Trip& trip, const TripDetail& detail, bool is_over) {
        constexpr float kUnknown = -1;
        const RoadNetwork& network = simulation.world().map->network;
        const TrafficSetup& setup = simulation.traffic().setup();
        const bool has_start = detail.depart_position >= 0;
        const std::string name = xml_text(vehicle_name(setup, detail.departure, detail.repeat, trip.id));
        file_.print(R"(    <tripinfo id="{}" depart="{:.2f}" departLane="{}" departPos="{:.2f}" )", name,
                    trip.depart, sumo_lane_id(network, detail.depart_lane),
                    has_start ? detail.depart_position : kUnknown);
        file_.print(R"(departSpeed="{:.2f}" departDelay="{:.2f}" arrival="{:.2f}" arrivalLane="{}" )",
                    has_start ? detail.depart_speed : kUnknown, detail.depart_delay,
                    is_over ? trip.arrive : kUnknown,
                    is_over ? sumo_lane_id(network, detail.arrival_lane) : "");
        file_.print(R"(arrivalPos="{:.2f}" arrivalSpeed="{:.2f}" duration="{:.2f}" routeLength="{:.2f}" )",
                    is_over ? detail.arrival_position : kUnknown, is_over ? detail.arrival_speed : kUnknown,
                    trip.arrive - trip.depart, std::max(trip.distance, 0.0));
        file_.print(R"(waitingTime="{:.2f}" waitingCount="{}" stopTime="{:.2f}" timeLoss="{:.2f}" )",
                    std::max(trip.waiting, 0.0), detail.halts, detail.stop_seconds, trip.time_lost);
        file_.print("rerouteNo=\"{}\" devices=\"tripinfo_{}\" vType=\"{}\" speedFactor=\"{:.2f}\"/>\n",
                    detail.reroutes, name, xml_text(type_name(setup, detail.type, detail.kind)),
                    std::max(detail.speed_factor, 0.01F));
    }

    OutputFile file_;
    bool with_unfinished_;
};

}  // namespace

std::unique_ptr<ResultWriter> tripinfo_writer(std::string path, bool with_unfinished) {
    return std::make_unique<TripInfoWriter>(std::move(path), with_unfinished);
}

std::string sumo_lane_id(const RoadNetwork& network, uint32_t lane) {
    const uint32_t road = network.lanes[lane].road;
    return xml_text(fmt::format("{}_{}", network.id_of(road), lane - network.roads[road].lanes.first));
}

void add_sumo_vehicle_results(Results& results, Simulation& simulation) {
    const ResultOptions& options = results.options();
    const std::string& named = simulation.origin().traffic.measurements.tripinfo_file;
    if (options.sumo) results.add<TripInfoWriter>(results.path_of("tripinfo.xml"));
    if (options.sumo && options.sample_seconds > 0) {
        results.add<FcdWriter>(results.path_of("fcd.xml"),
                               options.lat_lon ? simulation.world().map->projection : std::nullopt);
    }
    if (!named.empty() && (named != "tripinfo.xml" || !options.sumo))
        results.add<TripInfoWriter>(results.free_path_for(named, simulation));
}

}  // namespace throng
