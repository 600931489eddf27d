// How walkers move among each other, given where each wants to go.
#pragma once

#include "crowd/motion.hpp"
#include "crowd/params.hpp"

namespace throng::crowd {

/// m: the length of a wish to walk on without end.
constexpr float kOnward = 1000;
/// s: a walker slows for a wish that it would else fulfil in less than this, or than a step.
constexpr float kArrivalSeconds = 0.5F;
/// m: walls and kerbs repel from this gap on.
constexpr float kWallSpace = 0.15F;
/// m: the widest gap to a wall that matters.
constexpr float kWallSight = 0.42F;

/// The rank of a walker on a crossing. Those on the kerb make room for it, or it could never leave the road.
constexpr int32_t kRightOfWay = 2;
/// The bit of kFacing, beside that rank, by which a walker shows that it is held up.
constexpr int32_t kAsksForRoom = 1;

inline bool is_held_up_on_crossing(int32_t facing) {
    return (facing & kRightOfWay) != 0 && (facing & kAsksForRoom) != 0;
}

struct KerbContact {
    uint32_t walker;  ///< its index in the population
    uint32_t nth;     ///< of its kerbs
    Contact contact;
};

/// Of the walkers of one chunk.
struct Wishes {
    using Column = std::array<float, kAgentChunk + kMostLanes>;

    /// m: the way to go. A walker slows for a short one, and for none only makes room for others.
    Column x{};
    Column y{};
    Column started{};  ///< 0 during a start delay, else 1
    Column pace{};     ///< the factor on its speed: below 1 on a stair
    Column rank{};     ///< 0 or kRightOfWay
    /// In a town, each has a Contact with the edge of its way in these. Its other kerbs are listed, in order.
    bool has_edges = false;
    Column edge_x{};
    Column edge_y{};
    Column edge_gap{};
    std::vector<KerbContact> kerbs;

    void set_edge(size_t n, const Contact& edge) {
        edge_x[n] = edge.toward.x;
        edge_y[n] = edge.toward.y;
        edge_gap[n] = edge.gap;
    }
};

Moved move_walking(const Motion& motion, const WalkerParams& params, const Wishes& wishes, Chunk chunk);

}  // namespace throng::crowd
