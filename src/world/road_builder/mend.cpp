// The remedies for each kind of clash. Each street and junction counts how often it has been mended, and
// the remedies grow more drastic with that count until the last of them, leaving something out, ends the
// matter.
#include <algorithm>
#include <map>
#include <set>

#include "core/geometry.hpp"
#include "world/road_builder/audit.hpp"

namespace throng {
namespace {

/// What may be done once pushing streets apart and setting their ends back has not helped.
enum class Remedy : uint8_t {
    NarrowLanes,
    BridgeShallowCrossing,
    DropLane,
    LeaveOutStreet,
    BanTurn,
    BanWayAhead,
    LeaveOutArm
};

/// Each with the number of mends, of the street or of the junction, from which it applies.
constexpr std::array<std::pair<Remedy, int>, 7> kRemedies{{
    // of a street
    {Remedy::NarrowLanes, 3},
    {Remedy::BridgeShallowCrossing, 3},
    {Remedy::DropLane, 5},
    {Remedy::LeaveOutStreet, 9},
    // of a junction
    {Remedy::BanTurn, 5},
    {Remedy::BanWayAhead, 9},
    {Remedy::LeaveOutArm, 12},
}};

bool is_due(Remedy remedy, int mends) {
    return mends >= std::ranges::find(kRemedies, remedy, &std::pair<Remedy, int>::first)->second;
}

// In metres.
constexpr float kNarrowLane = 2.9F;
constexpr float kSetbackStep = 2;
constexpr float kNearMouth = 7;
constexpr double kVerge = 0.3;  ///< left between streets that are pushed apart
constexpr double kLargestMerge = 150;

/// A wish that a street lie further to its left (or right, below 0) at some point.
struct Shove {
    Point at{};
    double left = 0;
};

double shift_at(Point p, std::span<const Shove> shoves) {
    double left = 0;
    double right = 0;
    for (const Shove& shove : shoves) {
        const double near =
            std::max(1 - std::pow(glm::distance(p, shove.at) / (16 + 8 * std::abs(shove.left)), 2), 0.0);
        left = std::max(left, shove.left * near * near);
        right = std::min(right, shove.left * near * near);
    }
    return left + right;
}

void apply_shoves(DraftLink& link, std::span<const Shove> shoves) {
    constexpr double kSpacing = 9;
    std::vector<Point> points;
    const auto add = [&](Point p, bool always) {
        const double shift = shift_at(p, shoves);
        if (shift != 0) p = beside({p, link.centre.pose_at(link.centre.nearest(p)).heading}, shift).at;
        if (always || shift != 0) points.push_back(p);
    };
    for (size_t i = 0; i + 1 < link.points.size(); ++i) {
        const auto pieces = static_cast<int>(glm::distance(link.points[i], link.points[i + 1]) / kSpacing);
        add(link.points[i], true);
        for (int j = 1; j < pieces; ++j)
            add(glm::mix(link.points[i], link.points[i + 1], static_cast<double>(j) / pieces), false);
    }
    add(link.points.back(), true);
    link.points = std::move(points);
}

bool lines_cross_near(const OwnedPath& a, const OwnedPath& b, Point place, double reach) {
    const auto chords_near = [&](const OwnedPath& line) {
        std::vector<std::array<Point, 2>> chords;
        for (size_t i = 1; i < line.table.size(); ++i) {
            const std::array chord{line.origin + Point(line.table[i - 1].at),
                                   line.origin + Point(line.table[i].at)};
            if (distance_to_segment(place, chord[0], chord[1]) < reach) chords.push_back(chord);
        }
        return chords;
    };
    const auto others = chords_near(b);
    return std::ranges::any_of(chords_near(a), [&](const auto& p) {
        return std::ranges::any_of(others, [&](const auto& q) {
            const auto share = segment_crossing(p[0], p[1], q[0], q[1]);
            return share && glm::distance(glm::mix(p[0], p[1], *share), place) < reach;
        });
    });
}

class Mender {
public:
    Mender(Draft& draft, ImportReport& report) : draft_(draft), report_(report) {}

    void take(const Clash& clash) {
        const auto [first, second] = clash.parts;
        if (!is_current(first) || !is_current(second)) return;
        if (!first.is_movement) {
            if (!pairs_.insert({first.owner, second.owner}).second) return;
            first.owner == second.owner ? mend_bend(first.owner, clash.at)
                                        : mend_links(first.owner, second.owner, clash.at[0]);
        } else if (!drop_loop(first) && !(second.is_movement && drop_loop(second)) && !lift(first, second) &&
                   !lift(second, first)) {
            second.is_movement ? mend_movements(clash) : mend_movement_and_lane(clash);
        }
    }

    void finish() {
        for (const auto& [link, shoves] : shoves_) {
            if (!draft_.links[link].has_lanes()) continue;
            apply_shoves(draft_.links[link], shoves);
            note(link, "ways shifted sideways to clear another");
        }
        for (const auto& [link, end] : set_back_) draft_.links[link].extra[end] += kSetbackStep;
        for (const uint32_t link : links_) {
            ++draft_.links[link].mends;
            draft_.touch_link(link);
        }
        for (const uint32_t junction : junctions_) {
            ++draft_.sites[junction].mends;
            draft_.sites[junction].regrouped = true;
        }
    }

private:
    /// Earlier remedies of this round may have taken a part away.
    bool is_current(Part part) const {
        if (!part.is_movement) return draft_.links[part.owner].has_lanes() && !renewed_.contains(part.owner);
        const Site& junction = draft_.sites[part.owner];
        return junction.head == part.owner && !junction.regrouped;
    }

    const DraftMovement& movement_of(Part part) const {
        return draft_.sites[part.owner].movements[part.index];
    }

    void note(uint32_t link, std::string_view what) {
        report_.add(Outcome::Repaired, what, draft_.links[link].ways.front());
    }

    void leave_out(uint32_t link) {
        report_.add(Outcome::LeftOut, "ways with no room beside another road",
                    draft_.links[link].ways.front());
        draft_.remove_link(link);
    }

    void set_back(LinkEnd arm) {
        set_back_.insert({arm.link, arm.end});
        junctions_.insert(draft_.junction_at(arm));
    }

    std::optional<LinkEnd> mouth_near(uint32_t link, Point p, float reach) const {
        const DraftLink& own = draft_.links[link];
        const float along = own.centre.nearest(p);
        const std::array past{along - own.setback[0], own.centre.length() - along - own.setback[1]};
        const uint32_t end = past[0] < past[1] ? 0 : 1;
        return past[end] < reach ? std::optional(LinkEnd{link, end}) : std::nullopt;
    }

    bool drop_loop(Part part) {
        Site& junction = draft_.sites[part.owner];
        if (!draft_.has_loop(junction)) return false;
        junction.can_loop = false;
        junction.regrouped = true;
        report_.add(Outcome::Repaired, "dead-end nodes with no room to turn, where vehicles leave the map",
                    junction.node.id);
        return true;
    }

    /// A junction at the end of a bridge or a tunnel may reach over or under a road that it does not meet.
    bool lift(Part part, Part other) {
        if (!part.is_movement || part == other) return false;
        Site& junction = draft_.sites[part.owner];
        const auto layer_of = [&](LinkEnd arm) { return draft_.links[arm.link].street.layer; };
        const bool meets = std::ranges::any_of(junction.arms, [&](LinkEnd arm) {
            return other.owner == (other.is_movement ? draft_.junction_at(arm.far()) : arm.link);
        });
        const DraftMovement& movement = movement_of(part);
        if (meets || junction.lifted || junction.layer != 0 ||
            (layer_of(movement.from) == 0 && layer_of(movement.to) == 0))
            return false;
        junction.lifted = junction.regrouped = true;
        return true;
    }

    /// A bend too tight for the street's own lanes becomes a junction, in which vehicles take turns.
    void mend_bend(uint32_t link, std::array<Point, 2> at) {
        if (is_due(Remedy::LeaveOutStreet, draft_.links[link].mends++)) {
            leave_out(link);
            return;
        }
        const auto mouth = mouth_near(link, at[0], kNearMouth);
        if (mouth && mouth == mouth_near(link, at[1], kNearMouth)) {
            set_back(*mouth);
            return;
        }
        // If the street meets itself further on, cut it half way round.
        const OwnedPath& centre = draft_.links[link].centre;
        const Point middle = centre.pose_at((centre.nearest(at[0]) + centre.nearest(at[1])) / 2).at;
        note(link, "ways with a bend so tight that vehicles take turns in it");
        draft_.split_link(link, {.at = middle});
    }

    void raise(uint32_t link, int8_t above) {
        DraftLink& own = draft_.links[link];
        if (is_due(Remedy::LeaveOutStreet, own.mends)) {
            leave_out(link);
            return;
        }
        own.street.layer = static_cast<int8_t>(above < 0 ? above - 1 : above + 1);
        note(link, "ways that cross another with no node or bridge, given a layer of their own");
        links_.insert(link);
        renewed_.insert(link);
    }

    /// Narrows the street, or takes a lane from it, if pushing alone has not helped.
    void slim(uint32_t link) {
        if (!links_.insert(link).second) return;
        Street& street = draft_.links[link].street;
        if (is_due(Remedy::NarrowLanes, draft_.links[link].mends) && street.lane_width > kNarrowLane) {
            street.lane_width = kNarrowLane;
            note(link, "ways narrowed to clear another");
        }
        auto& lanes = std::ranges::max_element(street.directions, {}, [](const Carriageway& c) {
                          return c.lanes.size();
                      })->lanes;
        if (!is_due(Remedy::DropLane, draft_.links[link].mends) || lanes.size() < 2) return;
        const PlanLane last = lanes.back();
        lanes.pop_back();
        lanes.back().arrows |= last.arrows;
        lanes.back().allowed |= last.allowed;
        note(link, "ways that lost a lane to clear another");
    }

    /// Asks `link` to move by `share` of what parts it from `other`, wherever their lanes lie side by side.
    void shove_from(uint32_t link, uint32_t other, double share) {
        const DraftLink& own = draft_.links[link];
        const DraftLink& fixed = draft_.links[other];
        const double wanted = own.street.half_width() + fixed.street.half_width() + kVerge;
        const float run = own.centre.length() - own.setback[0] - own.setback[1];
        const int steps = static_cast<int>(run / 3) + 1;
        for (int i = 0; i <= steps; ++i) {
            const Pose pose =
                own.centre.pose_at(own.setback[0] + run * static_cast<float>(i) / static_cast<float>(steps));
            if (!fixed.box.grown(wanted).contains(pose.at)) continue;
            const float along = fixed.centre.nearest(pose.at);
            if (along < fixed.setback[0] - 3 || along > fixed.centre.length() - fixed.setback[1] + 3)
                continue;
            const Point away = pose.at - fixed.centre.pose_at(along).at;
            const double depth = wanted - glm::length(away);
            if (depth > 0)
                shoves_[link].push_back(
                    {pose.at, std::copysign(depth * share, cross(direction(pose.heading), away))});
        }
    }

    void mend_links(uint32_t a, uint32_t b, Point at) {
        const uint32_t lesser = lesser_link(draft_, a, b);
        const uint32_t greater = a + b - lesser;
        const auto mouth_a = mouth_near(a, at, kNearMouth);
        const auto mouth_b = mouth_near(b, at, kNearMouth);
        const OwnedPath& line_a = draft_.links[a].centre;
        const OwnedPath& line_b = draft_.links[b].centre;
        const double sine =
            std::sin(line_a.pose_at(line_a.nearest(at)).heading - line_b.pose_at(line_b.nearest(at)).heading);
        const double width = draft_.links[a].street.half_width() + draft_.links[b].street.half_width();
        if (is_due(Remedy::LeaveOutStreet, draft_.links[lesser].mends)) {
            leave_out(lesser);
            return;
        }
        if (mouth_a && mouth_b && draft_.junction_at(*mouth_a) == draft_.junction_at(*mouth_b) &&
            (std::abs(sine) > 0.35 || glm::dot(direction(draft_.mouth(*mouth_a).heading),
                                               direction(draft_.mouth(*mouth_b).heading)) < 0)) {
            set_back(*mouth_a);
            set_back(*mouth_b);
            links_.insert(lesser);
        } else if (lines_cross_near(line_a, line_b, at, 1.5 * width) &&
                   (std::abs(sine) > 0.2 ||
                    is_due(Remedy::BridgeShallowCrossing, draft_.links[lesser].mends))) {
            raise(lesser, draft_.links[greater].street.layer);
        } else if (const auto mouth = lesser == a ? mouth_a : mouth_b; mouth && std::abs(sine) > 0.6) {
            set_back(*mouth);  // it ends head on at the other's side
            links_.insert(lesser);
        } else if (const auto other_mouth = lesser == a ? mouth_b : mouth_a;
                   other_mouth && std::abs(sine) > 0.6) {
            set_back(*other_mouth);
            links_.insert(lesser);
        } else {
            shove_from(lesser, greater, 0.65);
            shove_from(greater, lesser, 0.45);
            slim(lesser);
            slim(greater);
        }
    }

    /// Takes away a turn or, if it is the way ahead or that has not helped, a street.
    void give_up(Part part) {
        Site& junction = draft_.sites[part.owner];
        const DraftMovement& movement = movement_of(part);
        junctions_.insert(part.owner);
        if (is_due(Remedy::LeaveOutArm, junction.mends)) {
            leave_out(lesser_link(draft_, movement.from.link, movement.to.link));
            return;
        }
        junction.banned.push_back({movement.from, movement.to});
        draft_.links[movement.from.link].unaudited = true;
        report_.add(Outcome::LeftOut, "turns with no room, by the node of their junction", junction.node.id);
    }

    bool is_hopeless(Part part) const {
        return is_due(movement_of(part).turn == Turn::Straight ? Remedy::BanWayAhead : Remedy::BanTurn,
                      draft_.sites[part.owner].mends);
    }

    void mend_movements(const Clash& clash) {
        const auto [first, second] = clash.parts;
        if (first == second && !is_hopeless(first)) {
            set_back(movement_of(first).from);
            set_back(movement_of(first).to);
        } else if (first != second && draft_.extent(first.owner, second.owner) < kLargestMerge) {
            draft_.merge_junctions(first.owner, second.owner);
        } else {
            give_up(movement_of(first).turn == Turn::Straight ? second : first);
        }
    }

    void mend_movement_and_lane(const Clash& clash) {
        const auto [movement, lane] = clash.parts;
        const DraftLink& link = draft_.links[lane.owner];
        const auto mouth = mouth_near(lane.owner, clash.at[1], 2 * kNearMouth);
        if (mouth && draft_.junction_at(*mouth) == movement.owner) {
            is_hopeless(movement) ? give_up(movement) : set_back(*mouth);
            return;
        }
        const DraftMovement& own = movement_of(movement);
        if (is_due(Remedy::LeaveOutStreet, link.mends)) {
            leave_out(lesser_link(draft_, lane.owner, lesser_link(draft_, own.from.link, own.to.link)));
            return;
        }
        const Pose pose = link.centre.pose_at(link.centre.nearest(clash.at[1]));
        const double sine = std::sin(pose.heading - own.line.pose_at(own.line.nearest(pose.at)).heading);
        if (std::abs(sine) > 0.5 &&
            lines_cross_near(link.centre, own.line, clash.at[1], 2 * link.street.half_width())) {
            raise(lane.owner, link.street.layer);
            return;
        }
        const Point away =
            pose.at - own.line.pose_at(own.line.length() / 2).at + (pose.at - clash.at[0]) * 4.0;
        shoves_[lane.owner].push_back(
            {pose.at, std::copysign(2 * kVerge - clash.clearance, cross(direction(pose.heading), away))});
        slim(lane.owner);
    }

    Draft& draft_;
    ImportReport& report_;
    std::set<std::pair<uint32_t, uint32_t>> pairs_;
    std::map<uint32_t, std::vector<Shove>> shoves_;
    std::set<std::pair<uint32_t, uint32_t>> set_back_;
    std::set<uint32_t> links_;      ///< mended in this round
    std::set<uint32_t> renewed_;    ///< changed so much that their other clashes no longer count
    std::set<uint32_t> junctions_;  ///< mended in this round
};

}  // namespace

uint32_t lesser_link(const Draft& draft, uint32_t a, uint32_t b) {
    const auto rank = [&](uint32_t index) {
        const DraftLink& link = draft.links[index];
        const bool for_cars = std::ranges::any_of(link.street.directions, [](const Carriageway& carriageway) {
            return std::ranges::any_of(carriageway.lanes, [](const PlanLane& lane) {
                return (lane.allowed & mask_of(VehicleClass::Passenger)) != 0;
            });
        });
        return std::tuple(!for_cars, !link.street.roundabout, link.street.road_class, link.street.slip,
                          -link.centre.length(), index);
    };
    return rank(a) > rank(b) ? a : b;
}

void mend(Draft& draft, std::span<const Clash> clashes, ImportReport& report) {
    Mender mender(draft, report);
    for (const Clash& clash : clashes) mender.take(clash);
    mender.finish();
}

}  // namespace throng
