#include "traffic/routing/region.hpp"

#include <algorithm>

namespace throng::driving {
namespace {

constexpr float kLeastHomeLength = 24;  // m
constexpr double kLeastCoreShare = 0.4;
/// m of lane: a smaller circuit with no way out is a trap.
constexpr double kLeastRoamingLength = 20'000;
constexpr double kHomesInCell = 16;
constexpr int kPlaceDraws = 24;

}  // namespace

Region::Region(const RoadNetwork& network, const RouteGraph& graph, ClassMask access)
    : core_(graph.core(network, access)) {
    double usable = 0;
    double inside = 0;
    for (uint32_t lane = 0; lane < network.lanes.size(); ++lane) {
        const float length =
            (network.lanes[lane].allowed & access) != 0 ? network.lanes[lane].path.length : 0;
        usable += length;
        inside += keeps(graph.node_of[lane]) ? length : 0;
    }
    const bool is_closed = inside >= usable * kLeastCoreShare;
    std::vector<uint8_t> goals =
        is_closed || inside >= kLeastRoamingLength ? core_ : std::vector<uint8_t>(graph.size());
    for (uint32_t lane = 0; lane < network.lanes.size(); ++lane) {
        if (network.is_exit(network.lanes[lane].road)) goals[graph.node_of[lane]] = 1;
    }
    open_ = graph.leading_to(goals, access);
    if (!is_closed) core_.clear();

    for (uint32_t lane = 0; lane < network.lanes.size(); ++lane) {
        const Lane& it = network.lanes[lane];
        if (!is_home(network, graph, access, lane)) continue;
        homes_.push_back(lane);
        ends_.push_back((ends_.empty() ? 0 : ends_.back()) + it.path.length);
        bounds_.add(it.path.origin);
        if (core_.empty() && it.incoming.count == 0) entries_.push_back(lane);
    }
    if (homes_.empty()) return;
    columns_ = 1 + static_cast<uint32_t>(std::sqrt(homes_.size() / kHomesInCell));
    cell_size_ = (std::max(bounds_.size().x, bounds_.size().y) + 1) / columns_;
    std::vector<std::pair<uint32_t, uint32_t>> placed;
    placed.reserve(homes_.size());
    for (const uint32_t lane : homes_) placed.emplace_back(cell_of(network.lanes[lane].path.origin), lane);
    cells_ = {size_t{columns_} * columns_, placed};
}

bool Region::is_home(const RoadNetwork& network, const RouteGraph& graph, ClassMask access,
                     uint32_t lane) const {
    const Lane& it = network.lanes[lane];
    if ((it.allowed & access) == 0 || it.path.length < kLeastHomeLength || is_trap(graph.node_of[lane]))
        return false;
    const bool leads_on = std::ranges::any_of(it.movements, [&](uint32_t index) {
        const Movement& movement = network.movements[index];
        return (movement.allowed & access) != 0 &&
               (core_.empty() ? !is_trap(graph.node_of[movement.to]) : keeps(graph.node_of[movement.to]));
    });
    return core_.empty() ? leads_on || network.is_exit(it.road) : leads_on && keeps(graph.node_of[lane]);
}

uint32_t Region::cell_of(Point p) const {
    const glm::uvec2 cell((p - bounds_.min) / cell_size_);
    return cell.y * columns_ + cell.x;
}

uint32_t Region::random_home(Random& random) const {
    if (homes_.empty()) return kNone;
    return homes_[std::ranges::lower_bound(ends_, random.uniform() * ends_.back()) - ends_.begin()];
}

uint32_t Region::random_entry(Random& random) const {
    return entries_.empty() ? kNone : entries_[random.below(entries_.size())];
}

uint32_t Region::home_about(Point from, double distance, Random& random) const {
    for (int draw = 0; draw < kPlaceDraws; ++draw) {
        const double angle = random.uniform(0, kTau);
        const Point p = from + direction(angle) * distance * random.uniform(0.5, 1.5);
        if (!bounds_.contains(p)) continue;
        // Thinly built cells are taken less often, so that no country lane draws the trips of a whole
        // district.
        const auto lanes = cells_[cell_of(p)];
        if (random.chance(lanes.size() / kHomesInCell)) return lanes[random.below(lanes.size())];
    }
    return random_home(random);
}

}  // namespace throng::driving
