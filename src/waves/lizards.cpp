#include "waves/lizards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/validate.hpp"
#include "core/wrap.hpp"

namespace throng {
namespace {

constexpr int kPlacingTries = 10000;
constexpr double kWanderRate = 1.2;  // rad/√s: the heading takes a random walk
constexpr double kDodgeRate = 8;     // rad/s, while its way is blocked
constexpr size_t kLizardsPerChunk = 256;
constexpr double kMostLizardWavesPerStep = 2e7;

/// The distance from `p` to the nearest rock or wall, up to `limit`; negative inside a rock.
double clearance_at(const World& world, Point p, double limit) {
    double nearest = limit;
    const Box near = Box::around(p, limit);
    world.obstacles.for_each_wall(
        near, [&](const Wall& wall) { nearest = std::min(nearest, distance_to_segment(p, wall.a, wall.b)); });
    world.obstacles.for_each_rock(near, [&](const Rock& rock) {
        nearest = std::min(nearest, glm::distance(p, rock.at) - rock.radius);
    });
    return nearest;
}

/// Whether the straight way meets a wall, or a rock that it does not start in.
bool is_barred(const World& world, Point from, Point to) {
    bool barred = false;
    const Box way = Box::spanning(from, to);
    world.obstacles.for_each_wall(way, [&](const Wall& wall) {
        barred = barred || segment_crossing(from, to, wall.a, wall.b).value_or(0) > 0;
    });
    world.obstacles.for_each_rock(way, [&](const Rock& rock) {
        barred = barred || (glm::distance(from, rock.at) >= rock.radius &&
                            distance_to_segment(rock.at, from, to) < rock.radius);
    });
    return barred;
}

/// Where a stride ends, unless the world's edge or an obstacle is in its way.
std::optional<Point> end_of_stride(const World& world, Point from, Point stride) {
    Point to = from + stride;
    if (is_barred(world, from, to)) return std::nullopt;
    if (world.bounds.contains(to)) return to;
    if (!world.wrap) return std::nullopt;
    to = glm::clamp(wrapped_into(world.bounds, to), world.bounds.min, world.bounds.max);
    if (is_barred(world, to - stride, to) || world.obstacles.is_solid(to)) return std::nullopt;
    return to;
}

std::optional<Point> free_place(const World& world, double radius, Random& random) {
    if (world.bounds.empty()) return std::nullopt;
    for (int attempt = 0; attempt < kPlacingTries; ++attempt) {
        const Point at = random.inside(world.bounds);
        if (world.obstacles.has_room(at, radius)) return at;
    }
    return std::nullopt;
}

std::string no_room_for(const LizardParams& params) {
    return fmt::format(
        "lizards.count is {}, but the world has almost no ground free of rocks and buildings "
        "for a lizard of radius {} m",
        params.count, params.radius);
}

}  // namespace

Lizards::Lizards(const World& world, const LizardParams& params, uint64_t seed)
    : seed_(seed), obstacle_revision_(world.obstacles.revision()) {
    if (!follow_count(world, params)) throw InputError("{}", no_room_for(params));
}

void Lizards::add(const World& world, const LizardParams& params, Point at, double phase) {
    const double heading = Random(seed_, "lizard heading", next_id_).uniform(0, kTau);
    lizards_.push_back({.at = at,
                        .phase = phase,
                        .heading = wrap_heading(static_cast<float>(heading)),
                        .clearance = static_cast<float>(clearance_at(world, at, params.radius)),
                        .id = next_id_++,
                        .home = at});
}

bool Lizards::follow_count(const World& world, const LizardParams& params) {
    const int change = params.count - std::exchange(followed_count_, params.count);
    if (change < 0) {
        // The newest go first, and those that were placed stay.
        int64_t kept = std::ranges::count(lizards_, false, &Lizard::is_placed) + change;
        std::erase_if(lizards_, [&](const Lizard& lizard) { return !lizard.is_placed && --kept < 0; });
    }
    for (int added = 0; added < change; ++added) {
        Random random(seed_, "lizard place", next_id_);
        const std::vector<Point>& places = world.map->lizard_places;
        const bool has_place = lizards_.size() < places.size() &&
                               world.obstacles.has_room(places[lizards_.size()], params.radius);
        const std::optional<Point> at =
            has_place ? places[lizards_.size()] : free_place(world, params.radius, random);
        if (!at) return false;
        add(world, params, *at, random.uniform());
    }
    return true;
}

void Lizards::apply(const World& world, const LizardParams& params, const LizardCommand& command) {
    const auto place = [&](const PlaceLizard& lizard) {
        if (world.bounds.contains(lizard.at) && !world.obstacles.is_solid(lizard.at)) {
            add(world, params, lizard.at, 1);  // it answers the click with a wave at once
            lizards_.back().is_placed = true;
        } else {
            warnings_.push_back(
                fmt::format("No lizard was placed at ({:.1f}, {:.1f}): that is inside a rock or a "
                            "building, or outside the world",
                            lizard.at.x, lizard.at.y));
        }
    };
    const auto erase = [&](const EraseLizards& disc) {
        std::erase_if(lizards_, [&](const Lizard& lizard) {
            return glm::distance(lizard.at, disc.centre) < disc.radius + params.radius;
        });
    };
    const auto remove = [&](const RemoveLizard& placed) {
        const auto found = std::ranges::find_if(lizards_, [&](const Lizard& lizard) {
            return lizard.is_placed && glm::distance(lizard.home, placed.home) < 1e-3;
        });
        if (found != lizards_.end()) lizards_.erase(found);
    };
    std::visit(Overloaded{place, erase, remove}, command);
}

std::vector<Point> Lizards::homes() const {
    std::vector<Point> homes;
    for (const Lizard& lizard : lizards_) {
        if (lizard.is_placed) homes.push_back(lizard.home);
    }
    return homes;
}

void Lizards::emit(const LizardParams& params, const Tick& tick) {
    if (params.frequency <= 0) return;
    const double beats = params.frequency * tick.dt;
    if (beats * static_cast<double>(lizards_.size()) > kMostLizardWavesPerStep) {
        throw InputError(
            "{} lizards at {} Hz would emit more than {:.0f} waves in a step of {} s; lower lizards.count, "
            "lizards.frequency or dt",
            lizards_.size(), params.frequency, kMostLizardWavesPerStep, tick.dt);
    }
    for (Lizard& lizard : lizards_) {
        // What is left over of a period carries into the next, so the rhythm never drifts.
        lizard.phase += beats;
        while (lizard.phase > 1) {
            lizard.phase -= 1;
            emissions_.push_back(
                {lizard.at, tick.end_time() - lizard.phase / params.frequency, Source::Lizard});
        }
    }
}

void Lizards::step(const World& world, const LizardParams& params, const Tick& tick, StageTimes& times) {
    emissions_.clear();
    if (!follow_count(world, params)) warnings_.push_back(no_room_for(params));
    const bool obstacles_changed =
        std::exchange(obstacle_revision_, world.obstacles.revision()) != world.obstacles.revision();
    if (lizards_.empty()) return;

    const auto wander = [&](Lizard& lizard) {
        const auto clearance = [&](Point at) {
            return static_cast<float>(clearance_at(world, at, params.radius));
        };
        const auto radius = static_cast<float>(params.radius);
        if (obstacles_changed || lizard.clearance != radius) lizard.clearance = clearance(lizard.at);
        Random random(seed_, "lizard turn", lizard.id, tick.step);
        double heading = lizard.heading + kWanderRate * std::sqrt(3 * tick.dt) * random.uniform(-1, 1);
        const std::optional<Point> to =
            end_of_stride(world, lizard.at, direction(heading) * params.speed * tick.dt);
        // One that a rock was dropped on may take any stride that leads it no deeper.
        const float room = to ? clearance(*to) : 0;
        if (to && room >= lizard.clearance) {
            lizard.at = *to;
            lizard.clearance = room;
            lizard.speed = static_cast<float>(params.speed);
        } else {
            heading += std::min(kDodgeRate * tick.dt, 1.0) * (lizard.id % 2 == 0 ? 1 : -1);
            lizard.speed = 0;
        }
        lizard.heading = wrap_heading(static_cast<float>(heading));
    };
    times.run("lizards.emit", [&] { emit(params, tick); });
    times.run("lizards.wander", [&] {
        parallel_chunks(lizards_.size(), kLizardsPerChunk, [&](Chunk chunk) {
            const std::span some = std::span(lizards_).subspan(chunk.begin, chunk.end - chunk.begin);
            std::array<Point, kLizardsPerChunk> places;
            std::ranges::transform(some, places.begin(), &Lizard::at);
            world.obstacles.prefetch(std::span(places).first(some.size()), params.radius);
            std::ranges::for_each(some, wander);
        });
    });
    updates_ += lizards_.size();
}

void Lizards::append_bodies(const LizardParams& params, const Box& area, std::vector<Body>& bodies) const {
    const Box reach = area.grown(params.radius);
    const auto diameter = static_cast<float>(2 * params.radius);
    for (const Lizard& lizard : lizards_) {
        if (!reach.contains(lizard.at)) continue;
        bodies.push_back({lizard.at, lizard.heading, lizard.speed, diameter, diameter, lizard.id});
    }
}

void Lizards::check(const World& world, Messages& violations) const {
    constexpr double kRounding = 1e-4;  // m
    const bool clearances_hold = obstacle_revision_ == world.obstacles.revision();
    for (const Lizard& lizard : lizards_) {
        const auto report = [&](std::string_view fault) {
            violations.push_back(
                fmt::format("Lizard {} at ({:.2f}, {:.2f}) {}", lizard.id, lizard.at.x, lizard.at.y, fault));
        };
        if (!world.bounds.contains(lizard.at) || !std::isfinite(lizard.heading)) {
            report("has left the world");
        } else if (clearances_hold && lizard.clearance > kRounding &&
                   !world.obstacles.has_room(lizard.at, lizard.clearance - kRounding)) {
            report("has walked into an obstacle");
        }
    }
}

Figures Lizards::figures() const {
    return {{"count", uint64_t{lizards_.size()}}, {"updates", updates_}};
}

Messages Lizards::take_warnings() {
    return std::exchange(warnings_, {});
}

void Lizards::transfer(Archive& archive) {
    archive("lizards", lizards_, "updates", updates_, "obstacle_revision", obstacle_revision_, "next_id",
            next_id_, "followed_count", followed_count_);
    if (!archive.is_restoring()) return;
    constexpr Expect kLizard("a lizard");
    kLizard.that(followed_count_ >= 0);
    for (const Lizard& lizard : lizards_) {
        kLizard.place(lizard.at, lizard.home);
        kLizard.flag(lizard.is_placed);
        kLizard.within(0, 1, lizard.phase);
        kLizard.up_to(kFurthestSaved, lizard.heading, lizard.speed, lizard.clearance);
    }
}

}  // namespace throng
