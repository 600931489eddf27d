#include "waves/vulkan/bank.hpp"

#include "core/parallel.hpp"

namespace throng::kernel {
namespace {

constexpr size_t kMostArcsPerSubmission = 1U << 20U;

Counters fresh_counters() {
    constexpr Queue kEmpty{0, 1, 1, 0};
    Counters counters{.swaths = kEmpty};
    std::ranges::fill(counters.rounds, kEmpty);
    return counters;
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
      swaths_(site, "arcs that may be heard", sizeof(Swath)),
      counters_(site, "counters", sizeof(Counters)),
      births_(site, "new waves", sizeof(Birth), gpu::Memory::Upload),
      new_sectors_(site, "arcs", sizeof(Sector), gpu::Memory::Upload),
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

void Bank::prepare_step() {
    const size_t sectors = sector_count_ + arrivals_.sectors.size();
    stage_ = Stage::TooFull;
    if (sectors > std::min(sectors_.limit(), kMostArcsPerSubmission) && slot_count_ > 1) return;
    waves_.reserve(slot_count_, waves_.room());
    deaths_.reserve(slot_count_);
    sectors_.reserve(sectors, sector_count_);
    kept_.reserve(sectors);
    births_.reserve(arrivals_.births.size());
    new_sectors_.reserve(arrivals_.sectors.size());
    std::ranges::copy(arrivals_.births, births_.mapped<Birth>().begin());
    std::ranges::copy(arrivals_.sectors, new_sectors_.mapped<Sector>().begin());
    start_ = fresh_counters();
    stage_ = sectors > 0 ? Stage::Sweep : Stage::Done;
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
    bindings_.set(kGuestBinding, guest != VK_NULL_HANDLE ? guest : births_);
    for (uint i = 0; i < shared.tables.size(); ++i) bindings_.set(kWallStartsBinding + i, shared.tables[i]);
}

void Bank::set_pass(VkCommandBuffer commands, Pass pass) const {
    pass.kept_room = kept_.room();
    pass.task_room = tasks_.room();
    pass.swath_room = swaths_.room();
    pass.heard_room = heard_.room();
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
    dispatch(commands, Program::Birth, {.count = static_cast<uint>(arrivals_.births.size())});
    sector_count_ += arrivals_.sectors.size();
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

void Bank::submit(const SharedBuffers& shared, int rounds, FunctionRef<void(VkCommandBuffer)> upload) {
    VkCommandBuffer commands = commands_.begin();
    const auto end_pass = [&] {
        gpu::barrier(commands);
        timestamps_.mark(commands);
    };
    timestamps_.start(commands);
    upload(commands);
    bind(shared);
    vkCmdUpdateBuffer(commands, counters_, 0, sizeof(Counters), &start_);
    record_arrivals(commands);
    end_pass();
    if (stage_ != Stage::Listen) record_sweep(commands, rounds);
    timestamps_.mark(commands);
    if (shared.rules.ears.size.x > 0)
        dispatch_queue(commands, Program::Hear, rounds, offsetof(Counters, swaths));
    end_pass();
    if (shared.rules.exposure.size.x > 0)
        dispatch_queue(commands, Program::Expose, rounds, offsetof(Counters, swaths));
    end_pass();
    if (stage_ != Stage::Listen) dispatch(commands, Program::Reap, {.count = slot_count_, .round = rounds});
    gpu::barrier(commands);
    record_readback(commands);
    timestamps_.mark(commands);
    commands_.submit();
}

void Bank::record_drawing(VkCommandBuffer commands, Pass pass) const {
    vkCmdFillBuffer(commands, counters_, 0, sizeof(Counters), 0);
    gpu::barrier(commands);
    pass.count = sector_count_;
    dispatch(commands, Program::Draw, pass);
    gpu::barrier(commands);
    record_readback(commands);
}

void Bank::record_readback(VkCommandBuffer commands) const {
    gpu::copy(commands, counters_, readback_, sizeof(Counters));
}

bool Bank::make_room(const Counters& needed) {
    const uint tasks = std::ranges::max(needed.rounds, {}, &Queue::count).count;
    const bool fits =
        needed.kept <= kept_.limit() && needed.swaths.count <= swaths_.limit() && tasks <= tasks_.limit();
    if (!fits && slot_count_ > 1) return false;
    kept_.reserve(needed.kept);
    swaths_.reserve(needed.swaths.count);
    tasks_.reserve(tasks);
    return true;
}

void Bank::take_results(const Counters& counters, StepResults& results) {
    for (Heard heard : heard_.mapped<Heard>().first(std::min(counters.heard, heard_.room()))) {
        heard.wave += first_slot_;
        results.heard.push_back(heard);
    }
    for (const uint slot : deaths_.mapped<uint>().first(counters.deaths))
        results.deaths.push_back(first_slot_ + slot);
    // A full pool of hearings only breaks swaths off, so it need not grow beyond its limit.
    if (counters.heard > heard_.room()) heard_.reserve(std::min(2 * size_t{counters.heard}, heard_.limit()));
}

int Bank::collect(int rounds, StepResults& results, StageTimes& times) {
    commands_.wait();
    const std::vector<double>& seconds = timestamps_.seconds();
    for (size_t pass = 0; pass < seconds.size(); ++pass) times.add(kPassNames[pass], seconds[pass]);
    const Counters counters = readback_.mapped<Counters>()[0];
    const auto busy =
        std::ranges::count_if(counters.rounds, [](const Queue& round) { return round.count > 0; });
    start_ = fresh_counters();
    if (counters.overflowed != 0) {
        // The sweep changes nothing that it reads, and the passes after it held back, so it can start again.
        stage_ = make_room(counters) ? Stage::Sweep : Stage::TooFull;
        return static_cast<int>(busy);
    }
    start_.kept = counters.kept;
    start_.swaths = counters.swaths;
    start_.rounds[0] = counters.rounds[rounds];
    take_results(counters, results);
    if (start_.rounds[0].count > 0) {
        stage_ = Stage::SweepMore;
    } else if (counters.unlistened > 0) {
        stage_ = Stage::Listen;
    } else {
        std::swap(sectors_, kept_);
        sector_count_ = counters.kept;
        stage_ = Stage::Done;
    }
    return static_cast<int>(busy);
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
    append_sectors(all.sectors);
    return all;
}

void Bank::append_sectors(std::vector<Sector>& sectors) const {
    sectors.resize(sectors.size() + sector_count_);
    const std::span<Sector> mine = std::span(sectors).last(sector_count_);
    gpu::download(site_->device, sectors_, std::as_writable_bytes(mine));
    for (Sector& sector : mine) sector.wave += first_slot_;
}

}  // namespace throng::kernel
