#include "waves/field.hpp"

#include <map>

#include "gpu/devices.hpp"
#include "support/catch.hpp"
#include "waves/oracle.hpp"

namespace throng::test {
namespace {

constexpr double kAngleTolerance = 1e-4;  // rad

struct Tally {
    int cases = 0;
    int sure = 0;
};

void require_hearings(const Field& field, const Oracle& oracle, Point origin, uint32_t wave, double radius,
                      Tally& tally) {
    std::multimap<uint32_t, Hearing> by_listener;
    for (const Hearing& hearing : field.heard) {
        if (hearing.wave == wave) by_listener.emplace(hearing.listener, hearing);
    }
    const WaveConstants& constants = field.params.placed;
    const std::vector<Point> laps = laps_within(field.world, radius);
    for (uint32_t listener = 0; listener < field.waves.listeners().size(); ++listener) {
        const auto [first, last] = by_listener.equal_range(listener);
        for (const Point lap : laps) {
            const Point offset = field.waves.listeners()[listener].at + lap - origin;
            const double distance = glm::length(offset);
            const auto is_this_lap = [&](const auto& entry) {
                return glm::distance(entry.second.origin + lap, origin) < 1e-6;
            };
            const std::optional<bool> reached = distance < radius ? oracle.reaches(offset) : false;
            tally.cases += distance < radius;
            if (!reached || std::abs(distance - radius) < 1e-3) continue;
            tally.sure += distance < radius;
            const auto times_heard = std::count_if(first, last, is_this_lap);
            if (times_heard == 0 && !*reached) continue;
            CAPTURE(listener, offset.x, offset.y);
            REQUIRE(times_heard == (*reached ? 1 : 0));
            const Hearing& hearing = std::find_if(first, last, is_this_lap)->second;
            REQUIRE(hearing.time ==
                    Approx(std::max(distance - constants.radius, 0.0) / constants.speed).margin(1e-5));
            REQUIRE(hearing.intensity == Approx(intensity_at(constants, distance)).epsilon(1e-4));
        }
    }
}

}  // namespace

WaveHardware hardware_for(WaveBackend backend) {
    if (backend == WaveBackend::Cpu) return {backend};
    gpu::enable_validation();
    // Never destroyed: the validation layer is gone by the time of static destructors. It keeps the
    // pipelines.
    static const Waves* const keeper = new Waves({}, {WaveBackend::Vulkan});
    return {.backend = backend, .device = keeper->device()};
}

WaveBackend each_backend() {
    const WaveBackend backend = GENERATE(WaveBackend::Cpu, WaveBackend::Vulkan);
    return backend;
}

World open_world(double size) {
    return {.bounds = {Point(0), Point(size)}};
}

Field::Field(WaveHardware hardware, World start, const WaveSetup& setup)
    : world(std::move(start)),
      waves(setup, std::move(hardware)),
      earlier_messages(gpu::validation_messages()) {}

Field::Field(WaveBackend backend, World start, const WaveSetup& setup)
    : Field(hardware_for(backend), std::move(start), setup) {}

Field::~Field() {
    waves = Waves({}, {WaveBackend::Cpu});
    CHECK(gpu::validation_messages() == earlier_messages);
}

void Field::step(double dt, const WaveInputs& inputs) {
    StageTimes times;
    tick.dt = dt;
    waves.begin_step(world, params, tick, inputs, times);
    waves.finish_step(times);
    heard.insert(heard.end(), waves.listener_hearings().begin(), waves.listener_hearings().end());
    tick = tick.next();
}

void Field::run(double seconds, double dt, const WaveInputs& inputs) {
    const int steps = static_cast<int>(std::ceil(seconds / dt - 1e-9));
    for (int i = 0; i < steps; ++i) step(seconds / steps, inputs);
}

LiveWave Field::only_wave() {
    const std::vector<LiveWave> live = waves.live_waves();
    REQUIRE(live.size() == 1);
    return live.front();
}

uint64_t Field::figure(std::string_view name) const {
    const Figures figures = waves.figures();
    return std::get<uint64_t>(std::ranges::find(figures, name, &Figure::name)->value);
}

void require_alike(const std::vector<LiveWave>& a, const std::vector<LiveWave>& b) {
    REQUIRE(a.size() == b.size());
    for (size_t i = 0; i < a.size(); ++i) REQUIRE(largest_difference(a[i].arcs, b[i].arcs) < kAngleTolerance);
}

double require_as_oracle(Field& field, std::span<const Point> origins) {
    const double radius = field.params.placed.radius + field.params.placed.speed * field.tick.time;
    const std::vector<LiveWave> live = field.waves.live_waves();
    Tally tally;
    for (uint32_t id = 0; id < origins.size(); ++id) {
        CAPTURE(id, origins[id].x, origins[id].y, field.tick.dt, field.waves.device() != nullptr);
        const Oracle oracle(field.world, origins[id], radius + 1, field.params.shadow);
        require_hearings(field, oracle, origins[id], id, radius, tally);
        const auto expected = oracle.arcs_at(radius);
        ++tally.cases;
        if (!expected) continue;
        ++tally.sure;
        const auto wave = std::ranges::find(live, id, &LiveWave::id);
        const std::vector<Arc> arcs = wave != live.end() ? wave->arcs : std::vector<Arc>();
        REQUIRE(largest_difference(arcs, *expected) < kAngleTolerance);
        REQUIRE(count_leaks(arcs, *expected) == 0);
    }
    Messages violations;
    field.waves.check(field.world, violations);
    CAPTURE(violations);
    REQUIRE(violations.empty());
    return static_cast<double>(tally.sure) / tally.cases;
}

}  // namespace throng::test
