#include "waves/schedule.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "core/validate.hpp"

namespace throng {
namespace {

/// A time on the border of two steps belongs to the later one, whichever way the sum of the steps has
/// rounded.
bool is_due(double time, const Tick& tick) {
    return time < tick.end_time() - 1e-6 * tick.dt;
}

Emitter validated(const Emitter& emitter) {
    if (emitter.frequency > 0 && emitter.frequency <= kHighestEmitterFrequency) return emitter;
    throw InputError("The emitter at ({}, {}) has a frequency of {} Hz; it must be above 0 and at most {}",
                     emitter.at.x, emitter.at.y, emitter.frequency, kHighestEmitterFrequency);
}

}  // namespace

WaveSchedule::WaveSchedule(const WaveSetup& setup)
    : waiting_(setup.waves.rbegin(), setup.waves.rend()), emitted_(setup.emitters.size()) {
    std::ranges::stable_sort(waiting_, std::greater(), &Emission::time);
    for (const Emitter& emitter : setup.emitters) emitters_.push_back(validated(emitter));
}

void WaveSchedule::apply(const WaveCommand& command, const Tick& tick) {
    const auto emit = [&](const EmitWave& wave) {
        const auto place = std::ranges::lower_bound(waiting_, tick.time, std::greater(), &Emission::time);
        waiting_.insert(place, {wave.at, tick.time, wave.source});
    };
    const auto place = [&](const PlaceEmitter& placed) {
        emitters_.push_back(validated(placed.emitter));
        emitters_.back().start += tick.time;
        emitted_.push_back(0);
    };
    const auto erase = [&](const EraseEmitters& disc) {
        size_t kept = 0;
        for (size_t i = 0; i < emitters_.size(); ++i) {
            if (glm::distance(emitters_[i].at, disc.centre) <= disc.radius) continue;
            emitters_[kept] = emitters_[i];
            emitted_[kept++] = emitted_[i];
        }
        emitters_.resize(kept);
        emitted_.resize(kept);
    };
    std::visit(Overloaded{emit, place, erase}, command);
}

double WaveSchedule::next_time_of(size_t emitter) const {
    return emitters_[emitter].start + static_cast<double>(emitted_[emitter]) / emitters_[emitter].frequency;
}

uint32_t WaveSchedule::sources_due(const Tick& tick) const {
    uint32_t sources = 0;
    for (auto wave = waiting_.rbegin(); wave != waiting_.rend() && is_due(wave->time, tick); ++wave) {
        sources |= bit_of(wave->source);
    }
    for (size_t i = 0; i < emitters_.size(); ++i) {
        if (is_due(next_time_of(i), tick)) sources |= bit_of(emitters_[i].source);
    }
    return sources;
}

void WaveSchedule::take_due(const Tick& tick, std::vector<Emission>& emissions) {
    // What was timed before the run began happens at its beginning, as in a script.
    for (; !waiting_.empty() && is_due(waiting_.back().time, tick); waiting_.pop_back()) {
        emissions.push_back(waiting_.back());
        emissions.back().time = std::max(emissions.back().time, tick.time);
    }
    for (size_t i = 0; i < emitters_.size(); ++i) {
        if (next_time_of(i) < tick.time - 1) emitted_[i] = 0;  // only a damaged state lags so far
        if (emitted_[i] == 0) emitters_[i].start = std::max(emitters_[i].start, tick.time);
        for (; is_due(next_time_of(i), tick); ++emitted_[i]) {
            emissions.push_back({emitters_[i].at, next_time_of(i), emitters_[i].source});
        }
    }
}

void WaveSchedule::transfer(Archive& archive) {
    archive("waiting", waiting_, "emitters", emitters_, "emitted", emitted_);
    if (!archive.is_restoring()) return;
    Expect("the list of emitters").that(emitted_.size() == emitters_.size());
    validate_each(waiting_);
    for (const Emitter& emitter : emitters_)
        validate(Emission{validated(emitter).at, emitter.start, emitter.source});
}

}  // namespace throng
