#include "measure/workloads.hpp"

#include <fmt/core.h>

#include "core/angle.hpp"

namespace throng {
namespace {

constexpr double kNeighbours = 20;
constexpr double kCrowdStep = 0.1;   // s
constexpr double kSoundSpeed = 343;  // m/s

std::string counted(std::string_view name, int count) {
    if (count % 1'000'000 == 0) return fmt::format("{}-{}M", name, count / 1'000'000);
    return count % 1000 == 0 ? fmt::format("{}-{}k", name, count / 1000) : fmt::format("{}-{}", name, count);
}

Point square_of(double area) {
    return Point(std::ceil(std::sqrt(std::max(area, 400.0))));
}

Workload field_workload(std::string_view name, int count, double area_each) {
    return Workload{counted(name, count), "field"}
        .with("world.size", square_of(count * area_each))
        .with("dt", kCrowdStep);
}

/// Lizards that keep about `waves` alive, and enough warm-up for the first of those to have died.
Workload with_live_waves(Workload workload, int waves, double frequency) {
    const WaveParams defaults;
    const double life = reach_of(defaults.placed, defaults.threshold) / kSoundSpeed;
    workload.warm_up_steps = static_cast<int>(life * 60) + 10;
    return workload.with("waves.speed", kSoundSpeed)
        .with("waves.max_alive", 1e9)
        .with("lizards.frequency", frequency)
        .with("lizards.count", std::ceil(waves / life / frequency));
}

Workload routed_grid_workload() {
    return Workload{"routed-20k", "grid", {}, 0, 100}.with("dt", 1.0);
}

Workload clumped_workload(int count) {
    Workload workload = flock_workload(count);
    workload.name = counted("clumped", count);
    workload.warm_up_steps = 600;
    return workload;
}

Workload echo_workload(int count) {
    Workload workload = wave_workload(count).with("waves.reflections", 2.0).with("waves.diffractions", 1.0);
    workload.name = counted("echoes", count);
    return workload.with("waves.max_echoes", 1e9);
}

/// The cost should follow the number of waves, and not the size of the town.
std::vector<Workload> wave_suite() {
    Workload far_apart = wave_workload(100'000).with("world.size", Point(6000));
    far_apart.name += "-6km";
    return {wave_workload(1000),      wave_workload(10'000), wave_workload(100'000), far_apart,
            wave_workload(1'000'000), echo_workload(1000),   echo_workload(10'000)};
}

/// The whole, and then each part alone in the same town.
std::vector<Workload> city_suite(int count) {
    constexpr std::array kPopulations{"traffic.vehicles", "walkers.count", "boids.count", "lizards.count"};
    constexpr std::array kPartNames{"city-vehicles", "city-walkers", "city-boids", "city-waves"};
    std::vector suite{city_workload(count)};
    for (size_t kept = 0; kept < kPopulations.size(); ++kept) {
        Workload part = city_workload(count);
        part.name = kPartNames[kept];
        for (size_t other = 0; other < kPopulations.size(); ++other) {
            if (other != kept) part.with(kPopulations[other], 0.0);
        }
        suite.push_back(part);
    }
    return suite;
}

}  // namespace

Workload& Workload::with(const std::string& key, const ParamValue& value) {
    overrides.push_back({{key, value}, fmt::format("{}: {}={}", name, key, to_text(value))});
    return *this;
}

Workload vehicle_workload(int count) {
    constexpr double kVehiclesPerBlock = 45;
    return Workload{counted("ambient", count), "grid"}
        .with("world.blocks", std::max(2.0, std::ceil(std::sqrt(count / kVehiclesPerBlock))))
        .with("traffic.vehicles", static_cast<double>(count))
        .with("traffic.routing", "ambient")
        .with("dt", kCrowdStep);
}

Workload flock_workload(int count) {
    const double sight = BoidParams{}.sight;
    return field_workload("flock", count, kPi * sight * sight / kNeighbours)
        .with("boids.count", static_cast<double>(count));
}

Workload cautious_workload(int count) {
    return field_workload("cautious", count, 1)
        .with("boids.count", static_cast<double>(count))
        .with("boids.rule", "cautious")
        .with("boids.radius", 0.2)
        .with("boids.sight", std::sqrt(kNeighbours / kPi));
}

Workload walker_workload(int count) {
    return field_workload("walkers", count, 1)
        .with("walkers.count", static_cast<double>(count))
        .with("walkers.sight", std::sqrt(kNeighbours / kPi));
}

Workload wave_workload(int count) {
    Workload workload{counted("waves", count), "field"};
    workload.with("world.generate", "town").with("world.size", Point(2000));
    constexpr double kFrequency = 10;  // Hz: few lizards, so that the time is the waves' and not theirs
    return with_live_waves(workload, count, kFrequency);
}

Workload city_workload(int count) {
    constexpr double kAreaForEach = 2000;  // m² of town
    Workload workload{counted("city", count), "town"};
    workload.with("world.size", square_of(std::max(count, 250) * kAreaForEach));
    for (const char* key : {"traffic.vehicles", "walkers.count", "boids.count"})
        workload.with(key, static_cast<double>(count));
    return with_live_waves(workload.with("boids.flying", true), count / 50, 1);
}

std::vector<Workload> suite_named(std::string_view name) {
    constexpr int kLarge = 100'000;
    constexpr int kMillion = 1'000'000;
    const auto crowds_of = [](int count) {
        return std::vector{vehicle_workload(count), flock_workload(count), cautious_workload(count),
                           walker_workload(count)};
    };
    const auto joined = [](std::vector<Workload> first, const std::vector<Workload>& second) {
        first.insert(first.end(), second.begin(), second.end());
        return first;
    };
    if (name == "quick") return joined({routed_grid_workload(), wave_workload(1000)}, crowds_of(kLarge));
    if (name == "headline") return joined({routed_grid_workload()}, crowds_of(kMillion));
    if (name == "scaling")
        return joined(joined(crowds_of(kLarge), {clumped_workload(kLarge)}), crowds_of(kMillion));
    if (name == "city") return city_suite(kLarge);
    if (name == "waves") return wave_suite();
    if (name == "huge") return {flock_workload(10 * kMillion), vehicle_workload(3 * kMillion)};
    return {};
}

}  // namespace throng
