// A world with waves in it, to be stepped by a test.
#pragma once

#include <vector>

#include "waves/waves.hpp"

namespace throng::test {

/// Vulkan runs under the validation layer, with synchronisation validation, on one device for all tests.
WaveHardware hardware_for(WaveBackend backend);

/// GENERATE()s the CPU and Vulkan.
WaveBackend each_backend();

World open_world(double size = 400);

struct Field {
    Field(WaveHardware hardware, World start, const WaveSetup& setup = {});
    Field(WaveBackend backend, World start, const WaveSetup& setup = {});
    /// Fails the test if the validation layer has said anything.
    ~Field();

    void emit(Point at, Source source = Source::Placed) { waves.apply(EmitWave{at, source}, tick); }
    void add(const Rock& rock) { world.obstacles.add({&rock, 1}, {}); }
    void add(const Wall& wall) { world.obstacles.add({}, {&wall, 1}); }
    void step(double dt, const WaveInputs& inputs = {});
    /// In equal steps of at most `dt`.
    void run(double seconds, double dt, const WaveInputs& inputs = {});
    LiveWave only_wave();
    uint64_t figure(std::string_view name) const;

    World world;
    WaveParams params;
    Waves waves;
    Tick tick;
    std::vector<Hearing> heard;  ///< by the listeners, so far
    uint64_t earlier_messages;
};

/// Requires the same waves, with the same arcs to 1e-4 rad.
void require_alike(const std::vector<LiveWave>& a, const std::vector<LiveWave>& b);

/// Requires the arcs, and the hearings of the field's listeners, to be the oracle's for the waves that
/// started from `origins` at time 0. Returns the share of the cases in which the oracle was sure.
double require_as_oracle(Field& field, std::span<const Point> origins);

}  // namespace throng::test
