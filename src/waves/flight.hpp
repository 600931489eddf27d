// The host's record of the waves in flight. Their arcs are the engine's.
#pragma once

#include <array>
#include <vector>

#include "waves/engine/engine.hpp"
#include "waves/params.hpp"

namespace throng {

struct WaveRecord {
    Point origin{};
    double mark = 0;  ///< the odometer of its source when its radius was 0
    float first_radius = 0;
    uint32_t id = 0;
    Source source = Source::Placed;
    bool alive = false;

    void transfer(Archive& archive) {
        archive("origin", origin, "mark", mark, "first_radius", first_radius, "id", id, "source", source,
                "alive", alive);
    }
};

/// What the waves of one kind share.
struct SourceState {
    WaveConstants constants;
    double threshold = 0;
    Spreading spreading = Spreading::Circle;
    double fades_at = 0;  ///< the radius at which the intensity falls to the threshold
    /// A wave in flight ends there, whatever its initial radius. Below `fades_at` only in a world that wraps.
    double reach = 0;
    /// How far its fronts have grown in all. Each wave has a mark on it, so a new speed takes over smoothly.
    double odometer = 0;

    void transfer(Archive& archive) {
        archive("constants", constants, "threshold", threshold, "fades_at", fades_at, "reach", reach,
                "odometer", odometer, "spreading", spreading);
    }
};

/// A slot is only where a wave is kept: no result depends on it.
class Flight {
public:
    /// Takes up the present constants and grows all fronts by a step. None will grow beyond `furthest`.
    /// Returns whether any wave in flight fades otherwise than before.
    bool advance(const WaveParams& params, const Tick& tick, double furthest);
    /// Adds a wave that was emitted by the end of that step, unless it is too faint from the start.
    void launch(const Emission& emission, const Tick& tick, kernel::Arrivals& arrivals);
    void retire(uint32_t slot);

    const WaveRecord& operator[](uint32_t slot) const { return records_[slot]; }
    std::span<const WaveRecord> records() const { return records_; }
    const SourceState& source(Source kind) const { return sources_[static_cast<size_t>(kind)]; }
    double radius_of(const WaveRecord& wave) const { return source(wave.source).odometer - wave.mark; }
    /// During a step: where it began that step; 0 if it was launched in it.
    double radius_before_step(const WaveRecord& wave) const;
    double intensity_of(const WaveRecord& wave) const;
    size_t alive() const { return records_.size() - free_slots_.size(); }
    uint64_t emitted() const { return emitted_; }
    /// The sources that have a wave in flight.
    uint32_t live_sources() const;
    /// The slots in use, oldest wave first.
    std::vector<uint32_t> slots_by_age() const;
    kernel::Birth birth_of(uint32_t slot) const;

    /// The records go oldest first, and are restored to slots 0, 1, 2 and so on.
    void transfer(Archive& archive);

private:
    std::array<SourceState, kSourceNames.size()> sources_{};
    std::array<size_t, kSourceNames.size()> alive_by_source_{};
    std::vector<WaveRecord> records_;
    std::vector<uint32_t> free_slots_;
    uint64_t emitted_ = 0;
    uint64_t emitted_before_step_ = 0;
    double dt_ = 0;
};

/// The radius at which a front has faded to `intensity`, had it started as a point.
double fading_radius(WaveConstants constants, double intensity, Spreading spreading);

}  // namespace throng
