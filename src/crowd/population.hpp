// The agents of one kind, kept sorted, and all that can be done with them without knowing their rules.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/body.hpp"
#include "core/function_ref.hpp"
#include "core/sound.hpp"
#include "crowd/density.hpp"
#include "crowd/rows.hpp"

namespace throng::crowd {

/// How many agents one task of a stage takes.
constexpr size_t kAgentChunk = 2048;

/// How the personal factors of new agents are drawn.
struct TraitDraw {
    uint64_t seed = 0;
    float spread = 0;
    float speed = 1;  ///< the middle of the factors on speed
};

struct Population {
    Frame frame;
    Agents now;
    /// Scratch: the kernels write new positions and velocities here, and the sort all columns.
    Agents next;
    Rows rows;
    double range = 0;   ///< m: what the rows were laid out for
    float fastest = 0;  ///< no agent has a larger factor on speed
    float wariest = 0;  ///< nor on reaction
    uint32_t next_id = 0;

    explicit Population(const World& world, std::span<const std::string_view> extra_columns = {});

    Point position(size_t i) const { return frame.point_at(now.spot(i)); }

    /// How many of `wanted` more agents the machine has memory for, if each takes `other_bytes` elsewhere.
    size_t memory_for(size_t wanted, size_t other_bytes = 0) const;
    /// Appends agents at rest with random headings, and returns the index of the first. Sort afterwards.
    size_t add(std::span<const Spot> spots, const TraitDraw& draw);
    void sort(double new_range);
    /// Takes the positions and velocities that a kernel wrote. Call `keep_sorted` afterwards.
    void adopt_moves();
    /// Sorts, unless the order still serves.
    void keep_sorted(const Effort& step);

    void erase(const EraseAgents& disc);
    /// Removes the `count` newest of the agents for which `may_go(index)` holds.
    void erase_newest(size_t count, FunctionRef<bool(size_t)> may_go);
    void edit(const EditAgent& edit);

    std::optional<size_t> find(uint32_t id) const;
    /// Calls `visit(index)` for each agent within `area`, row by row.
    template <class Visit>
    void for_each_in(const Box& area, const Visit& visit) const {
        if (now.count == 0 || area.empty()) return;
        const Spot low = glm::max(frame.spot_of(area.min) - rows.drift(), 0);
        const Spot high = frame.spot_of(area.max) + rows.drift();
        const int32_t* const xs = rows.sorted_x(now);
        for (int32_t row = rows.row_of(low.y); row <= rows.row_of(high.y); ++row) {
            const uint32_t end = rows.start(row + 1);
            const int32_t east = rows.cell_end(high.x);
            for (uint32_t i = rows.first_from(now, row, rows.cell_start(low.x)); i < end && xs[i] < east;
                 ++i) {
                if (area.contains(position(i))) visit(i);
            }
        }
    }
    /// Calls `visit(index, offset)` for each agent within `reach` of `centre`, across the edges that wrap.
    template <class Visit>
    void for_each_near(Point centre, double reach, const Visit& visit) const {
        frame.for_each_image(Box::around(centre, reach), [&](Point shift) {
            for_each_in(Box::around(centre + shift, reach), [&](size_t i) {
                const Point offset = position(i) - (centre + shift);
                if (glm::dot(offset, offset) < reach * reach) visit(i, offset);
            });
        });
    }
    bool is_anyone_near(Point centre, double reach) const;
    std::vector<Point> neighbours_of(size_t i, double sight) const;

    /// With no state, type or layer.
    Body body(size_t i, float radius) const;
    void list_ears(std::vector<Ear>& ears) const;
    void count_into(DensityGrid& grid) const;

    void transfer(Archive& archive);

private:
    void sort_into(int32_t most_rows, int32_t slack);
};

/// Alarms the agents that heard something.
class Startler {
public:
    /// Of the hearings that `matters`, an agent takes its loudest. `react(index, away)` runs in parallel.
    void startle(Population& population, std::span<const Hearing> hearings,
                 FunctionRef<bool(const Hearing&)> matters, float seconds,
                 FunctionRef<void(size_t, Vec2)> react);

private:
    std::vector<uint32_t> loudest_;  ///< by id, an index into the hearings; all kNone between calls
    std::vector<bool> has_heard_;    ///< the same in a bit each, which stays in the cache
};

}  // namespace throng::crowd
