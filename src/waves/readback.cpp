// All that reads the arcs back from the engine: views, the saved state and the check.

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/angle.hpp"
#include "core/parallel.hpp"
#include "core/validate.hpp"
#include "gpu/buffer.hpp"
#include "waves/engine/kernel.hpp"
#include "waves/state.hpp"

namespace throng {
namespace {

constexpr int64_t kTurnOfBearings = int64_t{1} << 32U;

/// For a bearing counted from −half a turn to half a turn.
double angle_of(int64_t bearing) {
    const double quarters = std::abs(static_cast<double>(bearing)) / kernel::kQuarterTurn;
    const double x = 1 - quarters;
    return std::copysign(std::atan2(1 - std::abs(x), x), static_cast<double>(bearing));
}

void append_arcs(const kernel::Sector& sector, std::vector<Arc>& arcs) {
    if (sector.width == kernel::kWholeTurn) {
        arcs.push_back({-kPi, kPi});
        return;
    }
    const int64_t start = static_cast<int32_t>(sector.start);
    const int64_t end = start + sector.width;
    arcs.push_back({angle_of(start), angle_of(std::min(end, kTurnOfBearings / 2))});
    if (end > kTurnOfBearings / 2) arcs.push_back({-kPi, angle_of(end - kTurnOfBearings)});
}

void append_echoes(const kernel::Rules& rules, const kernel::Beam& beam, const kernel::Wave& wave,
                   std::vector<LiveEcho>& echoes) {
    kernel::Kernel kernel{rules};
    for (uint32_t part = 0; part < 2 && beam.state == kernel::kTraced; ++part) {
        const kernel::Beam live = kernel.live_part(beam, part);
        if (live.width == 0) continue;
        const float range = live.radius - live.offset;
        echoes.push_back(
            {Point(live.origin.x, live.origin.y) + Point(live.origin.z, live.origin.w), range,
             kernel.echo_intensity(live, wave, kernel.loudest_direction(live) * range, live.radius),
             live.turns % kernel::kBend, live.turns / kernel::kBend, live.entry});
        append_arcs({0, live.start, live.width}, echoes.back().arcs);
    }
}

void validate_beam(const kernel::Beam& beam, size_t waves) {
    constexpr Expect kBeam("an echo of a wave");
    constexpr double kFurthest = 1e10;
    kBeam.below(waves, beam.wave);
    kBeam.that(beam.state == kernel::kUntraced || beam.state == kernel::kTraced);
    kBeam.that(beam.width >= kernel::kSlack);
    kBeam.up_to(2 * kFurthestSaved, beam.origin.x, beam.origin.y);
    kBeam.up_to(1, beam.origin.z, beam.origin.w);
    kBeam.up_to(kFurthest, beam.image.x, beam.image.y, beam.entry.x, beam.entry.y, beam.stop.x, beam.stop.y);
    kBeam.within(0, 1, beam.gain);
    kBeam.within(0, kFurthest, beam.offset, beam.radius, beam.wake, beam.until);
}

/// Replaces each item's slot by the place of its wave in `slots_by_age`.
template <class Item>
void rank(std::vector<Item>& items, std::span<const uint32_t> slots_by_age, size_t slots) {
    std::vector<uint32_t> ranks(slots);
    for (uint32_t place = 0; place < slots_by_age.size(); ++place) ranks[slots_by_age[place]] = place;
    for (Item& item : items) item.wave = ranks.at(item.wave);
}

/// Whether a building stands between the entry, or else the centre, and the middle of the arc. Unlike rocks
/// and placed walls, buildings cannot have come after the front.
bool has_passed_a_building(const World& world, Point centre, double radius, Point entry, const Arc& arc) {
    // The middle of a narrower arc may be within rounding of a corner.
    constexpr double kNarrowest = 1e-4;  // rad
    constexpr double kSlack = 0.01;      // m
    if (arc.end - arc.start < kNarrowest) return false;
    const Point heading = direction((arc.start + arc.end) / 2);
    const double height = glm::length(entry);
    const double first = height > 0 ? (height + kSlack) * height / glm::dot(entry, heading) : kSlack;
    const double last = radius * 0.9999 - kSlack;
    if (first <= 0 || first >= last) return false;
    const Point from = centre + heading * first;
    const Point to = centre + heading * last;
    const std::span<const Wall> buildings = world.obstacles.building_walls();
    bool passed = false;
    world.obstacles.for_each_wall(Box::spanning(from, to), [&](const Wall& wall) {
        const bool is_built = std::less_equal()(buildings.data(), &wall) &&
                              std::less()(&wall, buildings.data() + buildings.size());
        passed = passed || (is_built && segment_crossing(from, to, wall.a, wall.b));
    });
    return passed;
}

std::string_view fault_of(const World& world, const LiveWave& wave, const SourceState& source) {
    if (!std::isfinite(wave.radius + wave.intensity + wave.origin.x + wave.origin.y))
        return "is not a number";
    if (wave.intensity < 0.999 * source.threshold && wave.radius > source.reach)
        return "has outlived its threshold";
    if (wave.arcs.empty() && !wave.has_beams) return "has no arc left, yet lives";
    double covered_to = -kPi;
    for (const Arc& arc : wave.arcs) {
        if (arc.start < covered_to || arc.end <= arc.start) return "has arcs that overlap";
        if (has_passed_a_building(world, wave.origin, wave.radius, {}, arc))
            return "has passed through a building";
        covered_to = arc.end;
    }
    for (const LiveEcho& echo : wave.echoes) {
        for (const Arc& arc : echo.arcs) {
            if (has_passed_a_building(world, echo.centre, echo.radius, echo.entry, arc))
                return "has an echo that has passed through a building";
        }
    }
    return {};
}

}  // namespace

std::vector<kernel::Sector> Waves::State::ranked_sectors(std::span<const uint32_t> slots_by_age) {
    if (slots_by_age.empty()) return {};
    std::vector<kernel::Sector> sectors;
    use_engine([&](kernel::Engine& held) { sectors = held.read_sectors(); });
    rank(sectors, slots_by_age, flight.records().size());
    std::ranges::sort(sectors, {}, [](const kernel::Sector& sector) {
        return uint64_t{sector.wave} << 32U | sector.start;
    });
    return sectors;
}

std::vector<kernel::Beam> Waves::State::ranked_beams(std::span<const uint32_t> slots_by_age) {
    if (slots_by_age.empty()) return {};
    std::vector<kernel::Beam> beams;
    use_engine([&](kernel::Engine& held) { beams = held.read_beams(); });
    rank(beams, slots_by_age, flight.records().size());
    using Words = std::array<uint32_t, sizeof(kernel::Beam) / sizeof(uint32_t)>;
    std::ranges::sort(beams, [](const kernel::Beam& a, const kernel::Beam& b) {
        if (a.wave != b.wave) return a.wave < b.wave;
        return a.start != b.start ? a.start < b.start : std::bit_cast<Words>(a) < std::bit_cast<Words>(b);
    });
    return beams;
}

std::vector<uint32_t> Waves::State::exposure_sums() {
    std::vector<uint32_t> sums;
    if (engine && exposure.words() > 0)
        use_engine([&](kernel::Engine& held) { sums = held.read_exposure(); });
    return sums;
}

void Waves::State::load(std::vector<kernel::Sector> sectors, std::vector<kernel::Beam> beams,
                        std::span<const uint32_t> sums) {
    constexpr Expect kArc("an arc of a wave");
    kArc.flag(wraps);
    for (const kernel::Sector& sector : sectors) {
        kArc.below(flight.alive(), sector.wave);
        kArc.within(0, 1e10, sector.radius);
    }
    for (const kernel::Beam& beam : beams) validate_beam(beam, flight.alive());
    Expect("the constants of the echoes")
        .within(0, 1e5, echoes.reflections, echoes.absorption, echoes.diffractions, echoes.pitch);
    constexpr Expect kExposure("the exposure map");
    kExposure.within(0, kMostExposureCells + 1, exposure.size.x, exposure.size.y);
    kExposure.within(0, kFurthestSaved, exposure.cell);
    kExposure.place(exposure.corner);
    kExposure.that(exposure.words() <= 8 * kMostExposureCells &&
                   (sums.empty() || sums.size() == exposure.words()));
    obstacles.distrust_revision();
    if (!engine && flight.alive() == 0 && sums.empty()) return;
    start_engine();
    arrivals = {.sectors = std::move(sectors), .beams = std::move(beams)};
    for (uint32_t slot = 0; slot < flight.alive(); ++slot) arrivals.births.push_back(flight.birth_of(slot));
    use_engine([&](kernel::Engine& held) {
        held.load_waves(arrivals);
        held.load_exposure(sums.empty() ? std::vector<uint32_t>(exposure.words()) : sums);
    });
    write_source_rules();
}

void Waves::transfer(Archive& archive) {
    State& state = *state_;
    std::vector<kernel::Sector> sectors;
    std::vector<kernel::Beam> beams;
    std::vector<uint32_t> sums;
    if (!archive.is_restoring()) {
        const std::vector<uint32_t> slots = state.flight.slots_by_age();
        sectors = state.ranked_sectors(slots);
        beams = state.ranked_beams(slots);
        sums = state.exposure_sums();
        // A blank map is the same state whether or not an engine has been started for it.
        if (std::ranges::all_of(sums, [](uint32_t word) { return word == 0; })) sums.clear();
    }
    archive("schedule", state.schedule, "flight", state.flight, "audience", state.audience, "exposure",
            state.exposure, "wraps", state.wraps, "updates", state.updates, "muffled", state.muffled,
            "dropped", state.dropped, "sectors", sectors, "sums", sums);
    archive("beams", beams, "echoes", state.echoes, "traced_revision", state.traced_revision);
    if (archive.is_restoring()) state.load(std::move(sectors), std::move(beams), sums);
}

std::vector<LiveWave> Waves::live_waves() {
    const Flight& flight = state_->flight;
    const std::vector<uint32_t> slots = flight.slots_by_age();
    std::vector<LiveWave> waves;
    waves.reserve(slots.size());
    for (const uint32_t slot : slots) {
        const WaveRecord& wave = flight[slot];
        waves.push_back(
            {wave.id, wave.source, wave.origin, flight.radius_of(wave), flight.intensity_of(wave)});
    }
    for (const kernel::Sector& sector : state_->ranked_sectors(slots))
        append_arcs(sector, waves[sector.wave].arcs);
    for (const kernel::Beam& beam : state_->ranked_beams(slots)) {
        append_echoes(state_->rules, beam, flight.birth_of(slots[beam.wave]).wave, waves[beam.wave].echoes);
        waves[beam.wave].has_beams = true;
    }
    for (LiveWave& wave : waves) std::ranges::sort(wave.arcs, {}, &Arc::start);
    return waves;
}

ExposureMap Waves::exposure() {
    return state_->exposure.map_of(state_->exposure_sums());
}

void Waves::draw_arcs(const Box& area, ArcList& list) {
    list.count = 0;
    list.on_host.clear();
    if (alive() == 0 || area.empty()) return;
    // An area without bounds is drawn round the world's origin.
    const Point centre = std::isfinite(area.size().x + area.size().y) ? area.centre() : Point(0);
    state_->use_engine([&](kernel::Engine& engine) {
        engine.draw(state_->rules, kernel::place_of(centre), Vec2(glm::min(area.size() / 2.0, 1e30)), list);
        if (!state_->on_vulkan || !state_->hardware.arcs_to_host) return;
        list.on_host.resize(list.count);
        gpu::download(*state_->hardware.device, *list.on_device,
                      std::as_writable_bytes(std::span(list.on_host)));
    });
}

void Waves::check(const World& world, Messages& violations) {
    const std::vector<LiveWave> waves = live_waves();
    std::vector<std::string_view> faults(waves.size());
    parallel_each(waves.size(), 16, [&](size_t i) {
        faults[i] = fault_of(world, waves[i], state_->flight.source(waves[i].source));
    });
    for (size_t i = 0; i < waves.size(); ++i) {
        if (faults[i].empty()) continue;
        violations.push_back(fmt::format("Wave {} from ({:.2f}, {:.2f}), of radius {:.2f} m, {}", waves[i].id,
                                         waves[i].origin.x, waves[i].origin.y, waves[i].radius, faults[i]));
    }
}

}  // namespace throng
