#include "world/road_builder/audit.hpp"

#include <algorithm>
#include <optional>

#include "core/box_grid.hpp"
#include "core/parallel.hpp"

namespace throng {
namespace {

/// m, by size: in a tighter bend a body could touch the one that follows it.
constexpr std::array kTightestBend{2.4F, 5.0F};
/// m kept between small bodies on different streets, so that their carriageways do not overlap.
constexpr float kStreetGap = 0.45F;
constexpr double kAuditCell = 60;
constexpr size_t kAuditChunk = 16;

/// Gathers the contacts of two parts into one clash.
class ClashFinder {
public:
    ClashFinder(Part first, Part second, float gap) : parts_{first, second}, gap_(gap) {}

    void add(const Contact& contact) {
        const float clearance = contact.clearance(kSmall, kSmall) - gap_;
        if (!clash_) clash_ = Clash{parts_, contact.at, clearance};
        if (clearance < clash_->clearance) {
            clash_->at = contact.at;
            clash_->clearance = clearance;
        }
        if (contact.clearance(kLarge, kSmall) < 0) clash_->large_hits_small[0] = true;
        if (contact.clearance(kSmall, kLarge) < 0) clash_->large_hits_small[1] = true;
    }
    void report(std::vector<Clash>& clashes) const {
        if (clash_) clashes.push_back(*clash_);
    }

private:
    std::array<Part, 2> parts_;
    float gap_;
    std::optional<Clash> clash_;
};

template <class Visit>
void for_each_lane(const Draft& draft, uint32_t link, const Visit& visit) {
    for (const uint32_t way : {0U, 1U}) {
        const std::vector<DraftLane>& lanes = draft.links[link].lanes[way];
        for (uint32_t i = 0; i < lanes.size(); ++i) visit(Part{link, way, i}, lanes[i]);
    }
}

float heading_range(const OwnedPath& line) {
    const auto [low, high] = std::ranges::minmax(line.table, {}, &PathVertex::heading);
    return high.heading - low.heading;
}

/// Finds a bend that is too tight, or a line that runs backwards: a lane offset from a tighter bend still, or
/// a movement to a lane that starts straight behind it.
void audit_bends(Part part, const OwnedPath& line, std::vector<Clash>& clashes) {
    constexpr float kRounding = 0.05F;  // m
    const std::span<const PathVertex> table = line.table;
    const float radius = least_radius_of(table);
    const auto backwards = std::ranges::adjacent_find(table, [](const PathVertex& a, const PathVertex& b) {
        const float slack = std::abs(b.heading - a.heading) > 0.02F ? 0 : kRounding;
        // Both ends count, since across a cusp the mean heading is square to the line.
        return std::min(glm::dot(b.at - a.at, direction(a.heading)),
                        glm::dot(b.at - a.at, direction(b.heading))) < -slack;
    });
    if (radius >= kTightestBend[kLarge] && backwards == table.end()) return;
    const size_t sharpest = std::ranges::max(std::views::iota(size_t{1}, table.size()), {}, [&](size_t i) {
        return std::abs(table[i].heading - table[i - 1].heading) /
               (table[i].distance - table[i - 1].distance + 0.5F);
    });
    const Point at = line.origin + Point(table[sharpest].at);
    clashes.push_back({{part, part},
                       {at, at},
                       backwards != table.end() ? -1 : radius - kTightestBend[kSmall],
                       {true, true}});
}

/// m: the lanes of a street that bends no more than this are clear of each other, for a body strays by an
/// eighth of its length squared over the radius.
float gentle_radius(const Street& street) {
    const float spare = std::max(street.lane_width - kLargeBody.width - 0.25F, 0.01F);
    return 1.1F * kLargeBody.length * kLargeBody.length / (8 * spare) + street.half_width();
}

void audit_own_lanes(const Draft& draft, uint32_t link, std::vector<Clash>& clashes) {
    const OwnedPath& centre = draft.links[link].centre;
    const bool doubles_back = heading_range(centre) > radians(150);
    if (!doubles_back && least_radius_of(centre.table) > gentle_radius(draft.links[link].street)) return;
    for_each_lane(draft, link, [&](Part part, const DraftLane& lane) {
        audit_bends(part, lane.line, clashes);
        for_each_lane(draft, link, [&](Part other_part, const DraftLane& other) {
            ClashFinder finder(part, other_part, 0);
            const auto add = [&](const Contact& contact) { finder.add(contact); };
            if (&lane == &other && doubles_back) {
                // The two ends of a closed loop follow each other through its junction.
                for_each_self_contact(lane.band, [&](const Contact& contact) {
                    if (std::abs(contact.distance[0] - contact.distance[1]) <
                        lane.line.length() - kLargeBody.length)
                        add(contact);
                });
            }
            if (std::pair(part.way, part.index) < std::pair(other_part.way, other_part.index))
                for_each_contact(lane.band, other.band, add);
            finder.report(clashes);
        });
    });
}

/// Whether a junction joins the end of one lane to the start of the other, close by the contact.
bool one_follows_other(const Draft& draft, std::array<Part, 2> parts, const Contact& contact) {
    return std::ranges::any_of(std::array{0, 1}, [&](int i) {
        const Part first = parts[i];
        const Part next = parts[1 - i];
        const float left =
            draft.links[first.owner].lanes[first.way][first.index].line.length() - contact.distance[i];
        if (left + contact.distance[1 - i] > kLargeBody.width + kStreetGap) return false;
        const LinkEnd end{first.owner, 1 - first.way};
        return std::ranges::any_of(
            draft.sites[draft.junction_at(end)].movements, [&](const DraftMovement& movement) {
                return movement.from == end && movement.from_lane == first.index &&
                       movement.to == LinkEnd{next.owner, next.way} && movement.to_lane == next.index;
            });
    });
}

void audit_links(const Draft& draft, uint32_t link, uint32_t other_link, std::vector<Clash>& clashes) {
    if (draft.links[link].street.layer != draft.links[other_link].street.layer) return;
    for_each_lane(draft, link, [&](Part part, const DraftLane& lane) {
        for_each_lane(draft, other_link, [&](Part other_part, const DraftLane& other) {
            ClashFinder finder(part, other_part, kStreetGap);
            for_each_contact(lane.band, other.band, [&](const Contact& contact) {
                if (!one_follows_other(draft, {part, other_part}, contact)) finder.add(contact);
            });
            finder.report(clashes);
        });
    });
}

/// A movement with what the audit needs to know of it.
struct Swept {
    Part part;
    const DraftMovement* movement;
    Band band;
    std::array<int8_t, 3>
        layers;  ///< of a body that is partly on the lane before, wholly inside, partly after

    bool can_be_on(int8_t layer, float distance) const {
        const float length = movement->line.length();
        if (distance < std::min(length - kLargeBody.length, 0.0F)) return layer == layers[0];
        if (distance > std::max(length, kLargeBody.length)) return layer == layers[2];
        return std::ranges::count(layers, layer) > 0;
    }
};

std::vector<Swept> sweep_junction(const Draft& draft, uint32_t index) {
    const Site& junction = draft.sites[index];
    std::vector<Swept> swept;
    swept.reserve(junction.movements.size());
    for (const DraftMovement& movement : junction.movements) {
        const auto layer_by = [&](LinkEnd arm) {
            return outer_layer(junction.layer, draft.links[arm.link].street.layer);
        };
        // A body then lies on a lane with a layer that is not the lane's, so the lane's band cannot speak for
        // it.
        const bool changes_layer = draft.links[movement.from.link].street.layer != junction.layer ||
                                   draft.links[movement.to.link].street.layer != junction.layer;
        swept.push_back({{index, 0, static_cast<uint32_t>(swept.size()), true},
                         &movement,
                         sweep_movement(draft.from_lane(movement).line.track(), movement.line.track(),
                                        draft.to_lane(movement).line.track(), changes_layer),
                         {layer_by(movement.from), junction.layer, layer_by(movement.to)}});
    }
    return swept;
}

void audit_against_link(const Draft& draft, std::span<const Swept> swept, uint32_t link,
                        std::vector<Clash>& clashes) {
    const uint32_t junction = swept.front().part.owner;
    const int8_t layer = draft.links[link].street.layer;
    for_each_lane(draft, link, [&](Part part, const DraftLane& lane) {
        // At its own junction a lane is level with the movements, whatever its layer.
        const bool starts_here = draft.junction_at({link, part.way}) == junction;
        const bool ends_here = draft.junction_at({link, 1 - part.way}) == junction;
        for (const Swept& one : swept) {
            if (&draft.from_lane(*one.movement) == &lane || &draft.to_lane(*one.movement) == &lane) continue;
            ClashFinder finder(one.part, part, 0);
            for_each_contact(one.band, lane.band, [&](const Contact& contact) {
                const bool level = (starts_here && contact.distance[1] < kStationStep) ||
                                   (ends_here && contact.distance[1] > lane.line.length() - kStationStep);
                if (level || one.can_be_on(layer, contact.distance[0])) finder.add(contact);
            });
            finder.report(clashes);
        }
    });
}

void audit_against_junction(const Draft& draft, std::span<const Swept> swept, uint32_t junction,
                            std::vector<Clash>& clashes) {
    for (const Swept& other : sweep_junction(draft, junction)) {
        for (const Swept& one : swept) {
            if (&draft.to_lane(*one.movement) == &draft.from_lane(*other.movement) ||
                &draft.from_lane(*one.movement) == &draft.to_lane(*other.movement)) {
                continue;
            }
            ClashFinder finder(one.part, other.part, 0);
            for_each_contact(one.band, other.band, [&](const Contact& contact) {
                const auto shared = [&](int8_t layer) {
                    return one.can_be_on(layer, contact.distance[0]) &&
                           other.can_be_on(layer, contact.distance[1]);
                };
                if (std::ranges::any_of(one.layers, shared)) finder.add(contact);
            });
            finder.report(clashes);
        }
    }
}

/// Finds the links or the sites near a place.
class OwnerGrid {
public:
    /// Of those that have changed or meet something that has, if `changed` is given.
    template <class Owner>
    OwnerGrid(const std::vector<Owner>& owners, const std::optional<BoxGrid>& changed)
        : owners_(indices_where(std::span(owners), [&](const Owner& owner) {
              bool wanted = !changed;
              if (changed) changed->for_each(owner.box, [&](uint32_t /*box*/) { wanted = true; });
              return wanted && !owner.box.empty();
          })) {
        std::vector<Box> boxes;
        boxes.reserve(owners_.size());
        for (const uint32_t owner : owners_) boxes.push_back(owners[owner].box);
        grid_ = BoxGrid(boxes, kAuditCell);
    }

    template <class Visit>
    void for_each(const Box& area, const Visit& visit) const {
        grid_.for_each(area, [&](uint32_t i) { visit(owners_[i]); });
    }

private:
    std::vector<uint32_t> owners_;
    BoxGrid grid_;
};

/// Nothing if so much has changed that all may as well be looked at.
std::optional<BoxGrid> changed_places(const Draft& draft, std::span<const uint32_t> links,
                                      std::span<const uint32_t> sites) {
    std::vector<Box> boxes;
    for (const uint32_t link : links) boxes.push_back(draft.links[link].box);
    for (const uint32_t site : sites) boxes.push_back(draft.sites[site].box);
    std::erase_if(boxes, [](const Box& box) { return box.empty(); });
    if (boxes.size() > draft.links.size() / 10) return std::nullopt;
    return BoxGrid(boxes, kAuditCell);
}

struct Neighbours {
    OwnerGrid links;
    OwnerGrid sites;
};

bool runs_through(const DraftLink& link, const Box& area) {
    return std::ranges::any_of(std::views::join(link.lanes),
                               [&](const DraftLane& lane) { return passes_through(lane.band, area); });
}

// A pair of which both have changed is looked at from one side only.
void audit_link(const Draft& draft, const Neighbours& near, uint32_t link, std::vector<Clash>& clashes) {
    const DraftLink& own = draft.links[link];
    audit_own_lanes(draft, link, clashes);
    near.links.for_each(own.box, [&](uint32_t other) {
        if (other > link || !draft.links[other].unaudited)
            audit_links(draft, std::min(link, other), std::max(link, other), clashes);
    });
    near.sites.for_each(own.box, [&](uint32_t site) {
        if (!draft.sites[site].unaudited && runs_through(own, draft.sites[site].box))
            audit_against_link(draft, sweep_junction(draft, site), link, clashes);
    });
}

void audit_junction(const Draft& draft, const Neighbours& near, uint32_t site, std::vector<Clash>& clashes) {
    const std::vector<Swept> swept = sweep_junction(draft, site);
    Box covered;
    for (const Swept& one : swept) {
        audit_bends(one.part, one.movement->line, clashes);
        covered.add(one.band.box);
    }
    near.links.for_each(covered, [&](uint32_t link) {
        if (runs_through(draft.links[link], covered)) audit_against_link(draft, swept, link, clashes);
    });
    near.sites.for_each(covered, [&](uint32_t other) {
        if (other > site || !draft.sites[other].unaudited)
            audit_against_junction(draft, swept, other, clashes);
    });
}

ClassMask& allowed_on(Draft& draft, Part part) {
    return part.is_movement ? draft.sites[part.owner].movements[part.index].allowed
                            : draft.links[part.owner].lanes[part.way][part.index].allowed;
}

/// Where only two large bodies would touch, the one of the two parts that loses them: turns before the way
/// ahead, movements before lanes, inner lanes before the kerb lane.
Part part_to_bar(const Draft& draft, const Clash& clash) {
    const auto [first, second] = clash.parts;
    if (second.is_movement) {
        return draft.sites[first.owner].movements[first.index].turn == Turn::Straight ? second : first;
    }
    if (first.is_movement) return first;
    if (first.index != second.index) return first.index > second.index ? first : second;
    return lesser_link(draft, first.owner, second.owner) == first.owner ? first : second;
}

}  // namespace

void Audit::forget(const Draft& draft, std::span<const uint32_t> links, std::span<const uint32_t> sites) {
    std::array stale{std::vector<bool>(draft.links.size()), std::vector<bool>(draft.sites.size())};
    for (const uint32_t link : links) stale[0][link] = true;
    for (const uint32_t site : sites) stale[1][site] = true;
    std::erase_if(clashes_, [&](const Clash& clash) {
        return std::ranges::any_of(
            clash.parts, [&](Part part) -> bool { return stale[part.is_movement ? 1 : 0][part.owner]; });
    });
}

std::vector<Clash> Audit::update(Draft& draft) {
    const auto is_unaudited = [](const auto& owner) { return owner.unaudited; };
    const std::vector<uint32_t> links = indices_where(std::span(draft.links), is_unaudited);
    const std::vector<uint32_t> sites = indices_where(std::span(draft.sites), is_unaudited);
    forget(draft, links, sites);
    const std::optional<BoxGrid> changed = changed_places(draft, links, sites);
    const Neighbours near{{draft.links, changed}, {draft.sites, changed}};
    const auto audit_all = [&](const auto& owners, std::span<const uint32_t> indices, const auto& audit_one) {
        std::vector<std::vector<Clash>> found(chunk_count(indices.size(), kAuditChunk));
        parallel_chunks(indices.size(), kAuditChunk, [&](Chunk chunk) {
            for (const uint32_t i : indices.subspan(chunk.begin, chunk.end - chunk.begin)) {
                if (!owners[i].box.empty()) audit_one(draft, near, i, found[chunk.index]);
            }
        });
        for (const std::vector<Clash>& clashes : found)
            clashes_.insert(clashes_.end(), clashes.begin(), clashes.end());
    };
    audit_all(draft.links, links, audit_link);
    audit_all(draft.sites, sites, audit_junction);
    for (const uint32_t link : links) draft.links[link].unaudited = false;
    for (const uint32_t site : sites) draft.sites[site].unaudited = false;

    std::vector<Clash> small;
    std::ranges::copy_if(clashes_, std::back_inserter(small),
                         [](const Clash& clash) { return clash.clearance < 0; });
    return small;
}

void Audit::bar_large_bodies(Draft& draft) const {
    for (const Clash& clash : clashes_) {
        for (const size_t i : {0, 1}) {
            if (clash.large_hits_small[i]) allowed_on(draft, clash.parts[i]) &= ~kLargeClasses;
        }
    }
    const auto takes_large = [&](Part part) { return (allowed_on(draft, part) & kLargeClasses) != 0; };
    for (const Clash& clash : clashes_) {
        if (std::ranges::all_of(clash.parts, takes_large))
            allowed_on(draft, part_to_bar(draft, clash)) &= ~kLargeClasses;
    }
}

}  // namespace throng
