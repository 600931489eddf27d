// Tells, road by road, whether a route drives one of the network's banned runs of roads (Aho and Corasick
// 1975).
#pragma once

#include <map>
#include <span>
#include <vector>

#include "world/road_network.hpp"

namespace throng::driving {

class BanMatcher {
public:
    /// The last roads that were driven, as far as they are the start of a ban. State 0 holds none.
    struct State {
        uint32_t road = kNone;  ///< the last of them
        uint32_t depth = 0;     ///< their count
        uint32_t shorter = 0;   ///< the state of the longest part of them that has the same end
        ClassMask barred = 0;   ///< those who may not have driven them
    };

    BanMatcher() = default;
    explicit BanMatcher(std::span<const BannedRoute> bans);

    const std::vector<State>& states() const { return states_; }
    uint32_t next(uint32_t state, uint32_t road) const;
    uint32_t after(std::span<const uint32_t> driven) const;
    /// The state without those of its first roads that no ban can still use.
    uint32_t pending(uint32_t state) const;

private:
    std::vector<State> states_{State{}};
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> longer_;  ///< by state and road
    size_t longest_ = 0;
};

}  // namespace throng::driving
