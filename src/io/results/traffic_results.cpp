// roads.csv, and SUMO's fcd.xml and tripinfo.xml.
#include <algorithm>
#include <utility>

#include "io/files.hpp"
#include "io/results/results.hpp"

namespace throng {
namespace {

/// s that one row of roads.csv covers.
constexpr double kRoadInterval = 60;

/// A vehicle counts for a road from when it enters the junction before it, so the mean way across that is
/// part of the road's length.
double driven_length(const RoadNetwork& network, uint32_t road) {
    double across = 0;
    int ways = 0;
    for (const uint32_t lane : network.roads[road].lanes) {
        for (const uint32_t movement : network.movements_into(network.lanes[lane])) {
            across += network.movements[movement].path.length;
            ++ways;
        }
    }
    return network.lanes[network.roads[road].lanes.first].path.length + across / std::max(ways, 1);
}

class RoadWriter : public ResultWriter {
public:
    RoadWriter(std::string path, const Simulation& simulation)
        : file_(std::move(path)), begin_(simulation.tick().time) {
        file_.print("begin,end,road,name,flow,density,speed\n");
        for (uint32_t road = 0; road < simulation.world().map->network.roads.size(); ++road) {
            counted_.push_back(simulation.traffic().totals_of(road));
        }
    }

    void after_step(Simulation& simulation) override {
        const Tick& tick = simulation.tick();
        if (tick.time + tick.dt * kClockTolerance >= begin_ + kRoadInterval) write_interval(simulation);
    }

    void finish(Simulation& simulation) override {
        write_interval(simulation);
        file_.flush();
    }

private:
    // Edie's definitions: the distance driven and the time spent, over the road's length and the interval.
    void write_interval(const Simulation& simulation) {
        const RoadNetwork& network = simulation.world().map->network;
        const double end = simulation.tick().time;
        for (uint32_t road = 0; road < counted_.size(); ++road) {
            const RoadTotals totals = simulation.traffic().totals_of(road);
            const RoadTotals before = std::exchange(counted_[road], totals);
            const double seconds = totals.vehicle_seconds - before.vehicle_seconds;
            if (seconds <= 0) continue;
            const double metres = totals.vehicle_metres - before.vehicle_metres;
            const double extent = driven_length(network, road) * (end - begin_);
            file_.print("{},{},{},{},{:.1f},{:.3f},{:.3f}\n", tidy_time(begin_), tidy_time(end),
                        csv_cell(network.id_of(road)), csv_cell(network.texts[network.roads[road].name]),
                        3600 * metres / extent, 1000 * seconds / extent, metres / seconds);
        }
        begin_ = end;
    }

    OutputFile file_;
    double begin_;
    std::vector<RoadTotals> counted_;
};

std::string sumo_lane_id(const RoadNetwork& network, uint32_t lane) {
    const uint32_t road = network.lanes[lane].road;
    return xml_text(fmt::format("{}_{}", network.id_of(road), lane - network.roads[road].lanes.first));
}

constexpr std::string_view kXmlDeclaration = R"(<?xml version="1.0" encoding="UTF-8"?>)";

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
    explicit TripInfoWriter(std::string path) : file_(std::move(path)) {
        file_.print("{}\n<tripinfos>\n", kXmlDeclaration);
    }

    void after_step(Simulation& simulation) override {
        const RoadNetwork& network = simulation.world().map->network;
        const TrafficSetup& setup = simulation.origin().traffic;
        const std::span<const Trip> trips = simulation.traffic().trips();
        for (size_t i = 0; i < trips.size(); ++i) {
            const Trip& trip = trips[i];
            const TripDetail& detail = simulation.traffic().trip_details()[i];
            const std::string_view type = detail.type != kNone
                                              ? setup.types[detail.type].id
                                              : kVehicleKindNames[static_cast<size_t>(detail.kind)];
            file_.print(R"(    <tripinfo id="{}" depart="{:.2f}" departLane="{}" departDelay="{:.2f}" )",
                        xml_text(vehicle_name(setup, detail.departure, detail.repeat, trip.id)), trip.depart,
                        sumo_lane_id(network, detail.depart_lane), detail.depart_delay);
            file_.print(R"(arrival="{:.2f}" arrivalLane="{}" arrivalSpeed="{:.2f}" duration="{:.2f}" )",
                        trip.arrive, sumo_lane_id(network, detail.arrival_lane), detail.arrival_speed,
                        trip.arrive - trip.depart);
            file_.print(
                "routeLength=\"{:.2f}\" waitingTime=\"{:.2f}\" timeLoss=\"{:.2f}\" rerouteNo=\"{}\" "
                "vType=\"{}\"/>\n",
                trip.distance, trip.waiting, trip.time_lost, detail.reroutes, xml_text(type));
        }
    }

    void finish(Simulation& /*simulation*/) override {
        file_.print("</tripinfos>\n");
        file_.flush();
    }

private:
    OutputFile file_;
};

}  // namespace

void add_traffic_results(Results& results, Simulation& simulation) {
    const ResultOptions& options = results.options();
    const Map& map = *simulation.world().map;
    if (!map.network.roads.empty()) results.add<RoadWriter>(results.path_of("roads.csv"), simulation);
    if (!options.sumo) return;
    results.add<TripInfoWriter>(results.path_of("tripinfo.xml"));
    if (options.sample_seconds > 0) {
        results.add<FcdWriter>(results.path_of("fcd.xml"), options.lat_lon ? map.projection : std::nullopt);
    }
}

}  // namespace throng
