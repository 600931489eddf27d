// What each stroller needs to know of the ways, copied to one place. To look a link up, with the asphalt
// beside it, costs many times as much as the rest of a step.
//
// A leg holds nothing of its own: an empty one gives the same answers, so none is saved.
#pragma once

#include <array>
#include <vector>

#include "crowd/agents.hpp"
#include "crowd/town/signposts.hpp"

namespace throng::crowd {

/// The ways of a map, made when the first stroller needs them.
struct Town {
    Ways ways;
    Signposts signposts;
};

/// A link, with its place.
struct Course {
    Point start{};
    Vec2 along{};
    float length = 0;
    float half_width = 0;
    uint32_t link = kNone;
    uint32_t crossing = kNone;

    Course() = default;
    Course(const WayLink& way, uint32_t index);

    bool crosses() const { return crossing != kNone; }
    Vec2 from_start(Point p) const { return {p.x - start.x, p.y - start.y}; }
    Vec2 to_end(Point p) const { return along * length - from_start(p); }
};

/// A piece of asphalt, as seen from the start of a course.
struct Kerb {
    Vec2 a{};
    Vec2 along{};
    float length = 0;
    float half_width = 0;

    Kerb() = default;
    Kerb(const Asphalt& piece, Point origin);

    /// To the nearest point of its middle line.
    Vec2 offset_from(Vec2 at) const {
        return a + along * std::min(std::max(glm::dot(at - a, along), 0.0F), length) - at;
    }
};

class alignas(64) Leg {
public:
    /// Call this first, and after each change of the link or the route.
    void follow(const Town& town, uint32_t link, int32_t route) {
        if (link != course_.link || route != route_) look_up(town, link, route);
    }

    const Course& course() const { return course_; }
    /// Where the signpost at the end of the course points; to no link at the place itself.
    const Course& onward() const { return onward_; }
    bool leads_to_crossing() const { return leads_to_crossing_; }
    /// From that signpost to the place.
    float metres_left() const { return sign_.metres(); }

    /// Of a walker that far along the course.
    int32_t level_at(float along) const {
        const float share = std::clamp(along / std::max(course_.length, 0.01F), 0.0F, 1.0F);
        return levels_[0] + static_cast<int32_t>(share * static_cast<float>(levels_[1] - levels_[0]));
    }

    /// The nearer edge of a strip along the course that is free of asphalt. Where that strip is as wide as
    /// the way, its edges stand in for the kerbs.
    struct Edge {
        float side;  ///< 1 on the left, −1 on the right
        float distance;
        bool suffices;  ///< for a disc of that radius, which heeds all within `reach` of its centre
    };
    Edge edge_near(Vec2 at, float radius, float reach) const {
        const float ahead = glm::dot(course_.along, at);
        const float left = clear_left_ - cross(course_.along, at);
        const float right = cross(course_.along, at) - clear_right_;
        const float nearer = std::min(left, right);
        const float least = is_strip_wide_ ? radius : reach;
        const float spare =
            std::min({nearer - least, std::max(left, right) - reach, kStripBeyond - reach + ahead,
                      kStripBeyond - reach + course_.length - ahead});
        return {std::copysign(1.0F, right - left), nearer, spare >= 0};
    }

    /// Calls `visit(kerb)` for all of the link's asphalt within `reach` of `at`, in the ways' order, and for
    /// some that is further off.
    template <class Visit>
    void for_each_kerb(const Ways& ways, Vec2 at, float reach, const Visit& visit) {
        if (!covers(at, reach)) pick_kerbs(ways, at);
        if (covers(at, reach)) {
            for (size_t n = 0; n < kerb_count_; ++n) visit(kerbs_[n]);
            return;
        }
        for (const uint32_t index : asphalt_) visit(Kerb(ways.streets->asphalt(index), course_.start));
    }

private:
    static constexpr size_t kMostKerbs = 6;
    static constexpr float kStripBeyond = 2;  // m beyond each end of the course

    void look_up(const Town& town, uint32_t link, int32_t route);
    void find_clear_strip(const Ways& ways);
    void pick_kerbs(const Ways& ways, Vec2 at);
    bool covers(Vec2 at, float reach) const {
        return reach < covered_ &&
               glm::dot(at - centre_, at - centre_) < (covered_ - reach) * (covered_ - reach);
    }

    // All that most steps read lies in the first cache line.
    Course course_;
    uint8_t route_ = 0;
    Signpost sign_;
    bool leads_to_crossing_ = false;
    bool is_strip_wide_ = false;
    std::array<int16_t, 2> levels_{};  ///< of the two ends
    float clear_right_ = 0;            ///< m to the left of the course: no asphalt lies between these two
    float clear_left_ = 0;

    Course onward_;
    std::vector<uint32_t> asphalt_;  ///< all within the leash
    float covered_ = 0;              ///< m: no asphalt but `kerbs_` comes this near `centre_`
    Vec2 centre_{};
    uint32_t kerb_count_ = 0;
    std::array<Kerb, kMostKerbs> kerbs_;
};

/// One leg for each stroller.
class Legs {
public:
    /// Call this after strollers were added. It does not matter whose leg each gets.
    void hand_out(const Agents& agents, uint32_t ids);
    Leg& of(int32_t id) { return legs_[place_of_[id]]; }
    // GCC drops a call of a function that only prefetches, unless it is inlined first.
    [[gnu::always_inline]] void prefetch_place(int32_t id) const { __builtin_prefetch(&place_of_[id]); }
    [[gnu::always_inline]] void prefetch_leg(int32_t id) const { __builtin_prefetch(&legs_[place_of_[id]]); }
    /// All beyond its first cache line.
    [[gnu::always_inline]] static void prefetch_rest(const Leg& leg) {
        const auto bytes = std::as_bytes(std::span(&leg, 1));
        for (size_t line = alignof(Leg); line < sizeof(Leg); line += alignof(Leg))
            __builtin_prefetch(&bytes[line]);
    }

private:
    std::vector<Leg> legs_;
    std::vector<uint32_t> place_of_;  ///< by id
};

}  // namespace throng::crowd
