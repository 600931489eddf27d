// The waves on oneTBB.

#include <ranges>

#include "core/parallel.hpp"
#include "waves/engine/engine.hpp"
#include "waves/engine/sweeper.hpp"

namespace throng::kernel {
namespace {

constexpr size_t kSectorsPerChunk = 128;
constexpr size_t kEchoingWavesPerChunk = 8;
constexpr size_t kSlotsPerChunk = 16384;

/// Takes the beams of one wave through the step.
[[gnu::flatten]] void step_beams(Kernel kernel, uint slot, std::vector<Beam>& beams,
                                 std::span<const Sector> scouts) {
    const Wave& wave = kernel.waves[slot];
    auto& [traces, kept] = *kernel.beam_work;
    kept.clear();
    for (const Beam& beam : beams) kernel.resume(beam, wave);
    for (const Sector& sector : scouts) kernel.scout(sector, wave);
    while (!traces.empty()) {
        const Trace trace = traces.back();
        traces.pop_back();
        kernel.trace_beam(trace, wave);
    }
    if (kernel.is_overrun(slot)) kernel.harvest->overrun = true;
    beams.clear();
    for (uint i = 0; i < kept.size(); ++i) {
        if (kernel.advance(kept[i], i, wave)) beams.push_back(kept[i]);
    }
    if (beams.size() < beams.capacity() / 4) beams.shrink_to_fit();
}

class CpuEngine final : public Engine {
public:
    void begin_step(const StepWork& work, StageTimes& times) override {
        times.run("waves.sweep", [&] {
            admit(work.arrivals);
            sweep(work);
        });
        if ((work.rules.features & kEchoes) != 0) {
            times.run("waves.trace", [&] { trace(work); });
        } else {
            beams_.clear();
        }
    }

    void finish_step(StepResults& results, StageTimes& times) override {
        times.run("waves.gather", [&] {
            gather(results);
            reap(results.deaths);
        });
    }

    void load_waves(const Arrivals& arrivals) override {
        waves_.clear();
        lives_.clear();
        sectors_.clear();
        beams_.clear();
        admit(arrivals);
    }

    void load_exposure(std::span<const uint> words) override { exposure_.assign(words.begin(), words.end()); }
    std::vector<Sector> read_sectors() override { return sectors_; }
    std::vector<Beam> read_beams() override {
        std::vector<Beam> all;
        for (const std::vector<Beam>& beams : beams_) all.insert(all.end(), beams.begin(), beams.end());
        return all;
    }
    bool has_beams() const override { return !std::ranges::all_of(beams_, std::ranges::empty); }
    std::vector<uint> read_exposure() override { return exposure_; }

    void draw(const Rules& rules, vec4 centre, vec2 half_size, ArcList& list) override {
        Kernel kernel{rules};
        const auto list_arc = [&](const Beam& live) {
            const vec2 origin = kernel.offset_of(live.origin, centre);
            if (kernel.may_meet(live, origin, half_size))
                list.on_host.push_back(kernel.drawn_arc(live, waves_[live.wave], origin));
        };
        for (const Sector& sector : sectors_) list_arc(kernel.beam_of(sector, waves_[sector.wave]));
        for (const Beam& beam : std::views::join(beams_)) {
            for (uint part = 0; part < 2 && beam.state == kTraced; ++part)
                list_arc(kernel.live_part(beam, part));
        }
        list.count = static_cast<uint32_t>(list.on_host.size());
    }

private:
    enum class Life : uint8_t { Free, InUse, HasArcs };

    void admit(const Arrivals& arrivals) {
        for (const Birth& birth : arrivals.births) {
            if (birth.slot >= waves_.size()) {
                waves_.resize(birth.slot + 1);
                lives_.resize(birth.slot + 1, Life::Free);
            }
            waves_[birth.slot] = birth.wave;
            lives_[birth.slot] = Life::InUse;
        }
        sectors_.insert(sectors_.end(), arrivals.sectors.begin(), arrivals.sectors.end());
        if (!arrivals.beams.empty()) beams_.resize(waves_.size());
        for (const Beam& beam : arrivals.beams) beams_[beam.wave].push_back(beam);
    }

    Kernel kernel_for(const StepWork& work, Harvest& harvest) {
        const auto view = [](const ObstacleGrid& grid) {
            return GridView{grid.starts.data(), grid.items.data()};
        };
        return {work.rules,
                waves_.data(),
                view(work.obstacles.walls()),
                view(work.obstacles.rocks()),
                view(work.obstacles.faces()),
                view(work.obstacles.corners()),
                work.obstacles.faces().surfaces.data(),
                work.ears.heads().data(),
                work.ears.nodes().data(),
                exposure_.data(),
                &harvest};
    }

    /// So many empty ones, after those that this step has.
    std::span<Harvest> add_harvests(size_t count) {
        chunks_ += count;
        harvests_.resize(std::max(harvests_.size(), chunks_));
        const std::span<Harvest> added = std::span(harvests_).first(chunks_).last(count);
        for (Harvest& harvest : added) {
            harvest.kept.clear();
            harvest.heard.clear();
            harvest.overrun = false;
        }
        return added;
    }

    void sweep(const StepWork& work) {
        chunks_ = 0;
        const std::span<Harvest> harvests = add_harvests(chunk_count(sectors_.size(), kSectorsPerChunk));
        parallel_chunks(sectors_.size(), kSectorsPerChunk, [&](Chunk chunk) {
            sweep_sectors(kernel_for(work, harvests[chunk.index]),
                          std::span(sectors_).subspan(chunk.begin, chunk.end - chunk.begin));
        });
    }

    void trace(const StepWork& work) {
        scouts_ = (work.rules.features & kRetracing) != 0 ? sectors_ : work.arrivals.sectors;
        std::ranges::sort(scouts_, {}, &Sector::wave);
        beams_.resize(waves_.size());
        beam_work_.resize(std::max<size_t>(beam_work_.size(), thread_count()));
        const std::span<Harvest> harvests = add_harvests(chunk_count(waves_.size(), kEchoingWavesPerChunk));
        parallel_chunks(waves_.size(), kEchoingWavesPerChunk, [&](Chunk chunk) {
            Kernel kernel = kernel_for(work, harvests[chunk.index]);
            kernel.beam_work = &beam_work_[thread_index()];
            for (auto slot = static_cast<uint>(chunk.begin); slot < chunk.end; ++slot) {
                step_beams(kernel, slot, beams_[slot],
                           std::ranges::equal_range(scouts_, slot, {}, &Sector::wave));
                if (!beams_[slot].empty()) lives_[slot] = Life::HasArcs;
            }
        });
    }

    void gather(StepResults& results) {
        std::vector<Heard>& heard = results.heard;
        offsets_.assign(1, {0, heard.size()});
        for (const Harvest& harvest : std::span(harvests_).first(chunks_)) {
            results.overrun = results.overrun || harvest.overrun;
            offsets_.push_back(
                {offsets_.back().kept + harvest.kept.size(), offsets_.back().heard + harvest.heard.size()});
        }
        sectors_.resize(offsets_.back().kept);
        heard.resize(offsets_.back().heard);
        parallel_each(chunks_, 16, [&](size_t chunk) {
            const Harvest& harvest = harvests_[chunk];
            std::ranges::copy(harvest.kept, sectors_.data() + offsets_[chunk].kept);
            std::ranges::copy(harvest.heard, heard.data() + offsets_[chunk].heard);
            for (const Sector& sector : harvest.kept) {
                std::atomic_ref(lives_[sector.wave]).store(Life::HasArcs, std::memory_order_relaxed);
            }
        });
    }

    void reap(std::vector<uint>& deaths) {
        const size_t chunks = chunk_count(lives_.size(), kSlotsPerChunk);
        dead_.resize(std::max(dead_.size(), chunks));
        parallel_chunks(lives_.size(), kSlotsPerChunk, [&](Chunk chunk) {
            dead_[chunk.index].clear();
            for (size_t slot = chunk.begin; slot < chunk.end; ++slot) {
                if (lives_[slot] == Life::InUse) dead_[chunk.index].push_back(static_cast<uint>(slot));
                lives_[slot] = lives_[slot] == Life::HasArcs ? Life::InUse : Life::Free;
            }
        });
        for (const auto& dead : std::span(dead_).first(chunks))
            deaths.insert(deaths.end(), dead.begin(), dead.end());
    }

    struct Offsets {
        size_t kept;
        size_t heard;
    };

    std::vector<Wave> waves_;
    std::vector<Life> lives_;
    std::vector<Sector> sectors_;
    std::vector<std::vector<Beam>> beams_;  ///< by slot; empty until there are echoes
    std::vector<uint> exposure_;

    size_t chunks_ = 0;
    std::vector<Sector> scouts_;
    std::vector<BeamWork> beam_work_;  ///< by thread
    std::vector<Harvest> harvests_;
    std::vector<Offsets> offsets_;
    std::vector<std::vector<uint>> dead_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine() {
    return std::make_unique<CpuEngine>();
}

}  // namespace throng::kernel
