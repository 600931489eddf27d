#include "world/road_builder/band.hpp"

#include <algorithm>

#include "world/vehicle_class.hpp"

namespace throng {
namespace {

/// m added to every reach, for what falls between stations.
constexpr float kBandMargin = 0.1F;
/// m by which a lane's band may be coarsened to save stations.
constexpr float kThinning = 0.04F;

/// m², between the squares of a body's arc and its chord: it then strays by under 2 cm.
constexpr float kStraightEnough = 1e-3F;

/// A design body as a chord over a whole number of station steps.
struct Chord {
    size_t steps;
    float half_width;
    float stray_scale;  ///< makes up for the rounded length, and for a middle that falls between stations
};

constexpr std::array kChords{Chord{3, kSmallBody.width / 2 + kBandMargin, 1.35F},
                             Chord{6, kLargeBody.width / 2 + kBandMargin, 1.05F}};
constexpr size_t kLongestChord = kChords[kLarge].steps;
static_assert(kLongestChord * kStationStep == kLargeBody.length);

Station station_at(Vec2 at, float distance) {
    return {at, distance, {Vec2(kChords[kSmall].half_width), Vec2(kChords[kLarge].half_width)}};
}

/// Widens `run`, the stations under one body, to cover that body.
void cover_body(std::span<Station> run, size_t size) {
    const Chord& chord = kChords[size];
    const Vec2 along = run.back().at - run.front().at;
    const float arc = run.back().distance - run.front().distance;
    if (glm::dot(along, along) > arc * arc - kStraightEnough) return;
    const float span = glm::length(along);
    const float scale = chord.stray_scale / std::max(span, 0.1F);
    for (Station& station : run.subspan(1, run.size() - 2)) {
        const float stray = cross(station.at - run.front().at, along) * scale;  // the chord lies so far left
        station.reach[size] = glm::max(station.reach[size], chord.half_width + Vec2(stray, -stray));
    }
    // In a bend the body is longer than its chord, and its corners stick out.
    const float overhang = (arc - span) * chord.stray_scale / 2;
    if (overhang < 0.1F) return;
    const Vec2 corner(std::sqrt(chord.half_width * chord.half_width + overhang * overhang));
    run.front().reach[size] = glm::max(run.front().reach[size], corner);
    run.back().reach[size] = glm::max(run.back().reach[size], corner);
}

/// Covers each body that lies at least partly between the two distances.
void cover_bodies(std::span<Station> stations, float begin, float end) {
    for (const size_t size : {kSmall, kLarge}) {
        const size_t steps = kChords[size].steps;
        for (size_t rear = 0; rear + steps < stations.size(); ++rear) {
            if (stations[rear + steps].distance <= begin || stations[rear].distance >= end) continue;
            cover_body(stations.subspan(rear, steps + 1), size);
        }
    }
}

float widest_reach(const Station& station) {
    const Vec2 reach = glm::max(station.reach[kSmall], station.reach[kLarge]);
    return std::max(reach.x, reach.y);
}

Band band_of(Point origin, std::vector<Station> stations) {
    Box box;
    for (Station& station : stations) {
        station.widest = widest_reach(station);
        box.add(Box::around(origin + Point(station.at), station.widest));
    }
    return {origin, box, std::move(stations)};
}

bool lies_between(const Station& station, const Station& a, const Station& b) {
    const float run = b.distance - a.distance;
    if (std::abs(cross(station.at - a.at, b.at - a.at)) >= kThinning * run) return false;
    const float share = (station.distance - a.distance) / run;
    const Vec2 error = glm::abs(station.reach[kLarge] - glm::mix(a.reach[kLarge], b.reach[kLarge], share));
    return std::max(error.x, error.y) < kThinning;
}

/// Leaves out the stations that their neighbours imply.
std::vector<Station> thinned(std::span<const Station> stations) {
    constexpr size_t kLongestRun = 24;
    thread_local std::vector<Station> kept;
    kept.assign(1, stations.front());
    for (size_t anchor = 0; anchor + 1 < stations.size();) {
        size_t run = std::min(kLongestRun, stations.size() - 1 - anchor);
        const auto implied = [&](const Station& station) {
            return lies_between(station, stations[anchor], stations[anchor + run]);
        };
        // The middle is the likeliest to stray.
        while (run > 1 && !(implied(stations[anchor + run / 2]) &&
                            std::ranges::all_of(stations.subspan(anchor + 1, run - 1), implied)))
            run = run * 2 / 3;
        anchor += run;
        kept.push_back(stations[anchor]);
    }
    return kept;
}

}  // namespace

Band sweep_lane(const Track& lane) {
    thread_local std::vector<Station> stations;
    const int steps = std::max(1, static_cast<int>(std::ceil((lane.length() - 0.05F) / kStationStep)));
    stations.resize(steps + 1);
    stations.front() = station_at(lane.table.front().at, 0);
    size_t row = 0;
    for (int step = 1; step < steps; ++step) {
        const float distance = static_cast<float>(step) * kStationStep;
        while (lane.table[row + 1].distance < distance) ++row;
        const PathVertex& a = lane.table[row];
        const PathVertex& b = lane.table[row + 1];
        stations[step] =
            station_at(glm::mix(a.at, b.at, (distance - a.distance) / (b.distance - a.distance)), distance);
    }
    stations.back() = station_at(lane.table.back().at, lane.length());
    cover_bodies(stations, 0, lane.length());
    return band_of(lane.origin, thinned(stations));
}

Band sweep_movement(const Track& from, const Track& movement, const Track& to, bool whole) {
    const float length = movement.length();
    const auto place = [&](const Track& track, float distance) {
        const float within = std::clamp(distance, 1e-3F, std::max(track.length() - 1e-3F, 1e-3F));
        const PathVertex vertex = vertex_at(track.table, within);
        const Vec2 beyond =
            std::abs(distance - within) > 0.01F ? direction(vertex.heading) * (distance - within) : Vec2(0);
        return Vec2(track.origin - movement.origin) + vertex.at + beyond;
    };
    std::vector<Station> stations;
    stations.reserve(2 * kLongestChord + static_cast<size_t>(length / kStationStep) + 1);
    for (int step = 1 - static_cast<int>(kLongestChord);; ++step) {
        const float distance = static_cast<float>(step) * kStationStep;
        if (distance >= length + kLargeBody.length) break;
        const Track& track = distance < 0 ? from : movement;
        const float along = distance < 0 ? from.length() + distance : distance;
        stations.push_back(
            station_at(distance > length ? place(to, distance - length) : place(track, along), distance));
    }
    cover_bodies(stations, 0, length);

    // Where bodies keep to a lane, the lane's own band speaks for them.
    const auto strays = [&](const Station& station) {
        const bool on_the_way =
            station.distance >= -from.length() && station.distance <= length + to.length();
        return (station.distance >= 0 && station.distance < length + kStationStep) ||
               (on_the_way &&
                (whole || widest_reach(station) > kChords[kLarge].half_width + kBandMargin / 2));
    };
    while (!strays(stations.back())) stations.pop_back();
    stations.erase(stations.begin(), std::ranges::find_if(stations, strays));
    return band_of(movement.origin, std::move(stations));
}

Band strip(Point a, Point b, float half_width) {
    const std::array reach{Vec2(half_width), Vec2(half_width)};
    return band_of(a, {{Vec2(0), 0, reach}, {Vec2(b - a), static_cast<float>(glm::distance(a, b)), reach}});
}

}  // namespace throng
