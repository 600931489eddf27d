// The nearest and cautious rules: turn away from what is in the reaction area, else toward the furthest boid.
#include "crowd/boid/rules.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crowd/boid/react_simd.cpp"
#include <hwy/foreach_target.h>

#include "crowd/batch_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::crowd::HWY_NAMESPACE {
namespace {

/// A boid that could take less than this share of its step stops.
constexpr float kLeastStep = 0.02F;
/// How much more slowly a reaction distance grows back than it shrinks.
constexpr double kRecoverySlowness = 4;

/// The narrowest sector that holds some directions, if that spans no more than π.
///
/// A direction is measured in quarter turns along a diamond, which orders as its angle does. Such a sector
/// leaves out due west or due east, so it is the range of the directions on a scale cut at one of the two.
class Sector {
public:
    HWY_INLINE Sector() : east_{all(4.0F), all(-4.0F)}, west_(east_) {}

    HWY_INLINE void add(Vectors direction, Mask counts) {
        const Floats round_diamond = rough_reciprocal(hn::Abs(direction.x) + hn::Abs(direction.y));
        const Floats from_west = hn::MulAdd(direction.x, round_diamond, all(1.0F));
        const Floats from_east = all(2.0F) - from_west;
        east_.add(hn::CopySign(from_east, direction.y), counts);
        west_.add(hn::CopySign(from_west, direction.y), counts);
    }

    HWY_INLINE Mask is_empty() const { return east_.high < east_.low; }
    HWY_INLINE Mask has_way_out() const { return hn::Min(east_.span(), west_.span()) <= all(kHalfTurn); }

    /// Opposite the middle of the sector.
    HWY_INLINE Vectors way_out() const {
        const Mask eastern = east_.span() <= west_.span();
        const Vectors low = direction_at(hn::IfThenElse(eastern, east_.low, west_.low));
        const Vectors high = direction_at(hn::IfThenElse(eastern, east_.high, west_.high));
        // Both terms point away from the middle; the first vanishes for a half turn, the second for none.
        const Vectors out = polar(left_of(high - low) - low - high).heading;
        return {hn::IfThenElse(eastern, out.x, hn::Neg(out.x)), out.y};
    }

private:
    static constexpr float kHalfTurn = 2.001F;  ///< with room for the approximate reciprocal

    struct Range {
        Floats low;
        Floats high;

        HWY_INLINE void add(Floats value, Mask counts) {
            low = hn::IfThenElse(counts, hn::Min(low, value), low);
            high = hn::IfThenElse(counts, hn::Max(high, value), high);
        }
        HWY_INLINE Floats span() const { return high - low; }
    };

    static HWY_INLINE Vectors direction_at(Floats quarters) {
        const Floats x = all(1.0F) - hn::Abs(quarters);
        return polar({x, hn::CopySign(all(1.0F) - hn::Abs(x), quarters)}).heading;
    }

    Range east_;  ///< measured from due east
    Range west_;  ///< the mirror image, measured from due west
};

/// The offset with the largest or the smallest square.
struct Extreme {
    Floats squared;
    Vectors offset;

    HWY_INLINE void take(Mask better, Vectors other, Floats other_squared) {
        squared = hn::IfThenElse(better, other_squared, squared);
        offset = select(better, other, offset);
    }
};

struct View {
    Floats neighbours;
    Extreme furthest;
};

/// What the two rules share.
class Reaction {
public:
    Reaction(const Motion& motion, const BoidParams& params, std::span<const Spot> hull)
        : motion_(motion),
          params_(params),
          hull_(hull),
          per_metre_(static_cast<float>(1 / motion.population.frame.unit)),
          dt_(static_cast<float>(motion.tick.dt)),
          turn_(direction(static_cast<float>(radians(std::min(params.turn_rate * dt_, 90.0F))))),
          shrinking_(ticks(kImpatience.most / params.patience)),
          growing_(ticks(kImpatience.most / params.patience / kRecoverySlowness)) {}

    HWY_INLINE Move nearest(const Batch& batch) const {
        const Vectors old = polar(batch.velocity).heading;
        const Floats reaction = batch.trait(kReactionTrait) * all(params_.reaction_distance);
        const Floats reach = reaction * all(per_metre_);
        Extreme boid{reach * reach, no_vectors()};
        const View view = look(batch, [&](Others /*others*/, Vectors offset, Floats squared) HWY_ATTR {
            boid.take(hn::And(squared > zero(), squared < boid.squared), offset, squared);
        });
        Floats least_gap = reaction - all(params_.radius);
        Vectors wall = no_vectors();
        batch.for_each_contact([&](Vectors toward, Floats gap) HWY_ATTR {
            wall = select(gap < least_gap, toward, wall);
            least_gap = hn::Min(least_gap, gap);
        });
        const Vectors to_boid = polar(boid.offset, no_vectors()).heading;
        const Mask threatened = dot(wall, wall) + dot(to_boid, to_boid) > zero();
        const Vectors wanted = select(threatened, no_vectors() - wall - to_boid, lure(batch, view));
        const Vectors heading = turned_toward(old, wanted);
        return {heading, batch.short_of_contacts(heading, full_step(batch)), batch.timers, view.neighbours};
    }

    HWY_INLINE Move cautious(const Batch& batch) const {
        const Polar old = polar(batch.velocity);
        const Floats calm =
            all(1.0F) - to_floats(field_of(batch.timers, kImpatience)) * all(1.0F / kImpatience.most);
        const Floats reaction = batch.trait(kReactionTrait) * all(params_.reaction_distance);
        const auto heeded_gap = [&](float body) HWY_ATTR {
            return hn::Max((reaction - all(body)) * calm, all(kLeastReactionGap * params_.radius));
        };
        const Floats reach = (heeded_gap(2 * params_.radius) + all(2 * params_.radius)) * all(per_metre_);
        const Floats reach_squared = reach * reach;

        Sector sector;
        Floats leftmost = all(-1.0F);  // of the obstacles ahead: at 0 or more, one asks for a right turn
        Floats rightmost = zero();     // below 0, one asks for a left turn
        const auto heed = [&](Vectors offset, Mask counts) HWY_ATTR {
            sector.add(offset, counts);
            const Mask ahead = hn::And(counts, dot(old.heading, offset) >= zero());
            const Floats side = cross(old.heading, offset);
            leftmost = hn::IfThenElse(ahead, hn::Max(leftmost, side), leftmost);
            rightmost = hn::IfThenElse(ahead, hn::Min(rightmost, side), rightmost);
        };
        const Floats within_a_step =
            full_step(batch) * all(2.0F) + all(2 * params_.radius + motion_.population.frame.skin());
        Shortlist close(batch, motion_.population.now, hn::Max(reach, within_a_step * all(per_metre_)));
        const View view = look(batch, [&](Others others, Vectors /*offset*/, Floats squared)
                                          HWY_ATTR { close.offer(others, squared); });
        close.for_each([&](Others /*others*/, Vectors offset) HWY_ATTR {
            const Floats squared = dot(offset, offset);
            heed(offset, hn::And(squared > zero(), squared < reach_squared));
        });
        const Floats wall_gap = heeded_gap(params_.radius);
        batch.for_each_contact([&](Vectors toward, Floats gap) HWY_ATTR { heed(toward, gap < wall_gap); });

        const Mask free = sector.is_empty();
        const Mask stopped = hn::AndNot(free, old.length < all(2 * kAtRest));
        const Mask go_right = leftmost >= zero();
        const Mask go_left = rightmost < zero();
        const Mask waits = hn::Or(hn::AndNot(sector.has_way_out(), stopped),
                                  hn::AndNot(stopped, hn::And(go_left, go_right)));
        Vectors heading = select(free, turned_toward(old.heading, lure(batch, view)), old.heading);
        heading = select(hn::Xor(go_left, go_right), turned(old.heading, go_left), heading);
        heading = select(waits, old.heading, select(stopped, sector.way_out(), heading));

        const Floats step = hn::IfThenZeroElse(waits, safe_step(batch, close, heading));
        const Ints change =
            hn::IfThenElse(hn::RebindMask(kInts, step > zero()), all(-growing_), all(shrinking_));
        return {heading, step, added_to_field(batch.timers, kImpatience, change), view.neighbours};
    }

private:
    int32_t ticks(double per_second) const {
        return ticks_between(motion_.tick.time, motion_.tick.end_time(), per_second);
    }

    /// Also calls `visit(others, offset, squared)` for everyone in range.
    template <class Visit>
    HWY_INLINE View look(const Batch& batch, const Visit& visit) const {
        const float sight = params_.sight * per_metre_;
        const Floats sight_squared = all(sight * sight);
        // As members of one struct, these would be written to memory for each neighbour.
        Floats seen = all(-1.0F);
        Floats furthest = zero();
        Vectors to_furthest = no_vectors();
        batch.for_each_other(motion_.population.now, [&](Others others, Vectors offset) HWY_ATTR {
            const Floats squared = dot(offset, offset);
            const Mask in_sight = squared < sight_squared;
            seen = Where(in_sight).count(seen);
            const Floats if_seen = hn::IfThenElseZero(in_sight, squared);
            to_furthest = select(furthest < if_seen, offset, to_furthest);
            furthest = hn::Max(furthest, if_seen);
            visit(others, offset, squared);
        });
        View view{seen, {furthest, {to_furthest.x, to_furthest.y}}};
        for (const Spot corner : hull_) {
            const Vectors offset{to_floats(all(corner.x) - batch.x), to_floats(all(corner.y) - batch.y)};
            view.furthest.take(dot(offset, offset) > view.furthest.squared, offset, dot(offset, offset));
        }
        return view;
    }

    static HWY_INLINE Vectors lure(const Batch& batch, const View& view) {
        return select(batch.alarmed(), no_vectors(), view.furthest.offset);
    }

    HWY_INLINE Vectors turned(Vectors heading, Mask left) const {
        return mul_add(left_of(heading), hn::IfThenElse(left, all(turn_.y), all(-turn_.y)),
                       heading * all(turn_.x));
    }

    /// By no more than one step's turn. With no direction to turn to, it goes straight on.
    HWY_INLINE Vectors turned_toward(Vectors heading, Vectors wanted) const {
        const Vectors aim = polar(wanted, heading).heading;
        return select(dot(heading, aim) >= all(turn_.x), aim, turned(heading, cross(heading, aim) > zero()));
    }

    HWY_INLINE Floats full_step(const Batch& batch) const {
        const Floats step = batch.trait(kSpeedTrait) * all(params_.walk_speed * dt_);
        return hn::Min(hn::IfThenElse(batch.alarmed(), step * all(kScatterHaste), step),
                       all(motion_.around.outlook.longest_step));
    }

    HWY_INLINE Floats safe_step(const Batch& batch, const Shortlist& close, Vectors heading) const {
        HalfGap half_gap(motion_, heading);
        close.for_each([&](Others /*others*/, Vectors offset) HWY_ATTR { half_gap.meet(offset); });
        const Floats full = full_step(batch);
        const Floats step = batch.short_of_contacts(heading, hn::Min(full, half_gap.longest_step()));
        return hn::IfThenZeroElse(step < full * all(kLeastStep), step);
    }

    const Motion& motion_;
    const BoidParams& params_;
    std::span<const Spot> hull_;
    float per_metre_;
    float dt_;
    Vec2 turn_;  ///< the cosine and sine of one step's turn
    int32_t shrinking_;
    int32_t growing_;
};

HWY_FLATTEN Moved react_chunk(const Motion& motion, const BoidParams& params, std::span<const Spot> hull,
                              Chunk chunk) {
    const Reaction reaction(motion, params, hull);
    const bool cautious = params.rule == BoidRule::Cautious;
    return move_batches(motion, chunk, [&](const Batch& batch) HWY_ATTR {
        return cautious ? reaction.cautious(batch) : reaction.nearest(batch);
    });
}

bool find_way_out(std::span<const Vec2> obstacles, Vec2& way) {
    Sector sector;
    for (const Vec2 obstacle : obstacles)
        sector.add({all(obstacle.x), all(obstacle.y)}, hn::FirstN(kFloats, kLanes));
    const Vectors out = sector.way_out();
    way = {hn::GetLane(out.x), hn::GetLane(out.y)};
    return hn::AllTrue(kFloats, hn::AndNot(sector.is_empty(), sector.has_way_out()));
}

}  // namespace
}  // namespace throng::crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace throng::crowd {

HWY_EXPORT(react_chunk);
HWY_EXPORT(find_way_out);

Moved move_reacting(const Motion& motion, const BoidParams& params, std::span<const Spot> hull, Chunk chunk) {
    return HWY_DYNAMIC_DISPATCH(react_chunk)(motion, params, hull, chunk);
}

std::optional<float> way_out(std::span<const Vec2> obstacles) {
    Vec2 way{};
    if (!HWY_DYNAMIC_DISPATCH(find_way_out)(obstacles, way)) return std::nullopt;
    return heading_of(way);
}

}  // namespace throng::crowd
#endif
