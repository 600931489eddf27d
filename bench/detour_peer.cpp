// DetourCrowd on open ground. It has one thread, and loses neighbours above some 20,000 agents, so it gets
// 10,000 at the density at which Throng gets a million.
#include <DetourCrowd.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>

#include <array>
#include <memory>
#include <stdexcept>

#include "core/random.hpp"
#include "core/tick.hpp"
#include "peers.hpp"

namespace throng::bench {
namespace {

constexpr int kDetourSide = 100;  // agents along a side, a metre apart
constexpr int kDetourAgents = kDetourSide * kDetourSide;
constexpr int kDetourSteps = 30;
constexpr unsigned short kGroundSide = 400;  // m; nobody reaches its edge
constexpr float kAgentRadius = 0.2F;
constexpr float kAgentSpeed = 1.34F;
constexpr float kAgentRange = 2.52F;  // m: 20 others are within it

/// One square.
void make_ground(dtNavMesh& mesh) {
    constexpr unsigned short kNoNeighbour = 0xffff;
    constexpr std::array<unsigned short, 12> kCorners{
        0, 0, 0, 0, 0, kGroundSide, kGroundSide, 0, kGroundSide, kGroundSide, 0, 0};
    constexpr std::array<unsigned short, 8> kSquare{
        0, 1, 2, 3, kNoNeighbour, kNoNeighbour, kNoNeighbour, kNoNeighbour};
    constexpr unsigned short kWalkable = 1;
    constexpr unsigned char kArea = 0;
    dtNavMeshCreateParams params{};
    params.verts = kCorners.data();
    params.vertCount = params.nvp = 4;
    params.polys = kSquare.data();
    params.polyCount = 1;
    params.polyFlags = &kWalkable;
    params.polyAreas = &kArea;
    params.bmax[0] = params.bmax[2] = kGroundSide;
    params.bmax[1] = params.cs = params.ch = params.walkableClimb = 1;
    params.walkableHeight = 2;
    params.walkableRadius = kAgentRadius;
    unsigned char* data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size) ||
        dtStatusFailed(mesh.init(data, size, DT_TILE_FREE_DATA))) {
        throw std::runtime_error("Detour refused the ground");
    }
}

void add_agents(dtCrowd& crowd, unsigned char behaviour) {
    dtCrowdAgentParams params{};
    params.radius = kAgentRadius;
    params.height = params.separationWeight = 2;
    params.maxAcceleration = 8;
    params.maxSpeed = kAgentSpeed;
    params.collisionQueryRange = params.pathOptimizationRange = kAgentRange;
    params.updateFlags = behaviour;
    Random random(1, "detour");
    for (int i = 0; i < kDetourAgents; ++i) {
        const Point at = Point(glm::ivec2(i % kDetourSide, i / kDetourSide)) +
                         random.inside(Box::around(Point(150), 0.25));
        const Vec2 velocity = direction(static_cast<float>(random.uniform(0, kTau))) * kAgentSpeed;
        const int agent = crowd.addAgent(
            std::array{static_cast<float>(at.x), 0.0F, static_cast<float>(at.y)}.data(), &params);
        crowd.requestMoveVelocity(agent, std::array{velocity.x, 0.0F, velocity.y}.data());
    }
}

double detour_rate(unsigned char behaviour) {
    dtNavMesh mesh;
    make_ground(mesh);
    const std::unique_ptr<dtCrowd, void (*)(dtCrowd*)> crowd(dtAllocCrowd(), dtFreeCrowd);
    if (!crowd->init(kDetourAgents, kAgentRadius, &mesh))
        throw std::runtime_error("Detour refused the crowd");
    add_agents(*crowd, behaviour);
    crowd->update(0.1F, nullptr);
    const double seconds = seconds_of([&] {
        for (int step = 0; step < kDetourSteps; ++step) crowd->update(0.1F, nullptr);
    });
    // A crowd that is off its mesh costs nothing to update.
    const dtCrowdAgent& middle = *crowd->getAgent(kDetourAgents / 2 + kDetourSide / 2);
    if (middle.state != DT_CROWDAGENT_STATE_WALKING || middle.nneis == 0)
        throw std::runtime_error("Detour's agents are not walking");
    return kDetourAgents * kDetourSteps / seconds;
}

}  // namespace

void compare_with_detour(const Settings& settings) {
    constexpr int kMillion = 1'000'000;
    const double separating = median_of_repeats(settings, [] { return detour_rate(DT_CROWD_SEPARATION); });
    report_beside(settings, flock_workload(kMillion), "DetourCrowd, separation", separating);
    const double avoiding =
        median_of_repeats(settings, [] { return detour_rate(DT_CROWD_OBSTACLE_AVOIDANCE); });
    report_beside(settings, cautious_workload(kMillion), "DetourCrowd, avoidance", avoiding);
    report_beside(settings, walker_workload(kMillion), "DetourCrowd, avoidance", avoiding);
}

}  // namespace throng::bench
