#include "crowd/placement.hpp"

#include <numbers>

#include "core/parallel.hpp"

namespace throng::crowd {
namespace {

/// The distance between the rows of a hexagonal lattice whose points are 1 apart.
constexpr double kRowPitch = std::numbers::sqrt3 / 2;

/// The search ends at a lattice with this many points for each one wanted, and this many more.
constexpr double kMostTriesEach = 100;
constexpr double kMostTriesBeyond = 1e5;

std::vector<Spot> lattice_spots(const Frame& frame, const Site& site, double spacing, double least_spacing,
                                FunctionRef<bool(Point)> accepts) {
    const Point pitch(spacing, spacing * kRowPitch);
    const Point size = site.box.size();
    const Point points = glm::floor(size / pitch) + 1.0;
    const Point start = site.box.min + (size - (points - 1.0) * pitch) / 2.0;
    const double jitter = (spacing - least_spacing) / 2;
    const auto columns = static_cast<size_t>(points.x);

    std::vector<std::vector<Spot>> rows(static_cast<size_t>(points.y));
    parallel_each(rows.size(), 1 + kAgentChunk / columns, [&](size_t row) {
        Random random(site.seed, "crowd lattice", row);
        for (size_t column = 0; column < columns; ++column) {
            const Point place(static_cast<double>(column) + (row % 2 == 0 ? 0 : 0.5), row);
            const Point aside = direction(random.uniform(0, kTau));
            const Point p = start + place * pitch + aside * (jitter * std::sqrt(random.uniform()));
            if (site.box.contains(p) && accepts(p)) rows[row].push_back(frame.spot_of(p));
        }
    });
    std::vector<Spot> spots;
    for (const std::vector<Spot>& row : rows) spots.insert(spots.end(), row.begin(), row.end());
    return spots;
}

/// Keeps `count` of them, each with the same chance, in order.
void thin_out(std::vector<Spot>& spots, size_t count, uint64_t seed) {
    Random random(seed, "crowd thinning");
    size_t kept = 0;
    for (size_t i = 0; i < spots.size(); ++i) {
        if (random.below(static_cast<uint32_t>(spots.size() - i)) < count - kept) spots[kept++] = spots[i];
    }
    spots.resize(kept);
}

}  // namespace

std::vector<Spot> find_spots(const Frame& frame, Site site, size_t count, FunctionRef<bool(Point)> accepts) {
    const Box inside =
        Box{frame.origin, frame.origin + frame.extent()}.grown(-site.radius - 2 * frame.skin());
    site.box = {glm::max(site.box.min, inside.min), glm::min(site.box.max, inside.max)};
    if (count == 0 || site.box.empty()) return {};

    const auto wanted = static_cast<double>(count);
    const double box_area = site.box.size().x * site.box.size().y;
    const auto spacing_for = [](double area, double points) { return std::sqrt(area / points / kRowPitch); };
    const double touching = 2 * site.radius + 3 * frame.skin();
    const double finest =
        std::max(touching, spacing_for(box_area, kMostTriesEach * wanted + kMostTriesBeyond));
    double spacing = 0.99 * spacing_for(std::min(site.area, box_area), wanted);
    std::vector<Spot> best;
    while (true) {
        spacing = std::max(spacing, finest);
        std::vector<Spot> spots = lattice_spots(frame, site, spacing, touching, accepts);
        const double share = static_cast<double>(spots.size()) / wanted;
        if (spots.size() > best.size()) best = std::move(spots);
        if (share >= 1 || spacing == finest) break;
        spacing *= std::max(0.5, 0.98 * std::sqrt(share));
    }
    thin_out(best, count, site.seed);
    return best;
}

double most_that_fit(const Site& site) {
    const Point size = site.box.size();
    const double diameter = 2 * site.radius;
    const double area = std::min(site.area, size.x * size.y) + (size.x + size.y + diameter) * diameter;
    return area / (diameter * diameter * kRowPitch);
}

bool is_open_ground(const World& world, const Frame& frame, Point p, double radius) {
    const double clear = radius + frame.skin();
    return world.bounds.grown(-clear).contains(p) && world.obstacles.has_room(p, clear);
}

}  // namespace throng::crowd
