// The waves on a Vulkan device. A step is one submission for each bank, unless a pool turns out too small or
// the work is more than its invocations may do at once; then finishing it takes further ones.

#include <map>
#include <ranges>

#include "waves/vulkan/bank.hpp"

namespace throng::kernel {
namespace {

/// A new bank's buffers can hold this much for each of its waves: 128 arcs, say.
constexpr uint64_t kBytesPerSlot = 2048;
constexpr uint64_t kMostSlotsPerBank = 1U << 17U;
constexpr int kFewestRounds = 2;

/// How many rounds of one kind to record, by how many have had work lately.
class RoundGuess {
public:
    operator int() const { return rounds_; }
    /// For a further submission in the same step.
    void go_on(int busy) { set(busy + 2); }
    /// An idle round costs little beside a second submission, so it lets go of them slowly.
    void end_step(int busy) {
        if (++steps_ % 16 == 0 || busy >= rounds_) set(std::max(busy + 1, rounds_ - 2));
    }

private:
    void set(int wanted) { rounds_ = std::clamp(wanted + wanted % 2, kFewestRounds, int{kMostRounds}); }

    int rounds_ = 4;
    uint64_t steps_ = 0;
};

struct DeviceObstacles {
    explicit DeviceObstacles(const PoolSite& site)
        : starts(site, "cells of obstacles", sizeof(uint)), items(site, "obstacles", sizeof(Obstacle)) {}

    void follow(const ObstacleGrid& grid) {
        if (std::exchange(version, grid.version) == grid.version) return;
        starts.stage(std::as_bytes(std::span(grid.starts)));
        items.stage(std::as_bytes(std::span(grid.items)));
    }
    void send(VkCommandBuffer commands) {
        starts.send(commands);
        items.send(commands);
    }

    Table starts;
    Table items;
    uint64_t version = 0;
};

uint64_t largest_storage_buffer(const gpu::Device& device) {
    return std::min<uint64_t>(device.limits().maxStorageBufferRange, device.largest_buffer());
}

class VulkanEngine final : public Engine {
public:
    VulkanEngine(const std::shared_ptr<gpu::Device>& device, uint64_t buffer_limit)
        : programs_(Programs::of(device)),
          site_{*device, std::min(buffer_limit, largest_storage_buffer(*device))},
          bank_slots_(static_cast<uint>(
              std::clamp<uint64_t>(site_.byte_limit / kBytesPerSlot, 1, kMostSlotsPerBank))),
          rules_buffer_(*device, sizeof(Rules), gpu::Memory::Device),
          commands_(*device) {}

    void begin_step(const StepWork& work, StageTimes& times) override {
        times.run("waves.submit", [&] {
            rules_ = work.rules;
            const ObstacleGrid& faces = work.obstacles.faces();
            if (faces_.version != faces.version) surfaces_.stage(std::as_bytes(std::span(faces.surfaces)));
            walls_.follow(work.obstacles.walls());
            faces_.follow(faces);
            corners_.follow(work.obstacles.corners());
            rocks_.follow(work.obstacles.rocks());
            ear_heads_.stage(std::as_bytes(work.ears.heads()));
            ears_.stage(std::as_bytes(work.ears.nodes()));
            admit(work.arrivals);
            submit();
        });
    }

    void finish_step(StepResults& results, StageTimes& times) override {
        times.run("waves.wait", [&] {
            Rounds busy;
            collect(busy, results, times);
            while (!busy_banks_.empty()) {
                sweep_rounds_.go_on(busy.sweep);
                trace_rounds_.go_on(busy.trace);
                submit();
                collect(busy, results, times);
            }
            sweep_rounds_.end_step(busy.sweep);
            trace_rounds_.end_step(busy.trace);
        });
    }

    void load_waves(const Arrivals& arrivals) override {
        banks_.clear();
        admit(arrivals);
        gpu::run_now(site_.device, [&](VkCommandBuffer commands) {
            for (Bank& bank : std::views::values(banks_)) {
                bank.bind(shared_buffers());
                bank.record_arrivals(commands);
            }
        });
    }

    void load_exposure(std::span<const uint> words) override {
        exposure_words_ = words.size();
        exposure_.stage(std::as_bytes(words));
        gpu::run_now(site_.device, [&](VkCommandBuffer commands) { exposure_.send(commands); });
    }

    std::vector<Sector> read_sectors() override {
        std::vector<Sector> sectors;
        for (const Bank& bank : std::views::values(banks_)) bank.append_sectors(sectors);
        return sectors;
    }

    std::vector<Beam> read_beams() override {
        std::vector<Beam> beams;
        for (const Bank& bank : std::views::values(banks_)) bank.append_beams(beams);
        return beams;
    }

    bool has_beams() const override {
        return std::ranges::any_of(banks_, [](const auto& entry) { return entry.second.beam_count() > 0; });
    }

    std::vector<uint> read_exposure() override {
        std::vector<uint> words(exposure_words_);
        gpu::download(site_.device, exposure_.pool(), std::as_writable_bytes(std::span(words)));
        return words;
    }

    /// Should more arcs be in view than one buffer holds (two million at least), the rest are not drawn.
    void draw(const Rules& rules, vec4 centre, vec2 half_size, ArcList& list) override {
        uint64_t bytes = 0;
        for (const Bank& bank : std::views::values(banks_))
            bytes += (bank.sector_count() + 2 * uint64_t{bank.beam_count()}) * sizeof(DrawnArc);
        if (!list.on_device || list.on_device->size() < std::min(bytes, site_.byte_limit)) {
            list.on_device = arc_buffer(std::min(bytes + bytes / 2, site_.byte_limit));
        }
        const auto room = static_cast<uint>(list.on_device->size() / sizeof(DrawnArc));
        for (Bank& bank : std::views::values(banks_)) {
            if (bank.sector_count() + bank.beam_count() == 0) continue;
            VkCommandBuffer commands = commands_.begin();
            bank.bind(shared_buffers(), *list.on_device);
            vkCmdUpdateBuffer(commands, rules_buffer_, 0, sizeof(Rules), &rules);
            bank.record_drawing(
                commands,
                {.centre = centre, .half_size = half_size, .drawn_from = list.count, .drawn_room = room});
            commands_.submit();
            commands_.wait();
            list.count = std::min(list.count + bank.drawn(), room);
        }
    }

private:
    /// A list may outlive the simulation, so its buffer keeps the device open.
    std::shared_ptr<gpu::Buffer> arc_buffer(uint64_t bytes) const {
        using Held = std::pair<std::shared_ptr<Programs>, gpu::Buffer>;
        const auto held =
            std::make_shared<Held>(programs_, gpu::Buffer(site_.device, bytes, gpu::Memory::Device));
        return {held, &held->second};
    }

    void add_bank(uint first_slot) { banks_.try_emplace(first_slot, *programs_, site_, first_slot); }

    Bank& bank_of(uint slot) {
        if (banks_.empty() || banks_.rbegin()->first < slot - slot % bank_slots_) {
            for (uint first = 0; first <= slot; first += bank_slots_) add_bank(first);
        }
        return std::prev(banks_.upper_bound(slot))->second;
    }

    void hand_out(const Arrivals& arrivals) {
        for (const Birth& birth : arrivals.births) bank_of(birth.slot).add(birth);
        for (const Sector& sector : arrivals.sectors) bank_of(sector.wave).add(sector);
        for (const Beam& beam : arrivals.beams) bank_of(beam.wave).add(beam);
    }

    void admit(const Arrivals& arrivals) {
        hand_out(arrivals);
        for (Bank& bank : std::views::values(banks_)) bank.prepare_step();
        list_busy_banks();
    }

    /// First halves those that are too full.
    void list_busy_banks() {
        busy_banks_.clear();
        for (auto entry = banks_.begin(); entry != banks_.end(); ++entry) {
            while (entry->second.stage() == Bank::Stage::TooFull) {
                const uint first = entry->first;
                const uint middle = first + entry->second.slot_count() / 2;
                const Arrivals contents = entry->second.contents();
                banks_.erase(entry);
                add_bank(first);
                add_bank(middle);
                hand_out(contents);
                entry = banks_.find(first);
                entry->second.prepare_step();
                banks_.at(middle).prepare_step();
            }
            if (entry->second.stage() != Bank::Stage::Done) busy_banks_.push_back(&entry->second);
        }
    }

    SharedBuffers shared_buffers() const {
        return {rules_,
                rules_buffer_,
                exposure_.pool(),
                {walls_.starts, walls_.items, rocks_.starts, rocks_.items, faces_.starts, faces_.items,
                 corners_.starts, corners_.items, surfaces_, ear_heads_, ears_}};
    }

    void send_shared(VkCommandBuffer commands) {
        vkCmdUpdateBuffer(commands, rules_buffer_, 0, sizeof(Rules), &rules_);
        walls_.send(commands);
        rocks_.send(commands);
        faces_.send(commands);
        corners_.send(commands);
        surfaces_.send(commands);
        ear_heads_.send(commands);
        ears_.send(commands);
    }

    void submit() {
        for (Bank* bank : busy_banks_) {
            bank->submit(shared_buffers(), {sweep_rounds_, trace_rounds_}, [&](VkCommandBuffer commands) {
                if (bank == busy_banks_.front()) send_shared(commands);
            });
        }
    }

    /// Raises `busy` to the most rounds that had work in any bank.
    void collect(Rounds& busy, StepResults& results, StageTimes& times) {
        for (Bank* bank : busy_banks_) {
            const Rounds own = bank->collect(results, times);
            busy = {std::max(busy.sweep, own.sweep), std::max(busy.trace, own.trace)};
        }
        list_busy_banks();
    }

    std::shared_ptr<Programs> programs_;  ///< holds the device
    PoolSite site_;
    uint bank_slots_;
    Rules rules_{};
    RoundGuess sweep_rounds_;
    RoundGuess trace_rounds_;

    gpu::Buffer rules_buffer_;
    DeviceObstacles walls_{site_};
    DeviceObstacles rocks_{site_};
    DeviceObstacles faces_{site_};
    DeviceObstacles corners_{site_};
    Table surfaces_{site_, "obstacles", sizeof(vec4)};
    Table ear_heads_{site_, "cells of ears", sizeof(uint)};
    Table ears_{site_, "ears", sizeof(EarNode)};
    StagedPool exposure_{site_, "words of the exposure map", sizeof(uint)};
    size_t exposure_words_ = 0;
    std::map<uint, Bank> banks_;  ///< by first slot
    std::vector<Bank*> busy_banks_;
    gpu::Commands commands_;
};

}  // namespace

std::unique_ptr<Engine> make_vulkan_engine(const std::shared_ptr<gpu::Device>& device,
                                           uint64_t buffer_limit) {
    return std::make_unique<VulkanEngine>(device, buffer_limit);
}

}  // namespace throng::kernel
