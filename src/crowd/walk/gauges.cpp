#include "crowd/walk/gauges.hpp"

#include "core/error.hpp"

namespace throng::crowd {
namespace {

/// s: a walker that is jostled back over a line within this time has not passed it.
constexpr double kJostleSeconds = 5;
constexpr double kGaugeCell = 1;  // m

double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

Headcount& headcount_of(uint32_t area, Sightings& seen) {
    // By area: where it is listed, unless that is left over from another chunk.
    thread_local std::vector<uint32_t> places;
    if (area >= places.size()) places.resize(area + 1);
    if (places[area] >= seen.areas.size() || seen.areas[places[area]].first != area) {
        places[area] = static_cast<uint32_t>(seen.areas.size());
        seen.areas.emplace_back(area, Headcount());
    }
    return seen.areas[places[area]].second;
}

}  // namespace

double middle_flow(size_t count, FunctionRef<double(size_t)> time_of) {
    if (count == 0) return 0;
    const size_t first = count / 10;
    const size_t last = count - 1 - first;
    return ratio(static_cast<double>(last - first), time_of(last) - time_of(first));
}

Gauges::Gauges(const WalkerSetup& setup)
    : setup_(setup), lines_(setup.lines.size()), areas_(setup.areas.size()) {
    std::vector<Box> boxes;
    boxes.reserve(setup.lines.size());
    for (const MeasuringLine& line : setup.lines) boxes.push_back(Box::spanning(line.a, line.b));
    line_grid_ = BoxGrid(boxes, kGaugeCell);
    boxes.clear();
    for (const NamedArea& area : setup.areas) boxes.push_back(bounds_of(area.area));
    area_grid_ = BoxGrid(boxes, kGaugeCell);
}

void Gauges::watch(uint32_t walker, Point from, Point to, int floor, const Tick& tick,
                   Sightings& seen) const {
    line_grid_.for_each(Box::spanning(from, to), [&](uint32_t n) {
        const MeasuringLine& line = setup_.lines[n];
        const bool was_left = cross(line.b - line.a, from - line.a) > 0;
        if (line.floor != floor || was_left == (cross(line.b - line.a, to - line.a) > 0)) return;
        if (const std::optional<double> share = segment_crossing(from, to, line.a, line.b))
            seen.passages.push_back({tick.time + *share * tick.dt, walker, n, was_left ? 1 : -1});
    });
    area_grid_.for_each({to, to}, [&](uint32_t n) {
        if (setup_.areas[n].floor != floor || !polygon_contains(setup_.areas[n].area, to)) return;
        Headcount& count = headcount_of(n, seen);
        count.persons += 1;
        count.speeds += glm::distance(from, to) / tick.dt;
    });
}

void Gauges::begin_step(double dt) {
    seconds_ += dt;
    for (AreaLog& area : areas_) area.now = {};
}

void Gauges::add(const Sightings& seen, double dt) {
    for (const LinePassing& passage : seen.passages) lines_[passage.line].add(passage);
    for (const auto& [n, count] : seen.areas) {
        areas_[n].now.persons += count.persons;
        areas_[n].now.speeds += count.speeds;
        areas_[n].over_time.persons += count.persons * dt;
        areas_[n].over_time.speeds += count.speeds * dt;
    }
}

void Gauges::LineLog::add(const LinePassing& passage) {
    const auto from = [&](double time) {
        return std::ranges::upper_bound(passages, time, {}, &LinePassing::time);
    };
    const auto undone = std::find_if(
        from(passage.time - kJostleSeconds), passages.end(),
        [&](const LinePassing& old) { return old.walker == passage.walker && old.sign != passage.sign; });
    if (undone == passages.end()) {
        forward += passage.sign > 0 ? 1 : 0;
        passages.insert(from(passage.time), passage);
    } else {
        forward -= undone->sign > 0 ? 1 : 0;
        passages.erase(undone);
    }
}

std::vector<LineReading> Gauges::line_readings() const {
    std::vector<LineReading> readings;
    for (size_t n = 0; n < lines_.size(); ++n) {
        const LineLog& log = lines_[n];
        const MeasuringLine& line = setup_.lines[n];
        const double flow =
            middle_flow(log.passages.size(), [&](size_t nth) { return log.passages[nth].time; });
        readings.push_back(
            {line.name, log.forward, log.passages.size() - log.forward, flow, glm::distance(line.a, line.b)});
    }
    return readings;
}

std::vector<AreaReading> Gauges::area_readings() const {
    std::vector<AreaReading> readings;
    for (size_t n = 0; n < areas_.size(); ++n) {
        const auto& [now, over_time] = areas_[n];
        const double size = std::abs(signed_area(setup_.areas[n].area));
        readings.push_back({setup_.areas[n].name, ratio(now.persons, size), ratio(now.speeds, now.persons),
                            ratio(over_time.persons, size * seconds_),
                            ratio(over_time.speeds, over_time.persons)});
    }
    return readings;
}

void Gauges::append_figures(Figures& figures) const {
    for (const LineReading& line : line_readings()) {
        const std::string start = "lines." + line.name;
        figures.insert(figures.end(), {{start + ".forward", line.forward},
                                       {start + ".backward", line.backward},
                                       {start + ".flow", line.flow},
                                       {start + ".specific_flow", ratio(line.flow, line.width)}});
    }
    for (const AreaReading& area : area_readings()) {
        const std::string start = "areas." + area.name;
        figures.insert(figures.end(),
                       {{start + ".density", area.mean_density}, {start + ".speed", area.mean_speed}});
    }
}

void Gauges::transfer(Archive& archive) {
    archive("lines", lines_, "areas", areas_, "seconds", seconds_);
    if (lines_.size() != setup_.lines.size() || areas_.size() != setup_.areas.size())
        throw InputError("the saved measurements are not this scenario's");
}

}  // namespace throng::crowd
