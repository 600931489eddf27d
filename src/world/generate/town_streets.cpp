#include <algorithm>

#include "world/generate/town_layout.hpp"

namespace throng {
namespace {

constexpr int kStreetPieces = 5;
constexpr int kRoundaboutNodes = 16;
constexpr double kRoundaboutRadius = 21;  // m

class TownStreets {
public:
    TownStreets(const TownLayout& layout, DrivingSide side)
        : layout_(layout), plan_{.side = side, .actuated_signals = true} {}

    StreetPlan run() {
        for_each_corner([&](glm::ivec2 corner) { add_corner(corner); });
        for_each_corner([&](glm::ivec2 corner) {
            for (const int axis : {0, 1}) add_street(corner, axis);
        });
        return std::move(plan_);
    }

private:
    template <class Visit>
    void for_each_corner(const Visit& visit) const {
        for (int y = 0; y <= layout_.cells().y; ++y) {
            for (int x = 0; x <= layout_.cells().x; ++x) visit(glm::ivec2(x, y));
        }
    }

    /// With any other crossing of unequal streets, the lesser gives way.
    Sign sign_at(glm::ivec2 corner) const {
        std::array<RoadClass, 2> classes{RoadClass::Service, RoadClass::Service};
        int arms = 0;
        for (const int axis : {0, 1}) {
            for (const glm::ivec2 from : {corner, corner - glm::ivec2(1 - axis, axis)}) {
                const auto street = layout_.street_from(from, axis);
                if (street) classes[axis] = street->road_class;
                arms += street ? 1 : 0;
            }
        }
        const auto [major, minor] = std::ranges::minmax(classes);
        if (arms < 3) return Sign::None;
        if (major == RoadClass::Primary)
            return arms == 4 || minor <= RoadClass::Tertiary ? Sign::Signal : Sign::Stop;
        if (minor <= RoadClass::Tertiary) return Sign::Signal;
        if (arms == 3) return Sign::None;
        return major == minor ? Sign::AllWayStop : Sign::Stop;
    }

    void add_corner(glm::ivec2 corner) {
        const Point at = layout_.corner(corner);
        first_nodes_.push_back(static_cast<uint32_t>(plan_.nodes.size()));
        if (!layout_.has_roundabout(corner)) {
            plan_.nodes.push_back({.at = layout_.to_world(layout_.rounded(at, 0)), .sign = sign_at(corner)});
            return;
        }
        std::vector<uint32_t> ring;
        for (int i = 0; i < kRoundaboutNodes; ++i) {
            const double heading = layout_.heading_at(at, direction(kTau * i / kRoundaboutNodes));
            ring.push_back(plan_.add_node(layout_.to_world(at) + direction(heading) * kRoundaboutRadius));
        }
        ring.push_back(ring.front());
        if (plan_.side == DrivingSide::Left) std::ranges::reverse(ring);
        Street street = Street::one_way(1, layout_.street_from(corner, 0)->directions[0].speed_limit * 0.6F);
        street.name = "The Circus";
        street.lane_width = 5.5F;
        street.road_class = RoadClass::Tertiary;
        street.roundabout = true;
        plan_.add_way(ring, street);
    }

    /// The node at which a street leaves the corner, `quarter` turns from east.
    uint32_t node_at(glm::ivec2 corner, int quarter) const {
        const uint32_t first = first_nodes_[corner.y * (layout_.cells().x + 1) + corner.x];
        return first + (layout_.has_roundabout(corner) ? quarter * kRoundaboutNodes / 4 : 0);
    }

    void add_street(glm::ivec2 from, int axis) {
        std::optional<Street> street = layout_.street_from(from, axis);
        if (!street) return;
        const glm::ivec2 to = from + glm::ivec2(1 - axis, axis);
        std::vector<uint32_t> nodes{node_at(from, axis)};
        const int first = layout_.has_roundabout(from) ? 2 : 1;
        const int last = kStreetPieces - (layout_.has_roundabout(to) ? 2 : 1);
        for (int i = first; i <= last; ++i) {
            const Point at =
                glm::mix(layout_.corner(from), layout_.corner(to), static_cast<double>(i) / kStreetPieces);
            nodes.push_back(plan_.add_node(layout_.to_world(layout_.rounded(at, 0))));
        }
        nodes.push_back(node_at(to, axis + 2));
        plan_.add_way(std::move(nodes), std::move(*street));
    }

    const TownLayout& layout_;
    StreetPlan plan_;
    std::vector<uint32_t> first_nodes_;  ///< by corner
};

}  // namespace

StreetPlan plan_town_streets(const TownLayout& layout, DrivingSide side) {
    return TownStreets(layout, side).run();
}

}  // namespace throng
