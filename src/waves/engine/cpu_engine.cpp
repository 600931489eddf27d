// The waves on oneTBB.

#include "core/parallel.hpp"
#include "waves/engine/engine.hpp"
#include "waves/engine/kernel.hpp"

namespace throng::kernel {
namespace {

constexpr size_t kSectorsPerChunk = 128;
constexpr size_t kSlotsPerChunk = 16384;

/// Everything is inlined here, as it is in a shader, so that what a call makes constant is folded away.
[[gnu::flatten]] void sweep_all(Kernel kernel, std::span<const Sector> sectors) {
    std::vector<Task>& deferred = kernel.harvest->deferred;
    for (auto next = sectors.begin(); next != sectors.end() || !deferred.empty();) {
        const Task task = deferred.empty() ? kernel.task_of(*next++) : deferred.back();
        if (!deferred.empty()) deferred.pop_back();
        kernel.sweep(task, kernel.waves[task.sector.wave]);
    }
}

class CpuEngine final : public Engine {
public:
    void begin_step(const StepWork& work, StageTimes& times) override {
        times.run("waves.sweep", [&] {
            admit(work.arrivals);
            sweep(work);
        });
    }

    void finish_step(StepResults& results, StageTimes& times) override {
        times.run("waves.gather", [&] {
            gather(results.heard);
            reap(results.deaths);
        });
    }

    void load_waves(const Arrivals& arrivals) override {
        waves_.clear();
        lives_.clear();
        sectors_.clear();
        admit(arrivals);
    }

    void load_exposure(std::span<const uint> words) override { exposure_.assign(words.begin(), words.end()); }
    std::vector<Sector> read_sectors() override { return sectors_; }
    std::vector<uint> read_exposure() override { return exposure_; }

    void draw(const Rules& rules, vec4 centre, vec2 half_size, ArcList& list) override {
        Kernel kernel{rules};
        for (const Sector& sector : sectors_) {
            const Wave& wave = waves_[sector.wave];
            const vec2 origin = kernel.offset_of(wave.origin, centre);
            if (kernel.may_meet(sector, origin, half_size))
                list.on_host.push_back(kernel.drawn_arc(sector, wave, origin));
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
    }

    void sweep(const StepWork& work) {
        const ObstacleGrid& walls = work.obstacles.walls();
        const ObstacleGrid& rocks = work.obstacles.rocks();
        chunks_ = chunk_count(sectors_.size(), kSectorsPerChunk);
        harvests_.resize(std::max(harvests_.size(), chunks_));
        parallel_chunks(sectors_.size(), kSectorsPerChunk, [&](Chunk chunk) {
            Harvest& harvest = harvests_[chunk.index];
            harvest.kept.clear();
            harvest.heard.clear();
            sweep_all({work.rules, waves_.data(), walls.starts.data(), walls.items.data(),
                       rocks.starts.data(), rocks.items.data(), work.ears.heads().data(),
                       work.ears.nodes().data(), exposure_.data(), &harvest},
                      std::span(sectors_).subspan(chunk.begin, chunk.end - chunk.begin));
        });
    }

    void gather(std::vector<Heard>& heard) {
        offsets_.assign(1, {0, heard.size()});
        for (const Harvest& harvest : std::span(harvests_).first(chunks_)) {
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
    std::vector<uint> exposure_;

    size_t chunks_ = 0;
    std::vector<Harvest> harvests_;
    std::vector<Offsets> offsets_;
    std::vector<std::vector<uint>> dead_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine() {
    return std::make_unique<CpuEngine>();
}

}  // namespace throng::kernel
