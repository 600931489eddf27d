// The invariants of traffic. Contact is judged from the bodies alone, and knows nothing of lanes, conflicts
// or approvals.
#include <fmt/core.h>

#include "core/box_grid.hpp"
#include "core/parallel.hpp"
#include "traffic/follow/lanes.hpp"
#include "traffic/junction/parting.hpp"
#include "traffic/poses.hpp"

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
    Slot slot = kNobody;
    Body body;
    float moved = 0;   ///< m in the last step
    float radius = 0;  ///< of the body
    Point halfway{};   ///< where its middle was
};

class Checker {
public:
    explicit Checker(const State& state)
        : state_(state), network_(state.network()), vehicles_(state.roads.vehicles) {
        for_each_vehicle(state, Box::everywhere(), [&](Slot slot) {
            // One that has not been through a step has not come from anywhere.
            const bool has_moved = !vehicles_.is(slot, Flag::Wreck) && state.steps > 0;
            all_.push_back({slot, {}, has_moved ? vehicles_.speeds[slot] * static_cast<float>(state.dt) : 0});
        });
    }

    void run(Messages& violations) {
        if (all_.size() != state_.demand.counts.running) {
            violations.push_back(fmt::format("{} vehicles are on the roads, but {} should be", all_.size(),
                                             state_.demand.counts.running));
        }
        std::vector<Box> boxes(all_.size());
        parallel_each(all_.size(), kCheckChunk, [&](size_t i) {
            Checked& it = all_[i];
            it.body = body_of(state_, it.slot);
            if (is_finite(it.body)) {
                it.radius = std::sqrt(it.body.length * it.body.length + it.body.width * it.body.width) / 2;
                it.halfway = it.moved > kSweepStep / 2 ? body_of(state_, it.slot, it.moved / 2).centre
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
        check_reservations(violations);
        for (const Messages& some : found) violations.insert(violations.end(), some.begin(), some.end());
    }

private:
    /// Each belongs to the cluster ahead of its holder or, once entered, to the one behind.
    void check_reservations(Messages& violations) const {
        for (uint32_t cluster = 0; cluster < state_.roads.clusters.size(); ++cluster) {
            for (const Reservation& it : state_.roads.clusters[cluster].reservations) {
                const LaneLayout& lane = state_.layout.lanes[vehicles_[it.slot].lane];
                if ((it.stage == Reservation::Stage::Entered ? lane.upstream : lane.cluster) == cluster)
                    continue;
                violations.push_back(
                    fmt::format("vehicle {} holds a junction that it has left", name_of(state_, it.slot)));
            }
        }
    }

    static bool is_finite(const Body& body) {
        return std::isfinite(body.centre.x + body.centre.y + body.heading + body.speed + body.length);
    }

    static double reach_of(const Checked& it) {
        return it.radius + kSwerve * std::max(it.moved / 2, std::min(it.moved, kSweepStep / 2));
    }

    std::string place_of(const Checked& it) const {
        return fmt::format("at ({:.1f}, {:.1f}), {} {}", it.body.centre.x, it.body.centre.y,
                           vehicles_.position(it.slot) < 0 ? "in the junction before" : "on",
                           network_.describe_road(network_.lanes[vehicles_[it.slot].lane].road));
    }

    void check_alone(const Checked& it, Messages& violations) const {
        const auto report = [&](std::string_view what) {
            violations.push_back(
                fmt::format("vehicle {} {} {}", name_of(state_, it.slot), what, place_of(it)));
        };
        if (!is_finite(it.body) || it.body.speed < 0) {
            report("has a place or a speed that makes no sense");
            return;
        }
        if (!is_on_road(it)) report("has left the road");
        if (ran_red_light(it)) report("has run a red light");
        if (has_stale_link(it) && !is_excused(it)) report("has lost sight of its leader");
    }

    /// A SUMO lane may be longer or shorter than it is drawn, and bodies then do not lie as their lengths
    /// say.
    bool lies_off_scale(Slot slot) const {
        const auto is_off_scale = [&](uint32_t lane) {
            const std::span<const PathVertex> table = network_.vertices_of(network_.lanes[lane].path);
            return std::abs(glm::distance(table[0].at, table[1].at) - table[1].distance) >
                   0.1F * table[1].distance + 0.01F;
        };
        const Vehicle& vehicle = vehicles_[slot];
        return is_off_scale(vehicle.lane) ||
               (vehicle.via != kNone && vehicles_.rear(slot) < vehicles_.speeds[slot] * state_.dt &&
                is_off_scale(network_.movements[vehicle.via].from));
    }

    bool is_on_road(const Checked& it) const {
        const Vehicle& vehicle = vehicles_[it.slot];
        const Lane& lane = network_.lanes[vehicle.lane];
        const float position = vehicles_.position(it.slot);
        if ((lane.allowed & vehicles_.route(it.slot).access()) == 0) return false;
        if (position > lane.path.length + kTouching) return vehicles_.may(it.slot, Permit::Reserved);
        if (vehicle.unsettled > 0 || lies_off_scale(it.slot) ||
            aside_of(state_.roads, it.body.id) != nullptr ||
            std::ranges::count(state_.incidents.knocks, it.body.id, &Knock::id) > 0)
            return true;
        const bool crossing = position < 0;
        if (crossing && (vehicle.via == kNone || network_.movements[vehicle.via].to != vehicle.lane))
            return false;
        const Path& path = crossing ? network_.movements[vehicle.via].path : lane.path;
        const Point front = it.body.centre + direction<double>(it.body.heading) * (it.body.length / 2.0);
        const Point wanted = network_.point_at(path, position + (crossing ? path.length : 0));
        // On a tight turn the body is longer than its chord.
        return glm::distance(front, wanted) <
               (vehicles_.is(it.slot, Flag::Changing) ? 2 * lane.width : lane.width / 2) + it.body.length / 4;
    }

    bool ran_red_light(const Checked& it) const {
        float beyond = vehicles_.position(it.slot);
        bool ran = false;
        if (vehicles_.is(it.slot, Flag::Siren | Flag::ClearsWay)) return false;
        const Vehicle& vehicle = vehicles_[it.slot];
        const float over_line = beyond - network_.lanes[vehicle.lane].path.length;
        if (over_line > 0 && over_line < it.moved - kTouching && vehicle.movement != kNone)
            return state_.signals.aspects[vehicle.movement] == Aspect::Red;
        if (beyond >= it.moved) return false;
        for_each_behind(state_, it.slot, [&](uint32_t index) {
            const Movement& movement = network_.movements[index];
            beyond += movement.path.length;
            if (beyond >= it.moved - kTouching) return false;
            ran = state_.signals.aspects[index] == Aspect::Red ||
                  state_.layout.controls[index] == Control::AlwaysStop;
            beyond += network_.lanes[movement.from].path.length;
            return !ran;
        });
        return ran;
    }

    /// A link that shows more room than there is would let the vehicle run into its leader.
    bool has_stale_link(const Checked& it) const {
        constexpr float kRounding = 0.1F;  // m, with what a shadow may drift
        const Slot leader = leader_in_way(state_.layout, vehicles_, it.slot);
        if (leader == kNobody) return false;
        const float gap = vehicles_.rear(leader) - vehicles_.position(it.slot);
        const bool follows_shadow = vehicles_.links[Ahead].leaders[it.slot] != leader &&
                                    state_.roads.lanes[vehicles_[it.slot].lane].shadows != 0;
        return !follows_shadow &&
               vehicles_.gap(it.slot, Ahead) > gap + kRounding + 1e-6F * vehicles_.position(leader);
    }

    /// Overlaps that a change to the world has made are left to work themselves loose.
    bool is_excused(const Checked& it) const {
        const bool outgrew_its_way =
            vehicles_.is(it.slot, Flag::Large) && !vehicles_.is(it.slot, Flag::RoutedLarge);
        // A stop says where along the road a vehicle parks, but not that there is a place for it.
        const Aside* aside = aside_of(state_.roads, it.body.id);
        return (aside != nullptr && aside->is_parking()) || vehicles_[it.slot].unsettled > 0 ||
               outgrew_its_way || !is_finite(it.body);
    }

    void check_pair(const Checked& a, const Checked& b, Messages& violations) const {
        if (glm::distance(a.halfway, b.halfway) > reach_of(a) + reach_of(b) || is_excused(a) || is_excused(b))
            return;
        const int looks = 1 + static_cast<int>((a.moved + b.moved) / kSweepStep);
        for (int look = 0; look < looks; ++look) {
            const float share = static_cast<float>(look) / looks;
            const Body first = look == 0 ? a.body : body_of(state_, a.slot, a.moved * share);
            const Body second = look == 0 ? b.body : body_of(state_, b.slot, b.moved * share);
            // Bodies that are this far apart cannot touch within the next few looks.
            const double apart = glm::distance(first.centre, second.centre) - a.radius - b.radius;
            if (apart > 0) {
                look += static_cast<int>(apart / (kSwerve * kSweepStep));
                continue;
            }
            const double depth = first.layer == second.layer ? overlap_depth(first, second) : 0;
            if (depth <= kTouching) continue;
            if (lies_off_scale(a.slot) || lies_off_scale(b.slot)) return;
            violations.push_back(fmt::format(
                "vehicles {} and {} {} by {:.2f} m {}", name_of(state_, a.slot), name_of(state_, b.slot),
                look == 0 ? "overlap" : "have passed through each other", depth, place_of(a)));
            return;
        }
    }

    const State& state_;
    const RoadNetwork& network_;
    const Vehicles& vehicles_;
    std::vector<Checked> all_;
};

}  // namespace

void check_vehicles(const State& state, Messages& violations) {
    Checker(state).run(violations);
}

}  // namespace throng::driving
