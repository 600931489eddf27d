#include "crowd/walk/gauges.hpp"

#include "core/error.hpp"

namespace throng::crowd {
namespace {

/// s: a walker that is jostled back over a line within this time has not passed it.
constexpr double kJostleSeconds = 5;

double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

}  // namespace

Gauges::Gauges(const WalkerSetup& setup)
    : setup_(setup), lines_(setup.lines.size()), areas_(setup.areas.size()) {
    for (const NamedArea& area : setup.areas) area_boxes_.push_back(bounds_of(area.area));
}

void Gauges::clear(Sightings& seen) const {
    seen.passages.clear();
    seen.areas.assign(areas_.size(), {});
}

void Gauges::watch(uint32_t walker, Point from, Point to, const Tick& tick, Sightings& seen) const {
    for (uint32_t n = 0; n < lines_.size(); ++n) {
        const MeasuringLine& line = setup_.lines[n];
        const bool was_left = cross(line.b - line.a, from - line.a) > 0;
        if (was_left == (cross(line.b - line.a, to - line.a) > 0)) continue;
        if (const std::optional<double> share = segment_crossing(from, to, line.a, line.b))
            seen.passages.push_back({tick.time + *share * tick.dt, walker, n, was_left ? 1 : -1});
    }
    for (size_t n = 0; n < areas_.size(); ++n) {
        if (!area_boxes_[n].contains(to) || !polygon_contains(setup_.areas[n].area, to)) continue;
        seen.areas[n].persons += 1;
        seen.areas[n].speeds += glm::distance(from, to) / tick.dt;
    }
}

void Gauges::begin_step(double dt) {
    seconds_ += dt;
    for (AreaLog& area : areas_) area.now = {};
}

void Gauges::add(const Sightings& seen, double dt) {
    for (const LinePassing& passage : seen.passages) lines_[passage.line].add(passage);
    for (size_t n = 0; n < seen.areas.size(); ++n) {
        areas_[n].now.persons += seen.areas[n].persons;
        areas_[n].now.speeds += seen.areas[n].speeds;
        areas_[n].over_time.persons += seen.areas[n].persons * dt;
        areas_[n].over_time.speeds += seen.areas[n].speeds * dt;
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
        const auto& [passages, forward] = lines_[n];
        const MeasuringLine& line = setup_.lines[n];
        readings.push_back({line.name, forward, passages.size() - forward, 0, glm::distance(line.a, line.b)});
        if (passages.empty()) continue;
        const size_t first = passages.size() / 10;
        const size_t last = passages.size() - 1 - first;
        readings.back().flow =
            ratio(static_cast<double>(last - first), passages[last].time - passages[first].time);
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
