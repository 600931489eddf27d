// The invariants of traffic. Contact is judged from the bodies alone, and knows nothing of lanes, conflicts
// or approvals.
#include <fmt/core.h>

#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

constexpr double kTouching = 0.01;  // m
/// m that two bodies move against each other between two looks at them.
constexpr float kSweepStep = 1.5F;
/// No body's middle moves further than this many times what the vehicle drives, lane changes included.
constexpr float kSwerve = 1.5F;
constexpr double kCheckCell = 20;  // m
constexpr size_t kCheckChunk = 512;

struct Checked {
    const Mover* mover = nullptr;
    Body body;
    float moved = 0;   ///< m in the last step
    float radius = 0;  ///< of the body
    Point halfway{};   ///< where its middle was
};

class Checker {
public:
    explicit Checker(const State& state) : state_(state), network_(state.network()) {
        for_each_vehicle(state, Box::everywhere(), [&](uint32_t /*lane*/, const Mover& mover) {
            // One that has not been through a step has not come from anywhere.
            const bool has_moved = !mover.is(Mover::Wreck) && state.steps > 0;
            all_.push_back({&mover, {}, has_moved ? mover.speed * static_cast<float>(state.dt) : 0});
        });
    }

    void run(Messages& violations) {
        if (all_.size() != state_.counters.running) {
            violations.push_back(fmt::format("{} vehicles are on the roads, but {} should be", all_.size(),
                                             state_.counters.running));
        }
        std::vector<Box> boxes(all_.size());
        parallel_each(all_.size(), kCheckChunk, [&](size_t i) {
            Checked& it = all_[i];
            it.body = body_of(state_, *it.mover);
            if (is_finite(it.body)) {
                it.radius = std::sqrt(it.body.length * it.body.length + it.body.width * it.body.width) / 2;
                it.halfway = it.moved > kSweepStep / 2 ? body_of(state_, *it.mover, it.moved / 2).centre
                                                       : it.body.centre;
            }
            boxes[i] = Box::around(it.halfway, reach_of(it));
        });
        const BoxGrid grid(boxes, kCheckCell);
        std::vector<Messages> found(chunk_count(all_.size(), kCheckChunk));
        parallel_chunks(all_.size(), kCheckChunk, [&](Chunk chunk) {
            for (size_t i = chunk.begin; i < chunk.end; ++i) {
                check_alone(all_[i], found[chunk.index]);
                grid.for_each(boxes[i], [&](uint32_t j) {
                    if (j > i) check_pair(all_[i], all_[j], found[chunk.index]);
                });
            }
        });
        for (const Messages& some : found) violations.insert(violations.end(), some.begin(), some.end());
    }

private:
    static bool is_finite(const Body& body) {
        return std::isfinite(body.centre.x + body.centre.y + body.heading + body.speed + body.length);
    }

    static double reach_of(const Checked& it) {
        return it.radius + kSwerve * std::max(it.moved / 2, std::min(it.moved, kSweepStep / 2));
    }

    const Progress& progress_of(const Checked& it) const { return state_.fleet.progress[it.mover->slot]; }

    std::string place_of(const Checked& it) const {
        return fmt::format("at ({:.1f}, {:.1f}), {} {}", it.body.centre.x, it.body.centre.y,
                           it.mover->position < 0 ? "in the junction before" : "on",
                           network_.describe_road(network_.lanes[progress_of(it).lane].road));
    }

    void check_alone(const Checked& it, Messages& violations) const {
        const auto report = [&](std::string_view what) {
            violations.push_back(fmt::format("vehicle {} {} {}", it.body.id, what, place_of(it)));
        };
        if (!is_finite(it.body) || it.body.speed < 0) {
            report("has a place or a speed that makes no sense");
            return;
        }
        if (!is_on_road(it)) report("has left the road");
        if (ran_red_light(it)) report("has run a red light");
    }

    bool is_on_road(const Checked& it) const {
        const Progress& progress = progress_of(it);
        const Lane& lane = network_.lanes[progress.lane];
        if ((lane.allowed & progress.access) == 0 || it.mover->position > lane.path.length + kTouching)
            return false;
        if (progress.unsettled > 0 || std::ranges::count(state_.knocks, progress.id, &Knock::id) > 0)
            return true;
        const bool crossing = it.mover->position < 0;
        if (crossing &&
            (progress.trail[0] == kNone || network_.movements[progress.trail[0]].to != progress.lane))
            return false;
        const Path& path = crossing ? network_.movements[progress.trail[0]].path : lane.path;
        const Point front = it.body.centre + direction<double>(it.body.heading) * (it.body.length / 2.0);
        const Point wanted = network_.point_at(path, it.mover->position + (crossing ? path.length : 0));
        // On a tight turn the body is longer than its chord.
        return glm::distance(front, wanted) <
               (it.mover->is(Mover::Changing) ? 2 * lane.width : lane.width / 2) + it.body.length / 4;
    }

    bool ran_red_light(const Checked& it) const {
        if (it.mover->is(Mover::Siren | Mover::ClearsWay)) return false;
        float beyond = it.mover->position;
        for (const uint32_t index : progress_of(it).trail) {
            if (index == kNone) break;
            const Movement& movement = network_.movements[index];
            beyond += movement.path.length;
            if (beyond >= it.moved - kTouching) break;
            if (state_.aspects[index] == Aspect::Red || state_.layout.controls[index] == Control::AlwaysStop)
                return true;
            beyond += network_.lanes[movement.from].path.length;
        }
        return false;
    }

    /// Overlaps that a change to the world has made are left to work themselves loose.
    bool is_excused(const Checked& it) const {
        const bool outgrew_its_way = it.mover->is(Mover::Large) && !state_.fleet.papers[it.mover->slot].large;
        return progress_of(it).unsettled > 0 || outgrew_its_way || !is_finite(it.body);
    }

    void check_pair(const Checked& a, const Checked& b, Messages& violations) const {
        if (glm::distance(a.halfway, b.halfway) > reach_of(a) + reach_of(b) || is_excused(a) || is_excused(b))
            return;
        const int looks = 1 + static_cast<int>((a.moved + b.moved) / kSweepStep);
        for (int look = 0; look < looks; ++look) {
            const float share = static_cast<float>(look) / looks;
            const Body first = look == 0 ? a.body : body_of(state_, *a.mover, a.moved * share);
            const Body second = look == 0 ? b.body : body_of(state_, *b.mover, b.moved * share);
            // Bodies that are this far apart cannot touch within the next few looks.
            const double apart = glm::distance(first.centre, second.centre) - a.radius - b.radius;
            if (apart > 0) {
                look += static_cast<int>(apart / (kSwerve * kSweepStep));
                continue;
            }
            const double depth = first.layer == second.layer ? overlap_depth(first, second) : 0;
            if (depth <= kTouching) continue;
            violations.push_back(fmt::format("vehicles {} and {} {} by {:.2f} m {}", a.body.id, b.body.id,
                                             look == 0 ? "overlap" : "have passed through each other", depth,
                                             place_of(a)));
            return;
        }
    }

    const State& state_;
    const RoadNetwork& network_;
    std::vector<Checked> all_;
};

}  // namespace

void check_vehicles(const State& state, Messages& violations) {
    Checker(state).run(violations);
}

}  // namespace throng::driving
