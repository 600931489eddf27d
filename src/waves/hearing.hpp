// Who listens in a step, and what they heard, in a fixed order.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "waves/flight.hpp"
#include "waves/setup.hpp"

namespace throng {

/// Group 0 is the listeners; the groups of the systems follow, and the last is the microphone.
class Audience {
public:
    explicit Audience(std::vector<Listener> listeners);

    /// Indexes the ears that a front can reach in this step, and tells `rules` of them.
    void gather(const World& world, std::span<const EarGroup> groups, const std::optional<Ear>& microphone,
                const Flight& flight, const Tick& tick, kernel::Rules& rules);
    /// Replaces the hearings. The waves must still have their slots.
    void deliver(std::span<const kernel::Heard> heard, const Flight& flight);

    const kernel::EarGrid& ears() const { return ears_; }
    std::span<const Listener> listeners() const { return listeners_; }
    std::span<const Hearing> hearings(size_t group) const { return hearings_.at(group); }
    std::span<const Hearing> microphone_hearings() const { return microphone_hearings_; }
    uint64_t total() const { return total_; }
    void transfer(Archive& archive);

private:
    struct Entry {
        uint64_t ear;  ///< its group, then its id
        uint32_t heard;
    };

    void map_earshot(const World& world, const Flight& flight, const kernel::Rules& rules);
    Hearing hearing_of(const kernel::Heard& heard, const Flight& flight) const;

    std::vector<Listener> listeners_;
    std::vector<Ear> listener_ears_;
    std::array<std::vector<Hearing>, kernel::kMostGroups> hearings_;
    uint64_t total_ = 0;

    std::vector<Hearing> microphone_hearings_;
    std::vector<EarGroup> groups_;
    kernel::Earshot earshot_;
    kernel::EarGrid ears_;
    std::vector<Entry> entries_;
    bool is_silent_ = true;  ///< nobody has any hearing
    Point period_{};
    double end_time_ = 0;
};

}  // namespace throng
