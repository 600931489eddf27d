// Embree's fan of rays beside whole waves, among 50 × 50 boxes. A wave is grown step by step and is exact;
// the fan samples only the region that is visible in the end.
#include <embree3/rtcore.h>
#include <fmt/core.h>
#include <glm/vec3.hpp>

#include <array>
#include <memory>
#include <numeric>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "gpu/devices.hpp"
#include "peers.hpp"
#include "waves/waves.hpp"

namespace throng::bench {
namespace {

constexpr int kLots = 50;
constexpr double kLotSide = 40;     // m
constexpr double kWaveReach = 200;  // m
constexpr double kWaveStep = 1.0 / 60;
constexpr size_t kWholeWaves = 40'000;
constexpr size_t kWavesPerStep = 1000;
constexpr int kFanRays = 1024;
constexpr int kPacketRays = 16;

World world_of_lots() {
    Random random(1, "lots");
    std::vector<Building> boxes;
    for (int lot = 0; lot < kLots * kLots; ++lot) {
        const Point size{random.uniform(18, 30), random.uniform(18, 30)};
        const Point low = (Point(glm::ivec2(lot % kLots, lot / kLots)) + 0.5) * kLotSide - size / 2.0;
        boxes.push_back({{{low, low + Point(size.x, 0), low + size, low + Point(0, size.y)}}});
    }
    return {.bounds = {Point(0), Point(kLots * kLotSide)}, .obstacles = Obstacles(std::move(boxes))};
}

std::vector<Emission> origins_in_streets(const World& world) {
    Random random(1, "origins");
    std::vector<Emission> origins;
    while (origins.size() < kWholeWaves) {
        const Point at = random.inside(world.bounds.grown(-kWaveReach));
        const size_t step = origins.size() / kWavesPerStep;
        if (!world.obstacles.is_solid(at)) origins.push_back({at, static_cast<double>(step) * kWaveStep});
    }
    return origins;
}

/// Every wall as one upright triangle whose base lies just below the rays: Embree takes those faster than
/// quads.
class RayScene {
public:
    explicit RayScene(std::span<const Wall> walls) {
        RTCGeometry mesh = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
        auto* corners = static_cast<glm::vec3*>(rtcSetNewGeometryBuffer(
            mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(glm::vec3), 3 * walls.size()));
        auto* indices = static_cast<uint32_t*>(rtcSetNewGeometryBuffer(
            mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(uint32_t), walls.size()));
        std::iota(indices, indices + 3 * walls.size(), 0);
        for (const Wall& wall : walls) {
            *corners++ = {wall.a, -1e-5};
            *corners++ = {wall.b, -1e-5};
            *corners++ = {(wall.a + wall.b) / 2.0, 10};
        }
        rtcCommitGeometry(mesh);
        rtcAttachGeometry(scene_.get(), mesh);
        rtcReleaseGeometry(mesh);
        rtcCommitScene(scene_.get());
        for (int ray = 0; ray < kFanRays; ++ray) directions_[ray] = direction(angle_of_ray(ray));
    }

    static double angle_of_ray(int ray) { return kTau * (ray + 0.5) / kFanRays - kPi; }

    /// How far each ray gets.
    std::array<float, kFanRays> fan(Point origin) const {
        std::array<float, kFanRays> lengths;
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
        alignas(64) std::array<int, kPacketRays> valid;
        valid.fill(-1);
        RTCRayHit16 packet{};
        std::ranges::fill(packet.ray.org_x, static_cast<float>(origin.x));
        std::ranges::fill(packet.ray.org_y, static_cast<float>(origin.y));
        std::ranges::fill(packet.ray.mask, UINT32_MAX);
        for (int first = 0; first < kFanRays; first += kPacketRays) {
            for (int i = 0; i < kPacketRays; ++i) {
                packet.ray.dir_x[i] = directions_[first + i].x;
                packet.ray.dir_y[i] = directions_[first + i].y;
                packet.ray.tfar[i] = kWaveReach;
                packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
            }
            rtcIntersect16(valid.data(), scene_.get(), &context, &packet);
            std::ranges::copy(packet.ray.tfar, &lengths[first]);
        }
        return lengths;
    }

private:
    // Rays are traced on the calling thread. "threads=1" would limit oneTBB, and with it Throng's waves.
    std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device_{rtcNewDevice(nullptr), rtcReleaseDevice};
    std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_{rtcNewScene(device_.get()), rtcReleaseScene};
    std::array<Vec2, kFanRays> directions_;
};

WaveParams street_params() {
    WaveParams params;
    params.placed.speed = 343;
    params.threshold = intensity_at(params.placed, kWaveReach);
    return params;
}

void step_waves(Waves& waves, const World& world, Tick& tick, std::span<const Emission> emissions) {
    StageTimes times;
    waves.begin_step(world, street_params(), tick, {emissions}, times);
    waves.finish_step(times);
    tick = tick.next();
}

/// From the first birth to the last death.
double whole_wave_rate(Waves& waves, const World& world, std::span<const Emission> origins) {
    Tick tick{.dt = kWaveStep};
    return static_cast<double>(origins.size()) / seconds_of([&] {
               for (std::span<const Emission> rest = origins; !rest.empty() || waves.alive() > 0;) {
                   const std::span<const Emission> born = rest.first(std::min(rest.size(), kWavesPerStep));
                   step_waves(waves, world, tick, born);
                   rest = rest.subspan(born.size());
               }
           });
}

/// Shows that both do the same work: just before the waves fade, a ray is still free where an arc is left.
std::string agreement_with(const RayScene& rays, Waves& waves, const World& world,
                           std::span<const Emission> origins) {
    Tick tick{.dt = kWaveStep};
    step_waves(waves, world, tick, origins);
    while (tick.end_time() * street_params().placed.speed < kWaveReach - 1)
        step_waves(waves, world, tick, {});
    size_t compared = 0;
    size_t differing = 0;
    for (const LiveWave& wave : waves.live_waves()) {
        const std::array<float, kFanRays> lengths = rays.fan(wave.origin);
        for (int ray = 0; ray < kFanRays; ++ray, ++compared) {
            const double angle = RayScene::angle_of_ray(ray);
            const auto holds = [&](const Arc& arc) { return arc.start <= angle && angle <= arc.end; };
            differing += std::ranges::any_of(wave.arcs, holds) != (lengths[ray] > wave.radius);
        }
    }
    while (waves.alive() > 0) step_waves(waves, world, tick, {});
    return fmt::format("{} of {} rays differ", differing, compared);
}

}  // namespace

void compare_with_embree(const Settings& settings) {
    const World world = world_of_lots();
    const std::vector<Emission> origins = origins_in_streets(world);
    const RayScene rays(world.obstacles.building_walls());
    const double fan_rate = median_of_repeats(settings, [&] {
        return kWholeWaves / seconds_of([&] {
                   for (const Emission& origin : origins) rays.fan(origin.at);
               });
    });
    const auto report_waves = [&](const std::string& name, WaveBackend backend, int threads,
                                  const std::string& peer, double peer_rate) {
        double rate = 0;
        with_threads(threads, [&] {
            Waves waves({}, {backend});
            std::string remark = agreement_with(rays, waves, world, std::span(origins).first(kWavesPerStep));
            if (waves.device()) remark += "; " + gpu::info_of(*waves.device()).name;
            rate = median_of_repeats(settings, [&] { return whole_wave_rate(waves, world, origins); });
            report(name, rate, peer, peer_rate, remark);
        });
        return rate;
    };
    const std::string fan = "Embree, 1,024 rays, 1 thread";
    report_waves("waves, CPU, 1 thread", WaveBackend::Cpu, 1, fan, fan_rate);
    const double cpu_rate = report_waves("waves, CPU", WaveBackend::Cpu, settings.threads, fan, fan_rate);
    try {
        report_waves("waves, Vulkan", WaveBackend::Vulkan, settings.threads, "Throng's CPU waves", cpu_rate);
    } catch (const gpu::NoDeviceError& error) {
        fmt::print("waves, Vulkan: left out, since {}\n", error.what());
    }
}

}  // namespace throng::bench
