#include "traffic/routing/bans.hpp"

#include <algorithm>

namespace throng::driving {

BanMatcher::BanMatcher(std::span<const BannedRoute> bans) {
    for (const BannedRoute& ban : bans) longest_ = std::max(longest_, ban.roads.size());
    // Depth by depth, so that the shorter states of a new one are complete.
    std::vector<uint32_t> reached(bans.size());
    for (uint32_t depth = 0; depth < longest_; ++depth) {
        for (size_t i = 0; i < bans.size(); ++i) {
            if (depth >= bans[i].roads.size()) continue;
            const uint32_t road = bans[i].roads[depth];
            const uint32_t shorter = depth == 0 ? 0 : next(states_[reached[i]].shorter, road);
            const auto [entry, added] = longer_.try_emplace({reached[i], road}, states_.size());
            if (added) states_.push_back({road, depth + 1, shorter, states_[shorter].barred});
            reached[i] = entry->second;
            if (depth + 1 == bans[i].roads.size()) states_[reached[i]].barred |= bans[i].classes;
        }
    }
}

uint32_t BanMatcher::next(uint32_t state, uint32_t road) const {
    for (;; state = states_[state].shorter) {
        if (const auto found = longer_.find({state, road}); found != longer_.end()) return found->second;
        if (state == 0) return 0;
    }
}

uint32_t BanMatcher::after(std::span<const uint32_t> driven) const {
    uint32_t state = 0;
    for (const uint32_t road : driven.last(std::min(driven.size(), longest_))) state = next(state, road);
    return state;
}

uint32_t BanMatcher::pending(uint32_t state) const {
    for (; state != 0; state = states_[state].shorter) {
        const auto longer = longer_.lower_bound({state, 0});
        if (longer != longer_.end() && longer->first.first == state) break;
    }
    return state;
}

}  // namespace throng::driving
