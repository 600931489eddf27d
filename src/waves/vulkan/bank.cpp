#include "waves/vulkan/bank.hpp"

#include "core/parallel.hpp"

namespace throng::kernel {
namespace {

/// Banks take their turns one after the other, and a large card is idle for most of a small bank's. A card's
/// own memory stands for its speed here.
size_t most_arcs_per_submission(const gpu::DeviceInfo& device) {
    constexpr uint64_t kOnAnyDevice = 1U << 20U;
    constexpr uint64_t kMemoryForEach = 4096;
    if (device.kind != gpu::DeviceKind::Discrete) return kOnAnyDevice;
    return std::clamp(device.memory_bytes / kMemoryForEach, kOnAnyDevice, 8 * kOnAnyDevice);
}

Counters fresh_counters() {
    constexpr Queue kEmpty{0, 1, 1, 0};
    Counters counters{.swaths = kEmpty, .beams = kEmpty};
    std::ranges::fill(counters.traces, kEmpty);
    std::ranges::fill(counters.rounds, kEmpty);
    return counters;
}

int busy_among(std::span<const Queue> rounds) {
    return static_cast<int>(
        std::ranges::count_if(rounds, [](const Queue& round) { return round.count > 0; }));
}

}  // namespace

Bank::Bank(Programs& programs, const PoolSite& site, uint first_slot)
    : programs_(&programs),
      site_(&site),
      first_slot_(first_slot),
      waves_(site, "waves", sizeof(Wave)),
      sectors_(site, "arcs", sizeof(Sector)),
      kept_(site, "arcs", sizeof(Sector)),
      tasks_(site, "arcs that are being cut", 2 * sizeof(Task)),
      beams_(site, "echoes", sizeof(Beam)),
      kept_beams_(site, "echoes", sizeof(Beam)),
      traces_(site, "echoes that are being traced", 2 * sizeof(Trace)),
      tallies_(site, "waves", sizeof(uint)),
      swaths_(site, "arcs that may be heard", sizeof(Swath)),
      counters_(site, "counters", sizeof(Counters)),
      births_(site, "new waves", sizeof(Birth), gpu::Memory::Upload),
      new_sectors_(site, "arcs", sizeof(Sector), gpu::Memory::Upload),
      new_beams_(site, "echoes", sizeof(Beam), gpu::Memory::Upload),
      heard_(site, "hearings", sizeof(Heard), gpu::Memory::Readback),
      deaths_(site, "waves", sizeof(uint), gpu::Memory::Readback),
      readback_(site, "counters", sizeof(Counters), gpu::Memory::Readback),
      bindings_(site.device, programs.layout()),
      timestamps_(site.device, kPassNames.size()),
      commands_(site.device) {
    gpu::run_now(site.device,
                 [&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, waves_, 0, VK_WHOLE_SIZE, 0); });
}

void Bank::add(Birth birth) {
    birth.slot -= first_slot_;
    slot_count_ = std::max(slot_count_, birth.slot + 1);
    arrivals_.births.push_back(birth);
}

void Bank::add(Sector sector) {
    sector.wave -= first_slot_;
    arrivals_.sectors.push_back(sector);
}

void Bank::add(Beam beam) {
    beam.wave -= first_slot_;
    arrivals_.beams.push_back(beam);
}

void Bank::prepare_step() {
    const size_t beams = beam_count_ + arrivals_.beams.size();
    const size_t sectors = sector_count_ + arrivals_.sectors.size();
    stage_ = Stage::TooFull;
    const bool fits = sectors <= sectors_.limit() && beams <= beams_.limit() &&
                      sectors + beams <= most_arcs_per_submission(site_->device.info());
    if (!fits && slot_count_ > 1) return;
    waves_.reserve(slot_count_, waves_.room());
    deaths_.reserve(slot_count_);
    sectors_.reserve(sectors, sector_count_);
    kept_.reserve(sectors);
    beams_.reserve(beams, beam_count_);
    kept_beams_.reserve(beams);
    tallies_.reserve(slot_count_);
    new_beams_.reserve(arrivals_.beams.size());
    births_.reserve(arrivals_.births.size());
    new_sectors_.reserve(arrivals_.sectors.size());
    std::ranges::copy(arrivals_.births, births_.mapped<Birth>().begin());
    std::ranges::copy(arrivals_.sectors, new_sectors_.mapped<Sector>().begin());
    std::ranges::copy(arrivals_.beams, new_beams_.mapped<Beam>().begin());
    start_ = fresh_counters();
    stage_ = sectors + beams > 0 ? Stage::Sweep : Stage::Done;
}

void Bank::bind(const SharedBuffers& shared, VkBuffer guest) {
    features_ = shared.rules.features;
    bindings_.set(kRulesBinding, shared.rules_buffer);
    bindings_.set(kWavesBinding, waves_);
    bindings_.set(kSectorsBinding, sectors_);
    bindings_.set(kKeptBinding, kept_);
    bindings_.set(kTasksBinding, tasks_);
    bindings_.set(kSwathsBinding, swaths_);
    bindings_.set(kCountersBinding, counters_);
    bindings_.set(kExposureBinding, shared.exposure);
    bindings_.set(kHeardBinding, heard_);
    bindings_.set(kDeathsBinding, deaths_);
    bindings_.set(kBeamsBinding, beams_);
    bindings_.set(kKeptBeamsBinding, kept_beams_);
    bindings_.set(kTracesBinding, traces_);
    bindings_.set(kTalliesBinding, tallies_);
    bindings_.set(kGuestBinding, guest != VK_NULL_HANDLE ? guest : births_);
    for (uint i = 0; i < shared.tables.size(); ++i) bindings_.set(kWallStartsBinding + i, shared.tables[i]);
}

void Bank::set_pass(VkCommandBuffer commands, Pass pass) const {
    pass.kept_room = kept_.room();
    pass.task_room = tasks_.room();
    pass.swath_room = swaths_.room();
    pass.heard_room = heard_.room();
    pass.sweep_rounds = rounds_.sweep;
    pass.trace_rounds = rounds_.trace;
    pass.beam_count = beam_count_;
    pass.beam_room = kept_beams_.room();
    pass.trace_room = traces_.room();
    bindings_.bind(commands);
    programs_->layout().push(commands, pass);
}

void Bank::dispatch(VkCommandBuffer commands, Program program, Pass pass) const {
    if (pass.count == 0) return;
    set_pass(commands, pass);
    programs_->pipeline(program, features_).dispatch(commands, chunk_count(pass.count, kGroupSize));
}

void Bank::dispatch_queue(VkCommandBuffer commands, Program program, int round, size_t queue_offset) const {
    set_pass(commands, {.round = round});
    programs_->pipeline(program, features_).dispatch_indirect(commands, counters_, queue_offset);
}

void Bank::record_arrivals(VkCommandBuffer commands) {
    gpu::copy(commands, new_sectors_, sectors_, arrivals_.sectors.size() * sizeof(Sector), 0,
              sector_count_ * sizeof(Sector));
    gpu::copy(commands, new_beams_, beams_, arrivals_.beams.size() * sizeof(Beam), 0,
              beam_count_ * sizeof(Beam));
    dispatch(commands, Program::Birth, {.count = static_cast<uint>(arrivals_.births.size())});
    sector_count_ += arrivals_.sectors.size();
    beam_count_ += arrivals_.beams.size();
    arrivals_.beams.clear();
    arrivals_.births.clear();
    arrivals_.sectors.clear();
}

void Bank::record_sweep(VkCommandBuffer commands, int rounds) const {
    if (stage_ == Stage::Sweep) {
        dispatch(commands, Program::Sweep, {.count = sector_count_, .round = -1});
        gpu::barrier(commands);
    }
    for (int round = 0; round < rounds; ++round) {
        dispatch_queue(commands, Program::Sweep, round, offsetof(Counters, rounds) + round * sizeof(Queue));
        gpu::barrier(commands);
    }
}

void Bank::record_tracing(VkCommandBuffer commands, int rounds) const {
    if (stage_ == Stage::Sweep) {
        vkCmdFillBuffer(commands, tallies_, 0, VK_WHOLE_SIZE, 0);
        gpu::barrier(commands);
        dispatch(commands, Program::Resume, {.count = beam_count_ + sector_count_, .round = -1});
        gpu::barrier(commands);
    }
    for (int round = 0; round < rounds; ++round) {
        dispatch_queue(commands, Program::Trace, round, offsetof(Counters, traces) + round * sizeof(Queue));
        gpu::barrier(commands);
    }
    dispatch_queue(commands, Program::Advance, 0, offsetof(Counters, beams));
    gpu::barrier(commands);
}

void Bank::submit(const SharedBuffers& shared, Rounds rounds, FunctionRef<void(VkCommandBuffer)> upload) {
    VkCommandBuffer commands = commands_.begin();
    const auto end_pass = [&] {
        gpu::barrier(commands);
        timestamps_.mark(commands);
    };
    rounds_ = rounds;
    timestamps_.start(commands);
    upload(commands);
    bind(shared);
    vkCmdUpdateBuffer(commands, counters_, 0, sizeof(Counters), &start_);
    record_arrivals(commands);
    end_pass();
    if (stage_ != Stage::Listen) record_sweep(commands, rounds.sweep);
    timestamps_.mark(commands);
    if (stage_ != Stage::Listen && (features_ & kEchoes) != 0) record_tracing(commands, rounds.trace);
    timestamps_.mark(commands);
    if (shared.rules.ears.size.x > 0) dispatch_queue(commands, Program::Hear, 0, offsetof(Counters, swaths));
    end_pass();
    if (shared.rules.exposure.size.x > 0)
        dispatch_queue(commands, Program::Expose, 0, offsetof(Counters, swaths));
    end_pass();
    if (stage_ != Stage::Listen) dispatch(commands, Program::Reap, {.count = slot_count_});
    gpu::barrier(commands);
    record_readback(commands);
    timestamps_.mark(commands);
    commands_.submit();
}

void Bank::record_drawing(VkCommandBuffer commands, Pass pass) const {
    vkCmdFillBuffer(commands, counters_, 0, sizeof(Counters), 0);
    gpu::barrier(commands);
    pass.count = beam_count_ + sector_count_;
    dispatch(commands, Program::Draw, pass);
    gpu::barrier(commands);
    record_readback(commands);
}

void Bank::record_readback(VkCommandBuffer commands) const {
    gpu::copy(commands, counters_, readback_, sizeof(Counters));
}

bool Bank::make_room(const Counters& needed) {
    const uint tasks = std::ranges::max(needed.rounds, {}, &Queue::count).count;
    const uint traces = std::ranges::max(needed.traces, {}, &Queue::count).count;
    const bool fits = needed.kept <= kept_.limit() && needed.swaths.count <= swaths_.limit() &&
                      tasks <= tasks_.limit() && traces <= traces_.limit() &&
                      needed.beams.count <= kept_beams_.limit();
    if (!fits && slot_count_ > 1) return false;
    kept_.reserve(needed.kept);
    swaths_.reserve(needed.swaths.count);
    tasks_.reserve(tasks);
    // A trace that found no room would have given rise to many more, and each new start repeats all the work.
    const auto grow = [](Pool& pool, size_t items) {
        if (items > pool.room()) pool.reserve(std::max(items, std::min(3 * items, pool.limit())));
    };
    grow(kept_beams_, needed.beams.count);
    grow(traces_, traces);
    return true;
}

void Bank::take_results(const Counters& counters, StepResults& results) {
    for (Heard heard : heard_.mapped<Heard>().first(std::min(counters.heard, heard_.room()))) {
        heard.wave += first_slot_;
        results.heard.push_back(heard);
    }
    for (const uint slot : deaths_.mapped<uint>().first(counters.deaths))
        results.deaths.push_back(first_slot_ + slot);
    results.overrun = results.overrun || counters.overrun != 0;
    // A full pool of hearings only breaks swaths off, so it need not grow beyond its limit.
    if (counters.heard > heard_.room()) heard_.reserve(std::min(2 * size_t{counters.heard}, heard_.limit()));
}

Rounds Bank::collect(StepResults& results, StageTimes& times) {
    commands_.wait();
    const std::vector<double>& seconds = timestamps_.seconds();
    for (size_t pass = 0; pass < seconds.size(); ++pass) times.add(kPassNames[pass], seconds[pass]);
    const Counters counters = readback_.mapped<Counters>()[0];
    const Rounds busy{busy_among(counters.rounds), busy_among(counters.traces)};
    start_ = fresh_counters();
    if (counters.overflowed != 0 || counters.swaths_overflowed != 0) {
        // The sweep changes nothing that it reads, and the passes after it held back, so it can start again.
        stage_ = make_room(counters) ? Stage::Sweep : Stage::TooFull;
        return busy;
    }
    start_.kept = counters.kept;
    start_.swaths = counters.swaths;
    start_.beams = counters.beams;
    start_.rounds[0] = counters.rounds[rounds_.sweep];
    start_.traces[0] = counters.traces[rounds_.trace];
    take_results(counters, results);
    if (start_.rounds[0].count > 0 || start_.traces[0].count > 0) {
        stage_ = Stage::SweepMore;
    } else if (counters.unlistened > 0) {
        stage_ = Stage::Listen;
    } else {
        std::swap(sectors_, kept_);
        sector_count_ = counters.kept;
        std::swap(beams_, kept_beams_);
        beam_count_ = counters.beams.count;
        stage_ = Stage::Done;
    }
    return busy;
}

Arrivals Bank::contents() const {
    Arrivals all = arrivals_;
    std::vector<Wave> waves(std::min(slot_count_, waves_.room()));
    gpu::download(site_->device, waves_, std::as_writable_bytes(std::span(waves)));
    for (uint slot = 0; slot < waves.size(); ++slot) {
        if ((waves[slot].source & kInUse) == 0) continue;
        waves[slot].source &= kSourceCount - 1;
        all.births.push_back({waves[slot], slot});
    }
    for (Birth& birth : all.births) birth.slot += first_slot_;
    for (Sector& sector : all.sectors) sector.wave += first_slot_;
    for (Beam& beam : all.beams) beam.wave += first_slot_;
    append_sectors(all.sectors);
    append_beams(all.beams);
    return all;
}

void Bank::append_sectors(std::vector<Sector>& sectors) const {
    sectors.resize(sectors.size() + sector_count_);
    const std::span<Sector> mine = std::span(sectors).last(sector_count_);
    gpu::download(site_->device, sectors_, std::as_writable_bytes(mine));
    for (Sector& sector : mine) sector.wave += first_slot_;
}

void Bank::append_beams(std::vector<Beam>& beams) const {
    if (beam_count_ == 0) return;
    std::vector<Beam> mine(beam_count_);
    gpu::download(site_->device, beams_, std::as_writable_bytes(std::span(mine)));
    for (Beam& beam : mine) {
        beam.wave += first_slot_;
        if (beam.state != kSpent) beams.push_back(beam);
    }
}

}  // namespace throng::kernel
