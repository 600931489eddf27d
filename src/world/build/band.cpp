#include "world/build/band.hpp"

#include <algorithm>

#include "core/geometry.hpp"
#include "world/vehicle_class.hpp"

namespace throng {
namespace {

/// m added to every reach, for what falls between stations.
constexpr float kBandMargin = 0.1F;
/// m by which a lane's band may be coarsened to save stations.
constexpr float kThinning = 0.04F;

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
    const float span = glm::length(along);
    const float scale = chord.stray_scale / std::max(span, 0.1F);
    for (Station& station : run.subspan(1, run.size() - 2)) {
        const float stray = cross(station.at - run.front().at, along) * scale;  // the chord lies so far left
        station.reach[size] = glm::max(station.reach[size], chord.half_width + Vec2(stray, -stray));
    }
    // In a bend the body is longer than its chord, and its corners stick out.
    const float overhang = (run.back().distance - run.front().distance - span) * chord.stray_scale / 2;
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
    for (const Station& station : stations)
        box.add(Box::around(origin + Point(station.at), widest_reach(station)));
    return {origin, box, std::move(stations)};
}

bool lies_between(const Station& station, const Station& a, const Station& b) {
    const float share = (station.distance - a.distance) / (b.distance - a.distance);
    const float aside = std::abs(cross(station.at - a.at, b.at - a.at)) / (b.distance - a.distance);
    const Vec2 error = glm::abs(station.reach[kLarge] - glm::mix(a.reach[kLarge], b.reach[kLarge], share));
    return aside < kThinning && std::max(error.x, error.y) < kThinning;
}

/// Leaves out the stations that their neighbours imply.
std::vector<Station> thinned(std::span<const Station> stations) {
    constexpr size_t kLongestRun = 24;
    std::vector<Station> kept{stations.front()};
    for (size_t anchor = 0; anchor + 1 < stations.size();) {
        size_t run = std::min(kLongestRun, stations.size() - 1 - anchor);
        const auto implied = [&](const Station& station) {
            return lies_between(station, stations[anchor], stations[anchor + run]);
        };
        while (run > 1 && !std::ranges::all_of(stations.subspan(anchor + 1, run - 1), implied))
            run = run * 2 / 3;
        anchor += run;
        kept.push_back(stations[anchor]);
    }
    kept.shrink_to_fit();
    return kept;
}

Vec2 heading_at(std::span<const Station> stations, size_t index) {
    return stations[std::min(index + 1, stations.size() - 1)].at - stations[index > 0 ? index - 1 : 0].at;
}

/// Looks from the stations of one band at the segments of another.
class Probe {
public:
    Probe(const Band& own, const Band& other, size_t own_slot, FunctionRef<void(const Contact&)> visit)
        : own_(own), other_(other), shift_(own.origin - other.origin), slot_(own_slot), visit_(visit) {}

    /// Segments nearer along the path than `least_apart` are passed over: for a band against itself.
    void run(float least_apart) const {
        constexpr size_t kBlock = 16;
        thread_local std::vector<uint32_t> near;
        for (size_t first = 0; first < own_.stations.size(); first += kBlock) {
            const size_t end = std::min(first + kBlock, own_.stations.size());
            gather_segments(first, std::min(end + 1, own_.stations.size()), near);
            if (near.empty()) continue;
            for (size_t i = first; i < end; ++i) {
                visit_nearest(i, near, least_apart);
                if (slot_ == 0 && i + 1 < own_.stations.size()) visit_crossings(i, near, least_apart);
            }
        }
    }

private:
    void gather_segments(size_t first, size_t end, std::vector<uint32_t>& near) const {
        Vec2 low(std::numeric_limits<float>::max());
        Vec2 high = -low;
        for (size_t i = first; i < end; ++i) {
            const Station& station = own_.stations[i];
            low = glm::min(low, station.at + shift_ - widest_reach(station));
            high = glm::max(high, station.at + shift_ + widest_reach(station));
        }
        near.clear();
        for (uint32_t j = 0; j + 1 < other_.stations.size(); ++j) {
            const Station& a = other_.stations[j];
            const Station& b = other_.stations[j + 1];
            const Vec2 outside = glm::max(glm::min(a.at, b.at) - high, low - glm::max(a.at, b.at));
            if (std::max(outside.x, outside.y) < std::max(widest_reach(a), widest_reach(b)))
                near.push_back(j);
        }
    }

    bool is_too_close_along(size_t i, uint32_t j, float least_apart) const {
        const float distance = own_.stations[i].distance;
        return least_apart > 0 && other_.stations[j].distance - least_apart < distance &&
               distance < other_.stations[j + 1].distance + least_apart;
    }

    void visit_nearest(size_t i, std::span<const uint32_t> near, float least_apart) const {
        const Station& station = own_.stations[i];
        if (!other_.box.grown(widest_reach(station)).contains(own_.origin + Point(station.at))) return;
        const Vec2 p = station.at + shift_;
        float least = std::numeric_limits<float>::max();
        uint32_t segment = 0;
        float share = 0;
        for (const uint32_t j : near) {
            const Vec2 along = other_.stations[j + 1].at - other_.stations[j].at;
            const Vec2 to_p = p - other_.stations[j].at;
            const float t =
                std::min(std::max(glm::dot(to_p, along) / (glm::dot(along, along) + 1e-9F), 0.0F), 1.0F);
            const float squared = glm::dot(to_p - along * t, to_p - along * t);
            if (squared >= least || is_too_close_along(i, j, least_apart)) continue;
            least = squared;
            segment = j;
            share = t;
        }
        const Station& a = other_.stations[segment];
        const Station& b = other_.stations[segment + 1];
        const Vec2 foot = glm::mix(a.at, b.at, share);
        const int own_side = cross(heading_at(own_.stations, i), foot - p) > 0 ? 0 : 1;
        const int other_side = cross(b.at - a.at, p - foot) > 0 ? 0 : 1;
        Contact contact{.gap = std::sqrt(least)};
        for (const size_t size : {kSmall, kLarge}) {
            contact.reach[slot_][size] = station.reach[size][own_side];
            contact.reach[1 - slot_][size] =
                glm::mix(a.reach[size][other_side], b.reach[size][other_side], share);
        }
        if (contact.clearance(kLarge, kLarge) >= 0 && contact.clearance(kSmall, kSmall) >= 0) return;
        contact.distance[slot_] = station.distance;
        contact.distance[1 - slot_] = glm::mix(a.distance, b.distance, share);
        contact.at[slot_] = own_.origin + Point(station.at);
        contact.at[1 - slot_] = other_.origin + Point(foot);
        visit_(contact);
    }

    /// Two long segments can cross with no station near.
    void visit_crossings(size_t i, std::span<const uint32_t> near, float least_apart) const {
        const Station& from = own_.stations[i];
        const Station& to = own_.stations[i + 1];
        if (to.distance - from.distance < 1.5F * kStationStep) return;
        const Vec2 along = to.at - from.at;
        for (const uint32_t j : near) {
            const Station& a = other_.stations[j];
            const Station& b = other_.stations[j + 1];
            if (cross(along, a.at - shift_ - from.at) * cross(along, b.at - shift_ - from.at) > 0) continue;
            if (is_too_close_along(i, j, least_apart) || is_too_close_along(i + 1, j, least_apart)) continue;
            const auto share = segment_crossing(from.at + shift_, to.at + shift_, a.at, b.at);
            if (!share) continue;
            const Vec2 at = from.at + along * static_cast<float>(*share);
            const std::array reach{kChords[kSmall].half_width, kChords[kLarge].half_width};
            visit_({.distance = {from.distance + glm::distance(from.at, at),
                                 a.distance + glm::distance(a.at, at + shift_)},
                    .at = {own_.origin + Point(at), own_.origin + Point(at)},
                    .reach = {reach, reach}});
        }
    }

    const Band& own_;
    const Band& other_;
    Vec2 shift_;
    size_t slot_;
    FunctionRef<void(const Contact&)> visit_;
};

}  // namespace

Band sweep_lane(const Track& lane) {
    thread_local std::vector<Station> stations;
    stations.assign(1, station_at(lane.table.front().at, 0));
    size_t row = 0;
    for (int step = 1; static_cast<float>(step) * kStationStep < lane.length() - 0.05F; ++step) {
        const float distance = static_cast<float>(step) * kStationStep;
        while (lane.table[row + 1].distance < distance) ++row;
        const PathVertex& a = lane.table[row];
        const PathVertex& b = lane.table[row + 1];
        stations.push_back(
            station_at(glm::mix(a.at, b.at, (distance - a.distance) / (b.distance - a.distance)), distance));
    }
    stations.push_back(station_at(lane.table.back().at, lane.length()));
    cover_bodies(stations, 0, lane.length());
    return band_of(lane.origin, thinned(stations));
}

Band sweep_movement(const Track& from, const Track& movement, const Track& to) {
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
               (on_the_way && widest_reach(station) > kChords[kLarge].half_width + kBandMargin / 2);
    };
    while (!strays(stations.back())) stations.pop_back();
    stations.erase(stations.begin(), std::ranges::find_if(stations, strays));
    return band_of(movement.origin, std::move(stations));
}

Band strip(Point a, Point b, float half_width) {
    const std::array reach{Vec2(half_width), Vec2(half_width)};
    return band_of(a, {{Vec2(0), 0, reach}, {Vec2(b - a), static_cast<float>(glm::distance(a, b)), reach}});
}

void for_each_contact(const Band& first, const Band& second, FunctionRef<void(const Contact&)> visit) {
    if (!first.box.meets(second.box)) return;
    Probe(first, second, 0, visit).run(0);
    Probe(second, first, 1, visit).run(0);
}

void for_each_self_contact(const Band& band, FunctionRef<void(const Contact&)> visit) {
    Probe(band, band, 0, visit).run(kLargeBody.length);
}

}  // namespace throng
