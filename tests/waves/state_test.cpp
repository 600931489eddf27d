// Saving and restoring, threads, large numbers of waves, and sliders at their ends.

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "support/catch.hpp"
#include "waves/field.hpp"
#include "waves/oracle.hpp"

namespace throng::test {
namespace {

World cluttered_world(double size, int obstacles) {
    Random random(1, "clutter");
    World world = open_world(size);
    std::vector<Rock> rocks;
    std::vector<Wall> walls;
    for (int i = 0; i < obstacles; ++i) {
        rocks.push_back({random.inside(world.bounds), random.uniform(0.5, 3)});
        const Point from = random.inside(world.bounds);
        walls.push_back({from, from + direction(random.uniform(0, kTau)) * 25.0});
    }
    world.obstacles.add(rocks, walls);
    return world;
}

/// Waves are born and die in every step, and are heard and summed.
struct BusyField : Field {
    explicit BusyField(const WaveHardware& hardware, bool echoes = false)
        : Field(hardware, cluttered_world(200, 30), setup()) {
        if (echoes) params.echoes = {.reflections = 2, .diffractions = 1};
        params.exposure = true;
        params.exposure_cell = 8;
        params.threshold = 0.5;
    }

    static WaveSetup setup() {
        Random random(1, "busy field");
        const Box area{Point(0), Point(200)};
        WaveSetup setup;
        for (int i = 0; i < 40; ++i) {
            setup.emitters.push_back({random.inside(area), random.uniform(1, 4), random.uniform()});
            setup.listeners.push_back({"", random.inside(area)});
        }
        return setup;
    }
};

void push_sliders(const ParamTable& table, double share, Random& random) {
    for (const Param& param : table.all()) {
        if (!std::holds_alternative<double>(param.get()) || !random.chance(share)) continue;
        param.set(random.chance(0.5) ? param.info().min : param.info().max);
    }
}

}  // namespace

TEST_CASE("waves that are restored in flight go on bit for bit") {
    const WaveHardware hardware = hardware_for(each_backend());
    const bool echoes = GENERATE(false, true);
    BusyField straight(hardware, echoes);
    straight.run(3, 0.125);
    REQUIRE(straight.waves.alive() > 100);
    const std::string saved = bytes_of(straight.waves);
    const Tick saved_tick = straight.tick;
    straight.run(2, 0.125);

    BusyField restored(hardware, echoes);
    SECTION("into a new run") {}
    SECTION("into a run that has gone further") {
        restored.run(4, 0.5);
    }
    restore(restored.waves, saved);
    REQUIRE(bytes_of(restored.waves) == saved);
    restored.tick = saved_tick;
    restored.run(2, 0.125);
    CHECK(hash_of(restored.waves) == hash_of(straight.waves));
}

TEST_CASE("waves saved on one backend go on, to rounding, on the other") {
    BusyField saved(hardware_for(WaveBackend::Vulkan));
    BusyField restored(hardware_for(WaveBackend::Cpu));
    saved.run(2, 0.25);
    restore(restored.waves, bytes_of(saved.waves));
    restored.tick = saved.tick;
    saved.step(0.5);
    restored.step(0.5);
    require_alike(saved.waves.live_waves(), restored.waves.live_waves());
}

TEST_CASE("the state is the same on 1, 2 and 7 threads") {
    const WaveHardware hardware = hardware_for(each_backend());
    const bool echoes = GENERATE(false, true);
    CAPTURE(hardware.backend, echoes);
    std::vector<uint64_t> hashes;
    for (const int threads : {1, 2, 7}) {
        with_threads(threads, [&] {
            BusyField field(hardware, echoes);
            field.run(3, 0.25);
            hashes.push_back(hash_of(field.waves));
        });
    }
    CHECK(hashes == std::vector(3, hashes[0]));
}

TEST_CASE("the state does not depend on how a device's buffers are split") {
    const bool echoes = GENERATE(false, true);
    BusyField whole(hardware_for(WaveBackend::Vulkan), echoes);
    WaveHardware small = hardware_for(WaveBackend::Vulkan);
    small.buffer_limit = 40'000;
    BusyField split(small, echoes);
    whole.run(3, 0.25);
    split.run(3, 0.25);
    CHECK(hash_of(split.waves) == hash_of(whole.waves));
}

TEST_CASE("100,000 live waves have the oracle's arcs") {
    Field field(each_backend(), cluttered_world(2000, 2000));
    Random random(1, "many waves");
    std::vector<Emission> emissions;
    while (emissions.size() < 100'100) {
        const Point at = random.inside(field.world.bounds);
        if (!field.world.obstacles.is_solid(at)) emissions.push_back({at});
    }
    field.step(0.5, {emissions});
    field.step(0.5);
    const std::vector<LiveWave> waves = field.waves.live_waves();
    REQUIRE(waves.size() >= 100'000);  // a few were walled in
    int compared = 0;
    for (size_t i = 0; i < waves.size(); i += 499) {
        const auto expected =
            Oracle(field.world, emissions[waves[i].id].at, 52, RockShadow::Centre).arcs_at(51);
        if (!expected) continue;
        REQUIRE(largest_difference(waves[i].arcs, *expected) < 1e-4);
        ++compared;
    }
    CHECK(compared > 190);
}

TEST_CASE("beyond waves.max_alive no wave starts, and the run says so once") {
    Field field(WaveBackend::Cpu, open_world());
    field.params.max_alive = 10;
    const std::vector<Emission> emissions(8);
    for (int step = 0; step < 3; ++step) field.step(0.1, {emissions});
    CHECK(field.waves.alive() == 10);
    CHECK(field.figure("dropped") == 14);
    const Messages warnings = field.waves.take_warnings();
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], mentions("waves.max_alive"));
}

TEST_CASE("a wave that would go round a small world for ever ends, and the run says so") {
    World world = open_world(4);
    world.wrap = true;
    Field field(each_backend(), world);
    field.emit({1, 1});
    field.run(5, 1);
    CHECK(field.waves.alive() == 1);
    field.step(0.2);
    CHECK(field.waves.alive() == 0);
    const Messages warnings = field.waves.take_warnings();
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], mentions("64 laps"));
}

TEST_CASE("every slider of the waves works at either end, alone and with others") {
    const WaveBackend backend = each_backend();
    for (uint64_t trial = 0; trial < 24; ++trial) {
        World world = cluttered_world(100, 6);
        world.wrap = trial % 4 == 3;
        Field field(backend, world, {.listeners = {{"", {50, 50}}}});
        ParamTable table;
        describe(table, field.params);
        Random random(1, "slider ends", trial);
        for (int step = 0; step < 3; ++step) {
            push_sliders(table, trial < 12 ? 0.1 : 0.7, random);
            // On a software device, a wave that goes up to the limit of its echoes takes seconds.
            if (backend == WaveBackend::Vulkan)
                field.params.max_echoes = std::min(field.params.max_echoes, 2000);
            field.params.exposure = trial % 5 == 0 && !world.wrap;
            field.params.shadow = static_cast<RockShadow>(random.below(2));
            for (size_t kind = 0; kind < kSourceNames.size(); ++kind)
                field.emit(random.inside(world.bounds), static_cast<Source>(kind));
            field.step(step == 1 ? 1 : 0.001);
            CAPTURE(trial, step);
            Messages violations;
            field.waves.check(field.world, violations);
            CAPTURE(violations);
            REQUIRE(violations.empty());
        }
        const auto is_sound = [](double value) { return std::isfinite(value) && value >= 0; };
        REQUIRE(std::ranges::all_of(field.waves.exposure().values, is_sound));
        REQUIRE(std::ranges::all_of(field.heard, is_sound, &Hearing::intensity));
    }
}

}  // namespace throng::test
