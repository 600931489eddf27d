// What stands behind the class Waves.
#pragma once

#include "core/function_ref.hpp"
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
    /// All use of the engine goes through this. A device that has failed once may have done half a step, so
    /// from then on this throws that gpu::Error again.
    void use_engine(FunctionRef<void(kernel::Engine&)> use);
    /// Empty if there is no map, or no wave has been started.
    std::vector<uint32_t> exposure_sums();
    void clear_exposure();
    void follow_exposure(const World& world, const WaveParams& params);
    /// Grows the fronts, and starts those in `due`.
    void emit(const World& world, const WaveParams& params, const Tick& tick);
    void note_muffled(const Emission& emission);
    /// Adds the warning unless this run has had one of that kind.
    void warn_once(bool& warned, std::string_view text);
    /// The rules that follow from the waves alone.
    void write_source_rules();
    void write_world_rules(const World& world, const WaveParams& params);
    /// Both. Has the beams traced anew if what they were traced under has changed.
    void write_rules(const World& world, const WaveParams& params);
    /// In a fixed order, and with the place of its wave in Flight::slots_by_age() for a slot.
    std::vector<kernel::Sector> ranked_sectors(std::span<const uint32_t> slots_by_age);
    std::vector<kernel::Beam> ranked_beams(std::span<const uint32_t> slots_by_age);
    void load(std::vector<kernel::Sector> sectors, std::vector<kernel::Beam> beams,
              std::span<const uint32_t> sums);

    WaveHardware hardware;
    std::unique_ptr<kernel::Engine> engine;  ///< null until there is a wave
    bool on_vulkan = false;
    std::string failure;
    Messages warnings;
    uint64_t muffled_warnings = 0;
    bool warned_of_number = false;
    bool warned_of_laps = false;
    bool warned_of_echoes = false;

    WaveSchedule schedule;
    Flight flight;
    Audience audience;
    ExposureLayout exposure;
    bool wraps = false;
    uint64_t updates = 0;
    uint64_t muffled = 0;          ///< emissions inside a rock or a building
    uint64_t dropped = 0;          ///< emissions beyond waves.max_alive
    EchoParams echoes;             ///< under which the beams were traced
    uint64_t traced_revision = 0;  ///< of the obstacles then

    bool stepping = false;         ///< the engine has begun a step
    bool fades_otherwise = false;  ///< than in the step before
    kernel::Rules rules{};
    kernel::ObstacleGrids obstacles;
    kernel::Arrivals arrivals;
    kernel::StepResults results;
    std::vector<Emission> due;
    std::vector<uint8_t> is_muffled;
};

}  // namespace throng
