#include "world/road_builder/banned_routes.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "world/road_builder/routes.hpp"

namespace throng {
namespace {

/// Links, each by the end at which it is entered.
using Trail = std::vector<LinkEnd>;

/// Follows the ways of one restriction through the links.
class WayFollower {
public:
    WayFollower(const Draft& draft, const TurnRestriction& restriction)
        : draft_(draft), ways_(restriction.ways) {
        ways_.push_back(restriction.to);
    }

    /// The links from `start`, which holds the end of the first way, to the start of the last. Empty if the
    /// ways do not run so.
    Trail from(LinkEnd start) const {
        const std::vector<int64_t> own = ways_along(start);
        const auto first = std::ranges::find(own, ways_.front());
        const auto begun = place_after(0, {first, own.end()});
        if (!begun) return {};
        std::vector<Hop> hops{{start, *begun, 0}};
        std::set<std::tuple<uint32_t, uint32_t, size_t>> seen;
        for (size_t i = 0; i < hops.size(); ++i) {
            const Hop hop = hops[i];
            if (hop.place + 1 == ways_.size()) return trail_to(hops, i);
            const Site& site = draft_.sites[draft_.site_at(hop.link.far())];
            for (const LinkEnd next : site.ends) {
                if (next == hop.link.far() || draft_.leaving(next).lanes.empty()) continue;
                const auto place = site.is_cut ? hop.place : place_after(hop.place, ways_along(next));
                if (place.value_or(0) > 0 && seen.emplace(next.link, next.end, *place).second)
                    hops.push_back({next, *place, i});
            }
        }
        return {};
    }

private:
    struct Hop {
        LinkEnd link;
        size_t place = 0;  ///< in `ways_`, at the link's far end
        size_t before = 0;
    };

    std::vector<int64_t> ways_along(LinkEnd start) const {
        std::vector<int64_t> ways = draft_.links[start.link].ways;
        if (start.end == 1) std::ranges::reverse(ways);
        return ways;
    }

    /// Nothing if `driven` leaves the restriction's ways.
    std::optional<size_t> place_after(size_t place, std::span<const int64_t> driven) const {
        for (const int64_t way : driven) {
            if (place + 1 == ways_.size()) break;
            if (way != ways_[place]) ++place;
            if (way != ways_[place]) return std::nullopt;
        }
        return place;
    }

    static Trail trail_to(std::span<const Hop> hops, size_t last) {
        Trail trail{hops[last].link};
        while (last > 0) trail.push_back(hops[last = hops[last].before].link);
        std::ranges::reverse(trail);
        return trail;
    }

    const Draft& draft_;
    std::vector<int64_t> ways_;
};

class BanFinder {
public:
    explicit BanFinder(const Draft& draft) : draft_(draft) {}

    void add(const Trail& trail, const TurnRestriction& restriction) {
        const ClassMask classes = kAllClasses & ~restriction.exempt;
        const std::vector<Trail> runs = runs_over(trail);
        // Who comes to a junction need not take the first way if that lies inside it.
        const size_t free = draft_.links[trail.front().link].inner ? 2 : 1;
        for (const Trail& run : runs) {
            if (!restriction.only) {
                ban(run, classes);
            } else if (const ClassMask able = classes_over(run) & classes; able != 0) {
                ban_ways_off(run, free, runs, able);
            }
        }
    }

    std::vector<DraftBan> take() { return std::move(bans_); }

private:
    /// The runs of roads that drive the trail. If it starts or ends inside a junction, there is one for each
    /// road that leads there or on from there.
    std::vector<Trail> runs_over(const Trail& trail) const {
        const auto is_road = [&](LinkEnd link) { return !draft_.links[link.link].inner; };
        const auto first = std::ranges::find_if(trail, is_road);
        if (first == trail.end()) return {};
        const auto last = std::ranges::find_if(trail.rbegin(), trail.rend(), is_road).base();
        std::vector<Trail> runs;
        for (Trail head : roads_before({trail.begin(), first}, *first)) {
            std::copy_if(first, last, std::back_inserter(head), is_road);
            for (const Trail& tail : roads_after(head.back(), {last, trail.end()})) {
                Trail& run = runs.emplace_back(head);
                run.insert(run.end(), tail.begin(), tail.end());
            }
        }
        return runs;
    }

    std::vector<JunctionRoute> routes_after(LinkEnd road) const {
        std::vector<int64_t> met;
        return routes_from(draft_, road.far(), &met);
    }

    std::vector<Trail> roads_before(std::span<const LinkEnd> inner, LinkEnd road) const {
        if (inner.empty()) return {Trail{}};
        std::vector<Trail> heads;
        for (const LinkEnd arm : draft_.sites[draft_.junction_at(road)].arms) {
            for (const JunctionRoute& route : routes_after(arm.far())) {
                if (route.to == road && !std::ranges::search(route.inner, inner).empty())
                    heads.push_back({arm.far()});
            }
        }
        return heads;
    }

    std::vector<Trail> roads_after(LinkEnd road, std::span<const LinkEnd> inner) const {
        if (inner.empty()) return {Trail{}};
        std::vector<Trail> tails;
        for (const JunctionRoute& route : routes_after(road)) {
            if (!std::ranges::search(route.inner, inner).empty()) tails.push_back({route.to});
        }
        return tails;
    }

    /// The classes that the movements let from each road into the next.
    ClassMask classes_over(const Trail& run) const {
        ClassMask classes = kAllClasses;
        for (size_t i = 1; i < run.size(); ++i) {
            ClassMask turning = 0;
            for (const DraftMovement& movement : draft_.sites[draft_.junction_at(run[i])].movements) {
                if (movement.from == run[i - 1].far() && movement.to == run[i]) turning |= movement.allowed;
            }
            classes &= turning;
        }
        return classes;
    }

    void ban(const Trail& run, ClassMask classes) {
        classes &= classes_over(run);
        if (run.size() > 1 && classes != 0) bans_.push_back({run, classes});
    }

    /// Bans each turn off `run`, after its first `free` roads, that does not keep to one of `allowed`.
    void ban_ways_off(const Trail& run, size_t free, std::span<const Trail> allowed, ClassMask classes) {
        for (size_t count = free; count < run.size(); ++count) {
            Trail stray(run.begin(), run.begin() + static_cast<std::ptrdiff_t>(count) + 1);
            const auto keeps_to = [&](const Trail& other) {
                return std::ranges::equal(std::span(other).first(stray.size()), stray);
            };
            for (const LinkEnd arm : draft_.sites[draft_.junction_at(run[count])].arms) {
                stray.back() = arm;
                if (std::ranges::none_of(allowed, keeps_to)) ban(stray, classes);
            }
        }
    }

    const Draft& draft_;
    std::vector<DraftBan> bans_;
};

/// For the first way of each restriction by ways, the links that hold it, in each direction that they are
/// driven.
std::unordered_map<int64_t, Trail> starts_of(const Draft& draft,
                                             std::span<const TurnRestriction> restrictions) {
    std::unordered_map<int64_t, Trail> starts;
    for (const TurnRestriction& restriction : restrictions) {
        if (restriction.ways.size() > 1) starts.try_emplace(restriction.ways.front());
    }
    for (uint32_t link = 0; link < draft.links.size() && !starts.empty(); ++link) {
        for (const int64_t way : draft.links[link].ways) {
            const auto found = starts.find(way);
            if (found == starts.end() || !draft.links[link].alive) continue;
            for (const LinkEnd start : {LinkEnd{link, 0}, LinkEnd{link, 1}}) {
                if (!draft.leaving(start).lanes.empty()) found->second.push_back(start);
            }
        }
    }
    return starts;
}

}  // namespace

std::vector<DraftBan> find_banned_routes(const Draft& draft, std::span<const TurnRestriction> restrictions,
                                         std::unordered_set<int64_t>& met) {
    const auto starts = starts_of(draft, restrictions);
    BanFinder finder(draft);
    for (const TurnRestriction& restriction : restrictions) {
        if (restriction.ways.size() < 2) continue;
        const WayFollower follower(draft, restriction);
        for (const LinkEnd start : starts.at(restriction.ways.front())) {
            const Trail trail = follower.from(start);
            if (trail.empty()) continue;
            met.insert(restriction.id);
            finder.add(trail, restriction);
        }
    }
    return finder.take();
}

}  // namespace throng
