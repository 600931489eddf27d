#include "crowd/population.hpp"

#include <algorithm>
#include <functional>

#include "core/ids.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "crowd/validate.hpp"

namespace throng::crowd {
namespace {

/// Rows of a density grid that one task fills.
constexpr size_t kDensityBand = 16;
constexpr size_t kCommonColumns = 7;
/// What placing and sorting take for each agent, beside its columns.
constexpr size_t kPassingBytes = 28;
/// Not worth asking the system about.
constexpr size_t kFewAgents = 10'000;

}  // namespace

Population::Population(const World& world, std::span<const std::string_view> extra_columns) : frame(world) {
    for (Agents* agents : {&now, &next}) {
        agents->extra.resize(extra_columns.size());
        agents->extra_names = extra_columns;
        agents->resize(0);
    }
}

size_t Population::memory_for(size_t wanted, size_t other_bytes) const {
    if (wanted < kFewAgents) return wanted;
    const size_t each =
        2 * sizeof(int32_t) * (kCommonColumns + now.extra.size()) + kPassingBytes + other_bytes;
    return std::min<size_t>(wanted, available_memory_bytes() / each);
}

size_t Population::add(std::span<const Spot> spots, const TraitDraw& draw) {
    const size_t first = now.count;
    if (spots.empty()) return first;
    now.resize(first + spots.size());
    parallel_each(spots.size(), kAgentChunk, [&](size_t n) {
        const size_t i = first + n;
        const auto id = static_cast<uint32_t>(next_id + n);
        Random random(draw.seed, "crowd traits", id);
        const auto factor = [&] { return static_cast<float>(1 + random.uniform(-draw.spread, draw.spread)); };
        now.x[i] = spots[n].x;
        now.y[i] = spots[n].y;
        now.id[i] = static_cast<int32_t>(id);
        now.traits[i] = packed({draw.speed * factor(), factor()});
        now.set_velocity(i, direction(static_cast<float>(random.uniform(0, kTau))) * kAtRest);
    });
    next_id += static_cast<uint32_t>(spots.size());
    fastest = std::max(fastest, draw.speed * (1 + draw.spread) + kTraitUnit);
    wariest = std::max(wariest, 1 + draw.spread + kTraitUnit);
    return first;
}

void Population::sort(double new_range) {
    // Rows that were made high for a sparse crowd would make a dense one slow.
    const bool is_like_before = new_range == range && now.count <= rows.start(rows.count()) * size_t{9} / 8;
    range = new_range;
    sort_into(is_like_before ? rows.count() : INT32_MAX, 0);
}

void Population::sort_into(int32_t most_rows, int32_t slack) {
    rows.lay_out(frame, range, now.count, slack, most_rows);
    rows.sort(now, next);
    std::swap(now, next);
    next.resize(now.count);
}

void Population::adopt_moves() {
    std::swap(now.x, next.x);
    std::swap(now.y, next.y);
    std::swap(now.vx, next.vx);
    std::swap(now.vy, next.vy);
}

void Population::keep_sorted(const Effort& step) {
    if (rows.absorb(step.furthest_move, next)) return;
    sort_into(rows.most_rows_for(step, frame, now.count), rows.slack_for(step, now.count));
}

void Population::erase(const EraseAgents& disc) {
    std::vector<size_t> hit;
    for_each_near(disc.at, disc.radius, [&](size_t i, Point /*offset*/) { hit.push_back(i); });
    for (const size_t i : hit) now.y[i] = kGone;
    if (!hit.empty()) sort(range);
}

void Population::erase_newest(size_t count, FunctionRef<bool(size_t)> may_go) {
    std::vector<uint32_t> candidates;
    for (uint32_t i = 0; i < now.count; ++i) {
        if (may_go(i)) candidates.push_back(i);
    }
    const auto last = candidates.begin() + static_cast<ptrdiff_t>(std::min(count, candidates.size()));
    std::ranges::nth_element(candidates, last, std::greater{}, [&](uint32_t i) { return now.id[i]; });
    std::for_each(candidates.begin(), last, [&](uint32_t i) { now.y[i] = kGone; });
    sort(range);
}

void Population::edit(const EditAgent& edit) {
    const std::optional<size_t> i = find(edit.id);
    if (!i) return;
    now.traits[*i] = packed(edit.traits);
    const Traits taken = unpacked(now.traits[*i]);
    fastest = std::max(fastest, taken.speed);
    wariest = std::max(wariest, taken.reaction);
}

std::optional<size_t> Population::find(uint32_t id) const {
    const std::span<const int32_t> ids(now.id.data(), now.count);
    const auto found = std::ranges::find(ids, static_cast<int32_t>(id));
    if (found == ids.end()) return std::nullopt;
    return found - ids.begin();
}

bool Population::is_anyone_near(Point centre, double reach) const {
    bool found = false;
    for_each_near(centre, reach, [&](size_t /*index*/, Point /*offset*/) { found = true; });
    return found;
}

std::vector<Point> Population::neighbours_of(size_t i, double sight) const {
    std::vector<Point> neighbours;
    for_each_near(position(i), sight, [&](size_t other, Point offset) {
        if (other != i) neighbours.push_back(position(i) + offset);
    });
    return neighbours;
}

Body Population::body(size_t i, float radius) const {
    const float speed = glm::length(now.velocity(i));
    return {.centre = position(i),
            .heading = heading_of(now.velocity(i)),
            .speed = speed > 2 * kAtRest ? speed : 0,
            .length = 2 * radius,
            .width = 2 * radius,
            .id = static_cast<uint32_t>(now.id[i])};
}

void Population::list_ears(std::vector<Ear>& ears) const {
    ears.resize(now.count);
    parallel_each(now.count, kAgentChunk, [&](size_t i) {
        ears[i] = {.at = position(i), .id = static_cast<uint32_t>(now.id[i]), .velocity = now.velocity(i)};
    });
}

void Population::count_into(DensityGrid& grid) const {
    if (now.count == 0 || grid.counts.empty()) return;
    const Point cell = grid.area.size() / Point(grid.cells);
    const Point per_metre = 1.0 / cell;
    if (!std::isfinite(per_metre.x + per_metre.y)) return;
    parallel_chunks(grid.cells.y, kDensityBand, [&](Chunk band) {
        Box strip = grid.area;
        strip.min.y = grid.area.min.y + cell.y * static_cast<double>(band.begin) - frame.unit;
        strip.max.y = grid.area.min.y + cell.y * static_cast<double>(band.end) + frame.unit;
        for_each_in(strip, [&](size_t i) {
            const Point at = (position(i) - grid.area.min) * per_metre;
            if (at.y < static_cast<double>(band.begin) || at.y >= static_cast<double>(band.end)) return;
            const auto column = std::min(static_cast<int>(at.x), grid.cells.x - 1);
            ++grid.counts[static_cast<size_t>(at.y) * grid.cells.x + column];
        });
    });
}

void Population::transfer(Archive& archive) {
    archive("agents", now, "rows", rows, "range", range, "fastest", fastest, "wariest", wariest, "next_id",
            next_id);
    if (!archive.is_restoring()) return;
    validate(*this);
    rows.find_starts(now);
    next.resize(now.count);
}

void Startler::startle(Population& population, std::span<const Hearing> hearings,
                       FunctionRef<bool(const Hearing&)> matters, float seconds,
                       FunctionRef<void(size_t, Vec2)> react) {
    bool anyone = false;
    for (uint32_t n = 0; n < hearings.size(); ++n) {
        const Hearing& hearing = hearings[n];
        if (hearing.listener >= population.next_id || !matters(hearing)) continue;
        loudest_.resize(population.next_id, kNone);
        has_heard_.resize(population.next_id);
        has_heard_[hearing.listener] = true;
        uint32_t& loudest = loudest_[hearing.listener];
        if (loudest == kNone || hearing.intensity > hearings[loudest].intensity) loudest = n;
        anyone = true;
    }
    if (!anyone) return;

    const auto ticks = static_cast<int32_t>(std::ceil(seconds * kAlarmTicksPerSecond));
    parallel_each(population.now.count, kAgentChunk, [&](size_t i) {
        if (!has_heard_[population.now.id[i]]) return;
        const Hearing& heard = hearings[loudest_[population.now.id[i]]];
        const Point away = heard.bounces + heard.diffractions > 0
                               ? Point(-heard.toward)
                               : population.frame.shortest(population.position(i) - heard.origin);
        kAlarm.set(population.now.timers[i], ticks);
        react(i, glm::normalize(glm::length(away) > population.frame.unit ? Vec2(away)
                                                                          : population.now.velocity(i)));
    });
    for (const Hearing& hearing : hearings) {
        if (hearing.listener >= loudest_.size()) continue;
        loudest_[hearing.listener] = kNone;
        has_heard_[hearing.listener] = false;
    }
}

}  // namespace throng::crowd
