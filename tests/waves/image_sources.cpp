#include "waves/image_sources.hpp"

#include <map>

#include "core/angle.hpp"

namespace throng::test {
namespace {

constexpr double kTouch = 1e-9;

/// A way between two points that only reflects.
struct Leg {
    std::vector<const Wall*> walls;
    double length = 0;
    double gain = 1;
    Point leaving{};
    Point arriving{};
};

/// A path as far as a corner, or at first the origin alone.
struct Partial {
    Point at{};
    Point image{};
    Point arriving{};
    double last_turn = 0;  ///< the sign of the bend before, if the path has run along a wall since
    double length = 0;
    double gain = 1;
    int bounces = 0;
    int diffractions = 0;
};

Point image_in(const Wall& wall, Point p) {
    const Point normal = left_of(glm::normalize(wall.b - wall.a));
    return p - normal * (2 * glm::dot(p - wall.a, normal));
}

class PathFinder {
public:
    PathFinder(const World& world, const WaveParams& params)
        : rocks_(world.obstacles.rocks()), params_(params) {
        for (const auto list : {world.obstacles.building_walls(), world.obstacles.placed_walls()})
            walls_.insert(walls_.end(), list.begin(), list.end());
        for (const Wall& wall : walls_) {
            for (const Point end : {wall.a, wall.b}) {
                if (std::ranges::count(vertices_, end) == 0) vertices_.push_back(end);
            }
        }
    }

    void go_on(const Partial& from, Point ear, std::vector<SoundPath>& paths) {
        for (const Leg& leg : legs_between(from.at, ear)) {
            if (const auto whole = extended(from, leg, ear)) paths.push_back(path_of(*whole));
        }
        if (from.diffractions == params_.echoes.diffractions) return;
        for (const Point vertex : vertices_) {
            for (const Leg& leg : legs_between(from.at, vertex)) {
                std::optional<Partial> further = extended(from, leg, vertex);
                if (!further) continue;
                ++further->diffractions;
                go_on(*further, ear, paths);
            }
        }
    }

private:
    SoundPath path_of(const Partial& whole) const {
        const double detour = whole.length - glm::distance(whole.at, whole.image);
        const double bending =
            whole.diffractions > 0 ? 1 / (3 + 40 * detour / (343 / params_.echoes.pitch)) : 1;
        const double front = std::max(whole.length, params_.placed.radius);
        const double spread = kTau * std::pow(front, params_.spreading == Spreading::Sphere ? 2 : 1);
        return {whole.length,
                whole.gain * bending * params_.placed.energy * std::exp(-front / params_.placed.mu) / spread,
                -whole.arriving, whole.bounces, whole.diffractions};
    }

    /// Whether a string that comes and goes in these directions is pulled tight round the vertex.
    bool is_taut(Point vertex, Point arriving, Point leaving) const {
        const double turn = std::copysign(1.0, cross(arriving, leaving));
        return std::abs(cross(arriving, leaving)) > kTouch &&
               std::ranges::all_of(walls_, [&](const Wall& wall) {
                   if (wall.a != vertex && wall.b != vertex) return true;
                   const Point along = glm::normalize(wall.a + wall.b - 2.0 * vertex);
                   return turn * cross(arriving, along) > -kTouch && turn * cross(leaving, along) > -kTouch;
               });
    }

    std::optional<Partial> extended(Partial path, const Leg& leg, Point to) const {
        const double turn = cross(path.arriving, leg.leaving);
        if (path.diffractions > 0 &&
            (!is_taut(path.at, path.arriving, leg.leaving) || turn * path.last_turn < 0))
            return std::nullopt;
        path.bounces += static_cast<int>(leg.walls.size());
        if (path.bounces > params_.echoes.reflections) return std::nullopt;
        const auto joins = [&](const Wall& wall) {
            return (wall.a == path.at && wall.b == to) || (wall.b == path.at && wall.a == to);
        };
        path.last_turn = leg.walls.empty() && std::ranges::any_of(walls_, joins) ? turn : 0;
        for (const Wall* wall : leg.walls) path.image = image_in(*wall, path.image);
        path.at = to;
        path.arriving = leg.arriving;
        path.length += leg.length;
        path.gain *= leg.gain;
        return path;
    }

    /// What gets through between two points.
    double clearness(Point from, Point to) const {
        double gain = 1;
        for (const Wall& wall : walls_) {
            const bool touches = std::min(distance_to_segment(from, wall.a, wall.b),
                                          distance_to_segment(to, wall.a, wall.b)) < kTouch;
            if (!touches && segment_crossing(from, to, wall.a, wall.b)) gain *= wall.surface.transmission;
        }
        for (const Rock& rock : rocks_) {
            if (distance_to_segment(rock.at, from, to) < rock.radius) return 0;
        }
        return gain;
    }

    /// `images` starts with the leg's own start, and has one more for each of `walls`.
    std::optional<Leg> leg_by(const std::vector<const Wall*>& walls, const std::vector<Point>& images,
                              Point to) const {
        Leg leg{walls, glm::distance(images.back(), to)};
        std::vector<Point> points{to};
        for (size_t i = walls.size(); i-- > 0;) {
            const auto share = segment_crossing(points.back(), images[i + 1], walls[i]->a, walls[i]->b);
            if (!share) return std::nullopt;
            points.push_back(glm::mix(points.back(), images[i + 1], *share));
            // The end of a wall is no mirror.
            if (std::min(glm::distance(points.back(), walls[i]->a),
                         glm::distance(points.back(), walls[i]->b)) < kTouch)
                return std::nullopt;
            const WallSurface surface = walls[i]->surface;
            leg.gain *= (1 - (surface.absorption < 0 ? params_.echoes.absorption : surface.absorption)) *
                        (1 - surface.transmission);
        }
        points.push_back(images.front());
        for (size_t i = 1; i < points.size(); ++i) {
            if (glm::distance(points[i - 1], points[i]) < 1000 * kTouch) return std::nullopt;
            leg.gain *= clearness(points[i - 1], points[i]);
        }
        leg.arriving = glm::normalize(points[0] - points[1]);
        leg.leaving = glm::normalize(points[points.size() - 2] - points.back());
        return leg.gain > 0 ? std::optional(leg) : std::nullopt;
    }

    void try_walls(std::vector<const Wall*>& walls, std::vector<Point>& images, Point to,
                   std::vector<Leg>& legs) const {
        if (const auto leg = leg_by(walls, images, to)) legs.push_back(*leg);
        if (std::ssize(walls) == params_.echoes.reflections) return;
        for (const Wall& wall : walls_) {
            if (!walls.empty() && walls.back() == &wall) continue;
            walls.push_back(&wall);
            images.push_back(image_in(wall, images.back()));
            try_walls(walls, images, to, legs);
            walls.pop_back();
            images.pop_back();
        }
    }

    const std::vector<Leg>& legs_between(Point from, Point to) {
        const auto [entry, is_new] = legs_.try_emplace({from.x, from.y, to.x, to.y});
        std::vector<const Wall*> walls;
        std::vector<Point> images{from};
        if (is_new) try_walls(walls, images, to, entry->second);
        return entry->second;
    }

    std::vector<Wall> walls_;
    std::vector<Point> vertices_;
    std::span<const Rock> rocks_;
    const WaveParams& params_;
    std::map<std::array<double, 4>, std::vector<Leg>> legs_;
};

}  // namespace

std::vector<std::vector<SoundPath>> paths_by_image_sources(const World& world, const WaveParams& params,
                                                           Point origin, std::span<const Point> ears) {
    PathFinder finder(world, params);
    std::vector<std::vector<SoundPath>> paths;
    for (const Point ear : ears) finder.go_on({origin, origin}, ear, paths.emplace_back());
    return paths;
}

}  // namespace throng::test
