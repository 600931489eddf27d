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

/// The ground along a course that is free of asphalt. Where it is about as wide as the way, its edges stand
/// in for the kerbs.
struct Strip {
    static constexpr float kBeyond = 2;  // m that it reaches beyond each end of the course

    Vec2 along{};
    float length = 0;
    float half_width = 0;  ///< of the way
    float right = 0;       ///< m to the left of the course, and so below 0
    float left = 0;

    struct Edge {
        Vec2 toward;
        float distance;
        float spare;  ///< below 0 unless this edge is all that the walker needs to know of the asphalt
    };
    /// For a walker of that radius, who heeds all within `reach` of its centre.
    Edge edge_near(Vec2 at, float radius, float reach) const {
        constexpr float kNarrowing = 0.2F;  // m by which it may be narrower than its way, on each side
        const float ahead = glm::dot(along, at);
        const float to_left = left - cross(along, at);
        const float to_right = cross(along, at) - right;
        const float nearer = std::min(to_left, to_right);
        const float least = std::min(left, -right) >= half_width - kNarrowing ? radius : reach;
        const float to_others =
            std::min(std::max(to_left, to_right), kBeyond + std::min(ahead, length - ahead));
        return {left_of(along) * (to_left < to_right ? 1.0F : -1.0F), nearer,
                std::min(nearer - least, to_others - reach)};
    }
};

/// One cache line.
class alignas(64) Leg {
public:
    /// About what one takes in all.
    static constexpr size_t kBytes = 400;

    static constexpr size_t kMostKerbs = 6;

    /// What most steps do without.
    struct alignas(64) Details {
        Course onward;
        std::vector<uint32_t> asphalt;  ///< all within the leash
        bool leads_to_island = false;
        float covered = 0;  ///< m: no asphalt but `kerbs` comes this near `centre`
        Vec2 centre{};
        uint32_t kerb_count = 0;
        std::array<Kerb, kMostKerbs> kerbs;

        bool covers(Vec2 at, float reach) const {
            return reach < covered &&
                   glm::dot(at - centre, at - centre) < (covered - reach) * (covered - reach);
        }
    };

    /// Call this first. They must outlast it, and move with it.
    void keep_details_in(Details& details) { details_ = &details; }
    /// Call this before any answer, and after each change of the link or the route.
    void follow(const Town& town, uint32_t link, int32_t route) {
        if (link != course_.link || route != route_) look_up(town, link, route);
    }

    const Course& course() const { return course_; }
    /// Where the signpost at the end of the course points; to no link at the place itself.
    const Course& onward() const { return details_->onward; }
    int32_t route() const { return route_; }
    bool leads_to_crossing() const { return leads_to_crossing_; }
    /// Whether that ends on an island.
    bool leads_to_island() const { return details_->leads_to_island; }
    /// From that signpost to the place.
    float metres_left() const { return sign_.metres(); }

    /// Of a walker that far along the course.
    int32_t level_at(float along) const {
        const float share = std::clamp(along / std::max(course_.length, 0.01F), 0.0F, 1.0F);
        return levels_[0] + static_cast<int32_t>(share * static_cast<float>(levels_[1] - levels_[0]));
    }

    Strip strip() const {
        return {course_.along, course_.length, course_.half_width, clear_right_, clear_left_};
    }

    /// Calls `visit(kerb)` for all of the link's asphalt within `reach` of `at`, in the ways' order, and for
    /// some that is further off.
    template <class Visit>
    void for_each_kerb(const Ways& ways, Vec2 at, float reach, const Visit& visit) {
        const Details& it = *details_;
        if (!it.covers(at, reach)) pick_kerbs(ways, at);
        if (it.covers(at, reach)) {
            for (size_t n = 0; n < it.kerb_count; ++n) visit(it.kerbs[n]);
            return;
        }
        for (const uint32_t index : it.asphalt) visit(Kerb(ways.streets->asphalt(index), course_.start));
    }

    void prefetch_details() const { fetch_lines<sizeof(Details) / alignof(Details)>(details_); }

private:
    void look_up(const Town& town, uint32_t link, int32_t route);
    void find_clear_strip(const Ways& ways);
    void pick_kerbs(const Ways& ways, Vec2 at);

    Course course_;
    uint8_t route_ = 0;
    Signpost sign_;
    bool leads_to_crossing_ = false;
    std::array<int16_t, 2> levels_{};  ///< of the two ends
    float clear_right_ = 0;
    float clear_left_ = 0;
    Details* details_ = nullptr;
};

/// A link that a stroller is about to take.
struct NextLink {
    Course course;
    int32_t route = 0;
};

/// Sends for what their legs will look up. Each look is a chain of cache misses, and these overlap.
void prefetch_links(const Town& town, std::span<const NextLink> links);

/// One leg for each stroller.
class Legs {
public:
    Legs() = default;
    /// A copy's legs would point to the details of the original.
    Legs(const Legs&) = delete;
    Legs& operator=(const Legs&) = delete;

    /// Call this after strollers were added. It does not matter whose leg each gets.
    void hand_out(const Agents& agents, uint32_t ids);
    Leg& of(int32_t id) { return legs_[place_of_[id]]; }

private:
    LargeVector<Leg> legs_;
    LargeVector<Leg::Details> details_;  ///< by leg
    std::vector<uint32_t> place_of_;     ///< by id
};

}  // namespace throng::crowd
