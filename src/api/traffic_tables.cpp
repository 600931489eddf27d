// The tables of the vehicles, the lanes' traffic, the signals and the detectors.
#include "api/internals.hpp"
#include "world/aspect_letters.hpp"
#include "world/movement_names.hpp"

namespace throng {
namespace {

std::vector<SignalReport> signal_reports(const Simulator::Internals& self) {
    std::vector<SignalReport> reports;
    for (const uint32_t signal : rows_below(self.probe.signal_count()))
        reports.push_back(
            self.probe.signal(signal, self.simulation.params().traffic, self.simulation.tick().time));
    return reports;
}

struct LaneSum {
    uint32_t vehicles = 0;
    uint32_t queue = 0;
    float speed = 0;
    float waiting = 0;
    float occupancy = 0;
};

struct DetectorRow {
    const Detector* detector = nullptr;
    DetectorReport report;
    std::vector<uint32_t> vehicles{};
    uint32_t queue = 0;
    float speed = 0;
    float seconds = 0;
};

DetectorRow detector_row(const Detector& detector, const DetectorReport& report) {
    DetectorRow row{&detector, report};
    for (const Presence& it : report.presences | std::views::reverse) {
        row.seconds += it.seconds;
        if (std::ranges::count(row.vehicles, it.id) > 0) continue;
        row.vehicles.push_back(it.id);
        row.queue += it.speed < detector.halting_speed ? 1 : 0;
        row.speed += it.speed;
    }
    std::ranges::sort(row.vehicles);
    return row;
}

}  // namespace

const Simulator::Vehicles& Simulator::vehicles() {
    using Facts = VehicleFacts;
    Internals& self = internals();
    PublicTable& table = self.fresh_table("vehicles");
    const TrafficSetup& setup = self.simulation.traffic().setup();
    const std::vector<Facts> rows = self.probe.vehicles(self.simulation.tick().time);
    const auto bodies = rows | std::views::transform(&Facts::body);
    const auto trips = rows | std::views::transform(&Facts::trip);
    const auto name_of = [&](const Facts& it) {
        return vehicle_name(setup, it.detail.departure, it.detail.repeat, it.body.id);
    };
    const auto type_of = [](const Facts& it) {
        return it.detail.type == kNone ? static_cast<size_t>(it.detail.kind)
                                       : kVehicleKindNames.size() + it.detail.type;
    };
    const auto append_route = [](const Facts& it, std::vector<uint32_t>& roads) {
        roads.insert(roads.end(), it.route.begin(), it.route.end());
    };
    return table.show_as(
        Vehicles{table.add<uint32_t>("id", bodies, &Body::id),
                 table.add<std::string>("name", rows, name_of),
                 table.add<uint32_t>("type", rows, type_of),
                 table.add<double>("x", bodies, [](const Body& it) { return it.centre.x; }),
                 table.add<double>("y", bodies, [](const Body& it) { return it.centre.y; }),
                 table.add<float>("heading", bodies, &Body::heading),
                 table.add<float>("speed", bodies, &Body::speed),
                 table.add<float>("length", bodies, &Body::length),
                 table.add<float>("width", bodies, &Body::width),
                 table.add<int8_t>("layer", bodies, &Body::layer),
                 table.add<uint32_t>("lane", rows, &Facts::lane),
                 table.add<uint32_t>("movement", rows, &Facts::movement),
                 table.add<float>("position", rows, &Facts::position),
                 table.add_lists<uint32_t>("route", rows, append_route),
                 table.add<uint32_t>("route_index", rows, &Facts::route_index),
                 table.add<float>("wanted_speed", rows, &Facts::wanted_speed),
                 table.add<float>("waiting", rows, &Facts::stood),
                 table.add<float>("total_waiting", trips, &Trip::waiting),
                 table.add<float>("distance", trips, &Trip::distance),
                 table.add<float>("time_lost", trips, &Trip::time_lost),
                 table.add<bool>("braking", bodies, [](const Body& it) { return it.flags & kBrakeLights; }),
                 table.add<bool>(
                     "wrecked", bodies,
                     [](const Body& it) { return it.state == static_cast<uint8_t>(VehicleState::Wrecked); }),
                 table.add<bool>("siren", bodies, [](const Body& it) { return it.flags & kSirenOn; })});
}

const Simulator::Backlog& Simulator::backlog() {
    using Waiter = std::pair<VehicleGlimpse, uint32_t>;
    Internals& self = internals();
    PublicTable& table = self.fresh_table("backlog");
    const double now = self.simulation.tick().time;
    std::vector<Waiter> rows;
    self.probe.glimpse_backlog([&](const VehicleGlimpse& it, uint32_t road) { rows.emplace_back(it, road); });
    return table.show_as(
        Backlog{table.add<uint32_t>("id", rows, [](const Waiter& it) { return it.first.id; }),
                table.add<std::string>("name", rows,
                                       [&](const Waiter& it) { return self.probe.name_of(it.first.id); }),
                table.add<uint32_t>("road", rows, &Waiter::second),
                table.add<float>("delay", rows,
                                 [&](const Waiter& it) { return std::max(0.0, now - it.first.depart); })});
}

const Simulator::LaneTraffic& Simulator::lane_traffic() {
    Internals& self = internals();
    PublicTable& table = self.fresh_table("lane_traffic");
    const std::vector<Lane>& all = self.network().lanes;
    std::vector<LaneSum> rows(all.size());
    for (const uint32_t lane : rows_below(all.size())) {
        self.probe.glimpse_lane(lane, [&, &sum = rows[lane]](const VehicleGlimpse& it) {
            ++sum.vehicles;
            sum.queue += it.speed < kStandingSpeed ? 1 : 0;
            sum.speed += it.speed;
            sum.waiting += it.stood;
            sum.occupancy += it.length / all[lane].path.length;
        });
    }
    return table.show_as(
        LaneTraffic{table.add<uint32_t>("vehicles", rows, &LaneSum::vehicles),
                    table.add<uint32_t>("queue", rows, &LaneSum::queue),
                    table.add<float>("mean_speed", rows,
                                     [](const LaneSum& it) { return it.speed / std::max(it.vehicles, 1U); }),
                    table.add<float>("waiting", rows, &LaneSum::waiting),
                    table.add<float>("occupancy", rows, &LaneSum::occupancy)});
}

const Simulator::Signals& Simulator::signals() {
    Internals& self = internals();
    PublicTable& table = self.fresh_table("signals");
    const std::vector<SignalReport> rows = signal_reports(self);
    const auto id_of = [&](const SignalReport& it) {
        return it.plan->id.empty() ? junction_id(self.network(), it.junction) : it.plan->id;
    };
    return table.show_as(Signals{
        table.add<std::string>("id", rows, id_of),
        table.add<std::string>("state", rows, [](const SignalReport& it) { return letters_of(it.aspects); }),
        table.add<uint32_t>("phase", rows, &SignalReport::phase),
        table.add<double>("elapsed", rows, &SignalReport::elapsed),
        table.add<double>("remaining", rows, &SignalReport::remaining)});
}

const Simulator::Lights& Simulator::lights() {
    using Row = std::pair<uint32_t, Light>;
    Internals& self = internals();
    PublicTable& table = self.fresh_table("lights");
    std::vector<Row> rows;
    for (const uint32_t signal : rows_below(self.probe.signal_count())) {
        for (const Light& light : self.probe.lights_of(signal)) rows.emplace_back(signal, light);
    }
    return table.show_as(
        Lights{table.add<uint32_t>("signal", rows, &Row::first),
               table.add<uint32_t>("group", rows | std::views::values, &Light::group),
               table.add<uint32_t>("movement", rows | std::views::values, &Light::movement)});
}

const Simulator::Phases& Simulator::phases() {
    using Row = std::pair<uint32_t, const SignalPhase*>;
    PublicTable& table = internals().fresh_table("phases");
    const std::vector<SignalReport> reports = signal_reports(internals());
    std::vector<Row> rows;
    for (const uint32_t signal : rows_below(reports.size())) {
        for (const SignalPhase& phase : reports[signal].plan->phases) rows.emplace_back(signal, &phase);
    }
    const auto bound = [&](float SignalPhase::* which) {
        return [&reports, which](const Row& it) {
            return reports[it.first].plan->actuated ? it.second->*which : it.second->duration;
        };
    };
    return table.show_as(Phases{
        table.add<uint32_t>("signal", rows, &Row::first),
        table.add<std::string>("state", rows, [](const Row& it) { return letters_of(it.second->aspects); }),
        table.add<float>("duration", rows | std::views::values, &SignalPhase::duration),
        table.add<float>("min_duration", rows, bound(&SignalPhase::min_duration)),
        table.add<float>("max_duration", rows, bound(&SignalPhase::max_duration))});
}

const Simulator::Detectors& Simulator::detectors() {
    using Row = DetectorRow;
    Internals& self = internals();
    PublicTable& table = self.fresh_table("detectors");
    const std::vector<Detector>& all = self.simulation.traffic().setup().measurements.detectors;
    std::vector<Row> rows;
    for (const uint32_t index : rows_below(all.size())) {
        if (all[index].kind != DetectorKind::EdgeData)
            rows.push_back(detector_row(all[index], self.probe.detector(index)));
    }
    const double now = self.simulation.tick().time;
    const double seconds = now - self.last_step_began.value_or(now - 1);
    const auto occupancy_of = [&](const Row& it) {
        const bool is_loop = it.detector->kind == DetectorKind::Loop;
        const float extent = is_loop ? static_cast<float>(it.detector->lanes.size()) : it.report.length;
        return extent > 0 ? std::min(it.seconds / extent / seconds, 1.0) : 0;
    };
    const auto append_ids = [](const Row& it, std::vector<uint32_t>& ids) {
        ids.insert(ids.end(), it.vehicles.begin(), it.vehicles.end());
    };
    return table.show_as(Detectors{
        table.add<std::string>("id", rows, [](const Row& it) { return it.detector->id; }),
        table.add<uint32_t>("lane", rows, [](const Row& it) { return it.detector->lanes.front(); }),
        table.add<float>("position", rows, [](const Row& it) { return it.detector->position; }),
        table.add<float>("length", rows, [](const Row& it) { return it.report.length; }),
        table.add<uint32_t>("passed", rows, [](const Row& it) { return it.report.passed; }),
        table.add_lists<uint32_t>("vehicles", rows, append_ids),
        table.add<uint32_t>("queue", rows, &Row::queue),
        table.add<float>("mean_speed", rows,
                         [](const Row& it) { return it.speed / std::max<size_t>(it.vehicles.size(), 1); }),
        table.add<float>("occupancy", rows, occupancy_of)});
}

}  // namespace throng
