// What stands behind the class Waves.
#pragma once

#include "waves/exposure.hpp"
#include "waves/hearing.hpp"
#include "waves/schedule.hpp"
#include "waves/waves.hpp"

namespace throng {

class Waves::State {
public:
    State(const WaveSetup& setup, WaveHardware wanted);

    /// Opens the device, or settles for the CPU.
    void start_engine();
    void follow_exposure(const World& world, const WaveParams& params);
    void launch(const World& world, std::span<const Emission> emissions, const Tick& tick);
    /// The rules that follow from the waves alone.
    void write_source_rules();
    void write_world_rules(const World& world, const WaveParams& params);
    /// In a fixed order, and with the place of its wave in Flight::slots_by_age() for a slot.
    std::vector<kernel::Sector> ranked_sectors(std::span<const uint32_t> slots_by_age) const;
    void load(std::vector<kernel::Sector> sectors, std::span<const uint32_t> sums);

    WaveHardware hardware;
    std::unique_ptr<kernel::Engine> engine;  ///< null until there is a wave
    bool on_vulkan = false;
    Messages warnings;
    uint64_t muffled_warnings = 0;

    WaveSchedule schedule;
    Flight flight;
    Audience audience;
    ExposureLayout exposure;
    bool wraps = false;
    uint64_t updates = 0;
    uint64_t muffled = 0;  ///< emissions inside a rock or a building

    bool stepping = false;  ///< the engine has begun a step
    kernel::Rules rules{};
    kernel::ObstacleGrids obstacles;
    kernel::Arrivals arrivals;
    kernel::StepResults results;
    std::vector<Emission> due;
    std::vector<uint8_t> is_muffled;
};

}  // namespace throng
