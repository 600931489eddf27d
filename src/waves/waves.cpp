// The step of the waves.

#include <fmt/core.h>

#include <utility>

#include "core/parallel.hpp"
#include "core/wrap.hpp"
#include "gpu/devices.hpp"
#include "waves/state.hpp"

namespace throng {
namespace {

constexpr size_t kEmissionsPerChunk = 16;
constexpr uint64_t kMostMuffledWarnings = 10;
/// In a world that wraps, a front costs as much as all the copies of the world that it crosses.
constexpr double kMostLaps = 64;

constexpr size_t kMostBeamsOfAWave = 16384;
constexpr double kSpeedOfSound = 343;  // m/s, for the wavelength

uint32_t feature(bool present, uint32_t bit) {
    return present ? bit : 0;
}

/// Few waves are divided finely, so that a device has some ten thousand swaths to work on at once.
uint32_t swaths_per_ring(size_t waves) {
    return static_cast<uint32_t>(std::clamp<size_t>(16384 / std::max<size_t>(waves, 1), 1, 128));
}

/// In a world that wraps, what hangs over one edge comes in at the opposite one.
bool is_solid_ground(const World& world, Point at) {
    const int laps = world.wrap ? 1 : 0;
    for (int y = -laps; y <= laps; ++y) {
        for (int x = -laps; x <= laps; ++x) {
            if (world.obstacles.is_solid(world.wrap ? at + Point(x, y) * world.bounds.size() : at))
                return true;
        }
    }
    return false;
}

/// A software device is several times slower than the CPU version. Throws if there is no device at all.
bool wants_device(const WaveHardware& hardware) {
    if (hardware.backend != WaveBackend::Auto) return hardware.backend == WaveBackend::Vulkan;
    if (!hardware.device_choice.empty()) return true;
    const gpu::DeviceInfo best =
        hardware.device ? gpu::info_of(*hardware.device) : gpu::list_devices().front();
    return best.kind != gpu::DeviceKind::Software;
}

}  // namespace

Waves::State::State(const WaveSetup& setup, WaveHardware wanted)
    : hardware(std::move(wanted)), schedule(setup), audience(setup.listeners) {
    // A request that cannot be met is refused now, rather than at the first wave.
    const bool insists = hardware.backend == WaveBackend::Vulkan || !hardware.device_choice.empty();
    if (insists && hardware.backend != WaveBackend::Cpu) start_engine();
}

void Waves::State::start_engine() {
    if (engine) return;
    try {
        if (wants_device(hardware)) {
            if (!hardware.device) hardware.device = gpu::open_device(hardware.device_choice);
            engine = kernel::make_vulkan_engine(hardware.device, hardware.buffer_limit);
            on_vulkan = true;
        }
    } catch (const gpu::Error& error) {
        if (hardware.backend == WaveBackend::Vulkan) throw;
        warnings.push_back(fmt::format("The waves run on the CPU, since {}", error.what()));
    }
    if (!engine) engine = kernel::make_cpu_engine();
    clear_exposure();
}

void Waves::State::use_engine(FunctionRef<void(kernel::Engine&)> use) {
    if (!failure.empty()) throw gpu::Error(failure);
    try {
        use(*engine);
    } catch (const gpu::Error& error) {
        failure =
            fmt::format("the waves cannot go on: {}; --waves cpu runs them without a device", error.what());
        throw gpu::Error(failure);
    }
}

void Waves::State::clear_exposure() {
    use_engine([&](kernel::Engine& held) { held.load_exposure(std::vector<uint32_t>(exposure.words())); });
}

void Waves::State::follow_exposure(const World& world, const WaveParams& params) {
    const ExposureLayout wanted = ExposureLayout::of(world, params);
    if (std::exchange(exposure, wanted) == wanted) return;
    if (engine) clear_exposure();
    if (params.exposure_cell > 0 && exposure.cell > params.exposure_cell) {
        warnings.push_back(fmt::format(
            "The exposure map holds about {:.0f} cells at most, so its cell is {:.3g} m, not {} m",
            kMostExposureCells, exposure.cell, params.exposure_cell));
    }
}

void Waves::State::warn_once(bool& warned, std::string_view text) {
    if (!std::exchange(warned, true)) warnings.emplace_back(text);
}

void Waves::State::note_muffled(const Emission& emission) {
    ++muffled;
    // A car in a passage under a house is nobody's mistake.
    const bool was_asked_for = emission.source == Source::Placed || emission.source == Source::Emitter;
    if (!was_asked_for || ++muffled_warnings > kMostMuffledWarnings) return;
    warnings.push_back(fmt::format(
        "No wave starts at ({:.1f}, {:.1f}): that is inside a rock or a building{}", emission.at.x,
        emission.at.y, muffled_warnings == kMostMuffledWarnings ? ". Further ones are only counted" : ""));
}

void Waves::State::emit(const World& world, const WaveParams& params, const Tick& tick) {
    const Point size = world.bounds.size();
    fades_otherwise =
        flight.advance(params, tick, world.wrap ? kMostLaps * std::min(size.x, size.y) : INFINITY);
    is_muffled.resize(due.size());
    parallel_each(due.size(), kEmissionsPerChunk, [&](size_t i) {
        if (world.wrap) due[i].at = wrapped_into(world.bounds, due[i].at);
        is_muffled[i] = is_solid_ground(world, due[i].at);
    });
    arrivals.births.clear();
    arrivals.sectors.clear();
    arrivals.beams.clear();
    const uint64_t dropped_before = dropped;
    bool cut_short = false;
    for (size_t i = 0; i < due.size(); ++i) {
        if (is_muffled[i]) {
            note_muffled(due[i]);
        } else if (std::cmp_less(flight.alive(), params.max_alive)) {
            flight.launch(due[i], tick, arrivals);
            cut_short =
                cut_short || flight.source(due[i].source).reach < flight.source(due[i].source).fades_at;
        } else {
            ++dropped;
        }
    }
    if (dropped > dropped_before) {
        warn_once(warned_of_number, fmt::format("{} waves are in flight, so further ones are only counted as "
                                                "dropped; raise waves.max_alive to let them start",
                                                flight.alive()));
    }
    if (cut_short) {
        warn_once(warned_of_laps,
                  fmt::format("Waves end after {} laps of a world that wraps, and these will not "
                              "have faded to waves.threshold by then",
                              kMostLaps));
    }
}

void Waves::State::write_source_rules() {
    for (size_t kind = 0; kind < kSourceNames.size(); ++kind) {
        const SourceState& source = flight.source(static_cast<Source>(kind));
        rules.sources[kind] = {.odometer = kernel::split(source.odometer),
                               .energy = static_cast<float>(source.constants.energy),
                               .mu = static_cast<float>(source.constants.mu),
                               .speed = static_cast<float>(source.constants.speed),
                               .reach = static_cast<float>(source.reach)};
    }
    const SourceState& any = flight.source(Source::Placed);
    rules.features =
        feature(wraps, kernel::kWrapping) | feature(any.spreading == Spreading::Sphere, kernel::kSpherical);
    rules.threshold = static_cast<float>(any.threshold);
    rules.reflections = echoes.reflections;
    rules.diffractions = echoes.diffractions;
    rules.absorption = static_cast<float>(echoes.absorption);
    rules.per_detour = static_cast<float>(40 * echoes.pitch / kSpeedOfSound);
}

void Waves::State::write_world_rules(const World& world, const WaveParams& params) {
    obstacles.follow(world);
    rules.walls = obstacles.walls().grid;
    rules.rocks = obstacles.rocks().grid;
    rules.exposure = exposure.grid();
    rules.period = kernel::place_of(world.wrap ? world.bounds.size() : Point(0));
    rules.features |= feature(params.shadow == RockShadow::Exact, kernel::kExactShadows) |
                      feature(rules.walls.size.x > 0, kernel::kAnyWalls) |
                      feature(rules.rocks.size.x > 0, kernel::kAnyRocks) |
                      feature(rules.exposure.size.x > 0, kernel::kExposureMap);
    rules.ring_depth = obstacles.ring_depth();
    rules.most_swaths = swaths_per_ring(flight.alive());
}

void Waves::State::write_rules(const World& world, const WaveParams& params) {
    const bool stale =
        fades_otherwise || echoes != params.echoes || traced_revision != world.obstacles.revision();
    echoes = params.echoes;
    traced_revision = world.obstacles.revision();
    write_source_rules();
    write_world_rules(world, params);

    const bool scouting = rules.walls.size.x > 0 &&
                          (echoes.reflections + echoes.diffractions > 0 || obstacles.any_wall_transmits());
    if (!scouting && !engine->has_beams()) return;
    obstacles.follow_for_beams(world, echoes.diffractions > 0);
    rules.faces = obstacles.faces().grid;
    rules.corners = obstacles.corners().grid;
    rules.features |= kernel::kEchoes | feature(scouting, kernel::kScouting) |
                      feature(stale, kernel::kRetracing) |
                      feature(!obstacles.faces().surfaces.empty(), kernel::kOwnSurfaces);
    rules.most_beams = static_cast<uint32_t>(std::min(params.max_echoes / flight.alive(), kMostBeamsOfAWave));
}

Waves::Waves(const WaveSetup& setup, WaveHardware hardware)
    : state_(std::make_unique<State>(setup, std::move(hardware))) {}
Waves::Waves(Waves&& other) noexcept = default;
Waves& Waves::operator=(Waves&& other) noexcept = default;
Waves::~Waves() = default;

void Waves::apply(const WaveCommand& command, const Tick& tick) {
    state_->schedule.apply(command, tick);
}

void Waves::begin_step(const World& world, const WaveParams& params, const Tick& tick,
                       const WaveInputs& inputs, StageTimes& times) {
    State& state = *state_;
    state.wraps = world.wrap;
    state.follow_exposure(world, params);
    state.due.clear();
    state.schedule.take_due(tick, state.due);
    state.due.insert(state.due.end(), inputs.emissions.begin(), inputs.emissions.end());
    if (state.flight.alive() == 0 && state.due.empty()) return;

    times.run("waves.emit", [&] { state.emit(world, params, tick); });
    if (state.flight.alive() == 0) return;
    times.run("waves.prepare", [&] {
        state.start_engine();
        state.write_rules(world, params);
    });
    times.run("waves.ears", [&] {
        state.audience.gather(world, inputs.groups, inputs.microphone, state.flight, tick, state.rules);
    });
    state.use_engine([&](kernel::Engine& engine) {
        engine.begin_step({state.rules, state.arrivals, state.obstacles, state.audience.ears()}, times);
    });
    state.updates += state.flight.alive();
    state.stepping = true;
}

void Waves::finish_step(StageTimes& times) {
    State& state = *state_;
    state.results.heard.clear();
    state.results.deaths.clear();
    if (!std::exchange(state.stepping, false)) {
        state.audience.deliver({}, state.flight);
        return;
    }

    state.use_engine([&](kernel::Engine& engine) { engine.finish_step(state.results, times); });
    if (std::exchange(state.results.overrun, false)) {
        state.warn_once(
            state.warned_of_echoes,
            fmt::format(
                "A wave has lost its echoes, since they came to more than {} arcs: it may have its share of "
                "waves.max_echoes, and {} at most. Lower waves.reflections or waves.diffractions, or raise "
                "waves.absorption",
                state.rules.most_beams, kMostBeamsOfAWave));
    }
    times.run("waves.deliver", [&] {
        state.audience.deliver(state.results.heard, state.flight);
        for (const uint32_t slot : state.results.deaths) state.flight.retire(slot);
    });
}

bool Waves::may_be_heard(uint32_t sources, std::span<const Emission> emissions, const Tick& tick) const {
    const auto is_wanted = [&](const Emission& emission) { return (sources & bit_of(emission.source)) != 0; };
    return (sources & (state_->flight.live_sources() | state_->schedule.sources_due(tick))) != 0 ||
           std::ranges::any_of(emissions, is_wanted);
}

std::span<const Hearing> Waves::hearings(size_t group) const {
    return state_->audience.hearings(group + 1);
}

std::span<const Hearing> Waves::listener_hearings() const {
    return state_->audience.hearings(0);
}

std::span<const Hearing> Waves::microphone_hearings() const {
    return state_->audience.microphone_hearings();
}

std::span<const Listener> Waves::listeners() const {
    return state_->audience.listeners();
}

std::span<const Emitter> Waves::emitters() const {
    return state_->schedule.emitters();
}

size_t Waves::alive() const {
    return state_->flight.alive();
}

std::shared_ptr<gpu::Device> Waves::device() const {
    return state_->on_vulkan ? state_->hardware.device : nullptr;
}

WaveHardware Waves::settle_hardware() {
    state_->start_engine();
    WaveHardware settled = state_->hardware;
    settled.backend = state_->on_vulkan ? WaveBackend::Vulkan : WaveBackend::Cpu;
    return settled;
}

Figures Waves::figures() const {
    const State& state = *state_;
    const std::string idle_device = state.engine ? "CPU" : "none needed";
    return {{"backend", state.on_vulkan ? "vulkan" : "cpu"},
            {"device", state.on_vulkan ? gpu::info_of(*state.hardware.device).name : idle_device},
            {"emitted", state.flight.emitted()},
            {"alive", uint64_t{alive()}},
            {"updates", state.updates},
            {"heard", state.audience.total()},
            {"muffled", state.muffled},
            {"dropped", state.dropped}};
}

Messages Waves::take_warnings() {
    return std::exchange(state_->warnings, {});
}

}  // namespace throng
