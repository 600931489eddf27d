#include "waves/flight.hpp"

#include <algorithm>
#include <utility>

#include "core/validate.hpp"

namespace throng {

double fading_radius(WaveConstants constants, double intensity, Spreading spreading) {
    constants.radius = 1e-12;
    return reach_of(constants, intensity, spreading);
}

bool Flight::advance(const WaveParams& params, const Tick& tick, double furthest) {
    emitted_before_step_ = emitted_;
    dt_ = tick.dt;
    bool fades_otherwise = false;
    for (size_t kind = 0; kind < sources_.size(); ++kind) {
        SourceState& source = sources_[kind];
        const WaveConstants constants = constants_of(params, static_cast<Source>(kind));
        if (constants != source.constants || params.threshold != source.threshold ||
            params.spreading != source.spreading) {
            source.constants = constants;
            source.threshold = params.threshold;
            source.spreading = params.spreading;
            const double fades_at = fading_radius(constants, params.threshold, params.spreading);
            if (std::exchange(source.fades_at, fades_at) != fades_at && alive_by_source_[kind] > 0)
                fades_otherwise = true;
        }
        source.reach = std::min(source.fades_at, furthest);
        source.odometer = (alive_by_source_[kind] > 0 ? source.odometer : 0) + constants.speed * tick.dt;
    }
    return fades_otherwise;
}

void Flight::launch(const Emission& emission, const Tick& tick, kernel::Arrivals& arrivals) {
    const auto id = static_cast<uint32_t>(emitted_++);
    const SourceState& state = source(emission.source);
    if (state.constants.radius > state.reach) return;
    if (free_slots_.empty()) {
        free_slots_.push_back(static_cast<uint32_t>(records_.size()));
        records_.emplace_back();
    }
    const uint32_t slot = free_slots_.back();
    free_slots_.pop_back();
    const double age = std::max(tick.end_time() - emission.time, 0.0);
    records_[slot] = {.origin = emission.at,
                      .mark = state.odometer - (state.constants.radius + state.constants.speed * age),
                      .first_radius = static_cast<float>(state.constants.radius),
                      .id = id,
                      .source = emission.source,
                      .alive = true};
    ++alive_by_source_[static_cast<size_t>(emission.source)];
    arrivals.births.push_back(birth_of(slot));
    // It is swept from its very origin, so that nothing leaks through a wall inside its initial radius.
    arrivals.sectors.push_back({slot, 0, kernel::kWholeTurn, 0});
}

void Flight::retire(uint32_t slot) {
    records_[slot].alive = false;
    --alive_by_source_[static_cast<size_t>(records_[slot].source)];
    free_slots_.push_back(slot);
}

double Flight::radius_before_step(const WaveRecord& wave) const {
    const bool is_new =
        wave.id - static_cast<uint32_t>(emitted_before_step_) < emitted_ - emitted_before_step_;
    return is_new ? 0 : radius_of(wave) - source(wave.source).constants.speed * dt_;
}

double Flight::intensity_of(const WaveRecord& wave) const {
    WaveConstants constants = source(wave.source).constants;
    constants.radius = wave.first_radius;
    return intensity_at(constants, radius_of(wave), source(wave.source).spreading);
}

uint32_t Flight::live_sources() const {
    uint32_t sources = 0;
    for (size_t kind = 0; kind < sources_.size(); ++kind) {
        if (alive_by_source_[kind] > 0) sources |= bit_of(static_cast<Source>(kind));
    }
    return sources;
}

std::vector<uint32_t> Flight::slots_by_age() const {
    std::vector<uint32_t> slots;
    slots.reserve(alive());
    for (uint32_t slot = 0; slot < records_.size(); ++slot) {
        if (records_[slot].alive) slots.push_back(slot);
    }
    // Counted from the next id, which keeps the order when the ids wrap round.
    std::ranges::sort(slots, {},
                      [&](uint32_t slot) { return records_[slot].id - static_cast<uint32_t>(emitted_); });
    return slots;
}

kernel::Birth Flight::birth_of(uint32_t slot) const {
    const WaveRecord& wave = records_[slot];
    return {.wave = {kernel::place_of(wave.origin), kernel::split(wave.mark), wave.first_radius,
                     static_cast<uint32_t>(wave.source)},
            .slot = slot};
}

void Flight::transfer(Archive& archive) {
    std::vector<WaveRecord> waves;
    for (const uint32_t slot : slots_by_age()) waves.push_back(records_[slot]);
    archive("sources", sources_, "emitted", emitted_, "waves", waves);
    if (!archive.is_restoring()) return;
    records_ = std::move(waves);
    free_slots_.clear();
    alive_by_source_ = {};
    constexpr Expect kWave("a wave in flight");
    for (const SourceState& kind : sources_) {
        kWave.within(1e-6, 1e9, kind.constants.energy, kind.constants.radius, kind.constants.mu,
                     kind.constants.speed);
        kWave.within(0, 1e10, kind.threshold, kind.fades_at, kind.reach);
        kWave.within(0, 1e16, kind.odometer);
        kWave.kind(kind.spreading, Spreading::Sphere);
    }
    for (const WaveRecord& wave : records_) {
        validate(Emission{wave.origin, 0, wave.source});
        kWave.flag(wave.alive);
        kWave.that(wave.alive);
        kWave.within(1e-6, 1e10, wave.first_radius, radius_of(wave));
        ++alive_by_source_[static_cast<size_t>(wave.source)];
    }
}

}  // namespace throng
