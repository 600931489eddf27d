#include "waves/hearing.hpp"

#include <tbb/parallel_sort.h>

#include <stdexcept>
#include <tuple>
#include <utility>

#include "core/parallel.hpp"
#include "core/validate.hpp"

namespace throng {
namespace {

constexpr size_t kHearingsPerChunk = 4096;

/// The furthest at which any of the groups notices the source.
float audible_radius(std::span<const EarGroup> groups, const SourceState& state, Source source) {
    constexpr double kRounding = 1.001;  // the shaders decide, by intensity
    double faintest = std::numeric_limits<double>::infinity();
    for (const EarGroup& group : groups) {
        if (!group.ears.empty() && (group.sources & bit_of(source)) != 0)
            faintest = std::min<double>(faintest, group.threshold);
    }
    if (std::isinf(faintest)) return 0;
    return static_cast<float>(kRounding * (faintest > state.threshold
                                               ? fading_radius(state.constants, faintest, state.spreading)
                                               : state.reach));
}

bool comes_before(const Hearing& a, const Hearing& b) {
    return std::tie(a.time, a.wave, a.origin.x, a.origin.y, a.intensity, a.toward.x, a.toward.y,
                    a.path_length, a.bounces, a.diffractions) <
           std::tie(b.time, b.wave, b.origin.x, b.origin.y, b.intensity, b.toward.x, b.toward.y,
                    b.path_length, b.bounces, b.diffractions);
}

}  // namespace

Audience::Audience(std::vector<Listener> listeners) : listeners_(std::move(listeners)) {
    for (uint32_t i = 0; i < listeners_.size(); ++i) listener_ears_.push_back({listeners_[i].at, i});
}

void Audience::map_earshot(const World& world, const Flight& flight, const kernel::Rules& rules) {
    size_t ears = 0;
    for (const EarGroup& group : groups_) ears += group.ears.size();
    // Mapping a wave costs about what leaving an ear out saves.
    if (world.wrap || flight.records().size() > ears) {
        earshot_.cover_everything();
        return;
    }
    earshot_.clear(world.bounds, std::ranges::max(rules.sources, {}, &kernel::SourceRules::audible).audible);
    for (const WaveRecord& wave : flight.records()) {
        const double audible = rules.sources[static_cast<size_t>(wave.source)].audible;
        if (wave.alive && flight.radius_before_step(wave) < audible)
            earshot_.add(wave.origin, std::min(flight.radius_of(wave), audible));
    }
}

void Audience::gather(const World& world, std::span<const EarGroup> groups,
                      const std::optional<Ear>& microphone, const Flight& flight, const Tick& tick,
                      kernel::Rules& rules) {
    if (groups.size() + 2 > kernel::kMostGroups) throw std::logic_error("too many groups of ears");
    period_ = world.wrap ? world.bounds.size() : Point(0);
    end_time_ = tick.end_time();
    groups_.assign(1, {listener_ears_});
    groups_.insert(groups_.end(), groups.begin(), groups.end());
    if (microphone) {
        groups_.resize(kernel::kMostGroups);
        groups_.back().ears = {&*microphone, 1};
    }
    const uint32_t live_sources = flight.live_sources();
    for (size_t i = 0; i < groups_.size(); ++i) {
        groups_[i].sources &= live_sources;
        if (groups_[i].sources == 0) groups_[i].ears = {};
        rules.groups[i] = {groups_[i].sources, groups_[i].threshold};
    }
    for (size_t kind = 0; kind < kSourceNames.size(); ++kind) {
        const auto source = static_cast<Source>(kind);
        rules.sources[kind].audible = audible_radius(groups_, flight.source(source), source);
    }
    map_earshot(world, flight, rules);
    ears_.build(world, groups_, tick.dt, earshot_);
    rules.ears = ears_.grid();
    if (ears_.nodes().empty()) {
        for (kernel::SourceRules& source : rules.sources) source.audible = 0;
    }
}

Hearing Audience::hearing_of(const kernel::Heard& heard, const Flight& flight) const {
    const WaveRecord& wave = flight[heard.wave];
    const double passed_by = flight.radius_of(wave) - std::max(heard.radius, wave.first_radius);
    return {.origin = wave.origin - Point(heard.lap) * period_,
            .time = end_time_ - passed_by / flight.source(wave.source).constants.speed,
            .intensity = heard.intensity,
            .listener = ears_.id_of(heard.ear),
            .wave = wave.id,
            .source = wave.source,
            .diffractions = static_cast<uint8_t>(heard.turns / kernel::kBend),
            .bounces = static_cast<uint16_t>(heard.turns % kernel::kBend),
            .toward = heard.toward + 0.0F,  // no -0, so that due west is π
            .path_length = heard.radius};
}

void Audience::deliver(std::span<const kernel::Heard> heard, const Flight& flight) {
    if (std::exchange(is_silent_, heard.empty()) && is_silent_) return;
    entries_.resize(heard.size());
    parallel_each(heard.size(), kHearingsPerChunk, [&](size_t i) {
        const uint64_t group = ears_.nodes()[heard[i].ear].group;
        entries_[i] = {group << 32U | ears_.id_of(heard[i].ear), static_cast<uint32_t>(i)};
    });
    const auto is_earlier = [&](const Entry& a, const Entry& b) {
        if (a.ear != b.ear) return a.ear < b.ear;
        return comes_before(hearing_of(heard[a.heard], flight), hearing_of(heard[b.heard], flight));
    };
    if (entries_.size() > 1)
        without_cancellation([&] { tbb::parallel_sort(entries_.begin(), entries_.end(), is_earlier); });
    std::span<const Entry> rest = entries_;
    for (uint64_t group = 0; group < hearings_.size(); ++group) {
        const size_t count =
            std::ranges::lower_bound(rest, (group + 1) << 32U, {}, &Entry::ear) - rest.begin();
        hearings_[group].resize(count);
        if (count == 0) continue;
        parallel_each(count, kHearingsPerChunk,
                      [&](size_t i) { hearings_[group][i] = hearing_of(heard[rest[i].heard], flight); });
        rest = rest.subspan(count);
    }
    microphone_hearings_ = std::exchange(hearings_.back(), {});
    total_ += heard.size() - microphone_hearings_.size();
}

void Audience::transfer(Archive& archive) {
    archive("hearings", hearings_, "total", total_);
    if (!archive.is_restoring()) return;
    is_silent_ = false;
    for (const std::vector<Hearing>& hearings : hearings_) validate_each(hearings);
    for (const Hearing& hearing : hearings_[0])
        Expect("a hearing").below(listeners_.size(), hearing.listener);
}

}  // namespace throng
