#include "crowd/route/congestion.hpp"

#include <glm/vec4.hpp>

namespace throng::crowd {
namespace {

/// m over which a walker's share in the density falls to a third.
constexpr float kPresence = 0.5F;
/// 1/m²: from this density on, nobody is faster than the crowd.
constexpr float kFullDensity = 2.5F;
/// The least share of their speed at which a queue is taken to move.
constexpr float kSlowestQueue = 0.5F;
/// The delay for each person on a square metre.
constexpr float kDelayPerDensity = 0.5F;
/// A queue counts for this many times the time that it takes.
constexpr float kQueueGain = 1.2F;
constexpr float kDelayAtStander = 30;

/// m over which the shortest ways are compared, to tell where they meet or bend.
constexpr float kBendReach = 3;
/// In bearings: the turn that is ignored where they are parallel, and the bend from which none is.
constexpr int kSlightTurn = 22;
constexpr int kSlightBend = 10;
/// The share of a delay that is ignored where they are parallel, and the bend from which none is. A crowd
/// that merely walks along is soon gone, and to count it in full would send too many to another door.
constexpr float kUnheeded = 0.8F;
constexpr float kSharpBend = 20;
/// m² of open ground within that reach, which a corridor of about 2.5 m has.
constexpr float kCorridorGround = 10;

/// Three numbers at each node, of which the first is its m² of open ground. The fourth fills a vector
/// register.
using Sums = glm::vec4;

float delay_in(const Sums& sums) {
    constexpr float kTiny = 1e-6F;
    const auto [area, people, paces] = std::array{sums.x, sums.y, sums.z};
    const float density = people / (area + kTiny);
    const float cover = std::min(density * (1 / kFullDensity), 1.0F);
    const float slowness = (people + kTiny) / (std::max(paces, kSlowestQueue * people) + kTiny);
    return kDelayPerDensity * density + kQueueGain * cover * cover * std::max(slowness - 1, 0.0F);
}

/// By line: how much of a sum carries over from the line before.
std::vector<float> fading_along(const Axis& axis, double reach) {
    std::vector<float> fading(axis.size() + 1);
    for (int n = 1; n < axis.size(); ++n)
        fading[n] = static_cast<float>(std::exp((axis[n - 1] - axis[n]) / reach));
    return fading;
}

/// Gives each node the sums of all on its line, fading with the distance and ending at whatever blocks it. It
/// takes `lanes` lines at once, whose nodes lie `across` apart, while those of one line lie `along` apart.
void blur_lines(std::span<Sums> sums, const uint8_t* slowness, std::span<const float> fading, size_t along,
                size_t across, size_t lanes) {
    constexpr float kNegligible = 1e-9F;  // keeps the sums from fading into subnormal numbers, which are slow
    thread_local std::vector<Sums> from_before;
    const size_t length = fading.size() - 1;
    from_before.resize(length * lanes);
    std::vector<Sums> carried(lanes, Sums(0));
    for (size_t n = 0; n < length; ++n) {
        for (size_t lane = 0; lane < lanes; ++lane) {
            const size_t at = n * along + lane * across;
            const Sums& arriving = from_before[n * lanes + lane] =
                kNegligible + carried[lane] * (slowness[at] == kBlocked ? 0 : fading[n]);
            carried[lane] = sums[at] + arriving;
        }
    }
    for (size_t n = length; n-- > 0;) {
        for (size_t lane = 0; lane < lanes; ++lane) {
            const size_t at = n * along + lane * across;
            carried[lane] =
                sums[at] + kNegligible + carried[lane] * (slowness[at] == kBlocked ? 0 : fading[n + 1]);
            sums[at] = carried[lane] + from_before[n * lanes + lane];
        }
    }
}

/// Over `reach` metres in all directions, but not through walls.
void blur(const Terrain& terrain, double reach, std::span<Sums> sums) {
    constexpr size_t kRowsAtOnce = 4;
    constexpr size_t kColumnsAtOnce = 32;
    const Lattice& lattice = terrain.lattice();
    const auto columns = static_cast<size_t>(lattice.x.size());
    const auto rows = static_cast<size_t>(lattice.y.size());
    const std::vector<float> along_rows = fading_along(lattice.x, reach);
    const std::vector<float> along_columns = fading_along(lattice.y, reach);
    for (size_t floor = 0; floor < sums.size(); floor += lattice.size()) {
        for (size_t row = 0; row < rows; row += kRowsAtOnce) {
            const size_t first = floor + row * columns;
            blur_lines(sums.subspan(first), &terrain.slowness()[first], along_rows, 1, columns,
                       std::min(kRowsAtOnce, rows - row));
        }
        for (size_t column = 0; column < columns; column += kColumnsAtOnce) {
            blur_lines(sums.subspan(floor + column), &terrain.slowness()[floor + column], along_columns,
                       columns, 1, std::min(kColumnsAtOnce, columns - column));
        }
    }
}

std::vector<Sums> open_ground(const Terrain& terrain) {
    const Lattice& lattice = terrain.lattice();
    std::vector<float> widths(lattice.x.size());
    for (int n = 0; n < lattice.x.size(); ++n) widths[n] = static_cast<float>(lattice.x.width(n));
    std::vector<Sums> sums(terrain.size());
    for (uint32_t first = 0; first < sums.size(); first += lattice.x.size()) {
        const auto height = static_cast<float>(lattice.y.width(terrain.node_at(first).y));
        for (size_t n = 0; n < widths.size(); ++n)
            sums[first + n] = {terrain.slowness()[first + n] == kBlocked ? 0 : widths[n] * height, 0, 0, 0};
    }
    return sums;
}

}  // namespace

void update_delays(const Terrain& terrain, std::span<const Lie> lies, std::span<const Occupant> occupants,
                   double radius, float weight, std::vector<uint16_t>& delays) {
    const Lattice& lattice = terrain.lattice();
    const Box region = lattice.region();
    std::vector<Sums> sums = open_ground(terrain);
    for (const Occupant& it : occupants) {
        if (it.stands || !region.contains(it.at)) continue;
        const uint32_t own = terrain.index_of(lattice.nearest(it.at), it.level);

        sums[own] += Sums(0, 1, std::min(glm::length(it.pace), 1.0F), 0);
    }
    blur(terrain, kPresence, sums);
    delays.resize(sums.size());
    for (size_t n = 0; n < sums.size(); ++n) {
        const float heed =
            std::min(1 - kUnheeded + kUnheeded / kSharpBend * static_cast<float>(lies[n].bend), 1.0F);
        const float now = std::min(delay_in(sums[n]) * heed * (1 / kDelayUnit), float{UINT16_MAX});
        const auto before = static_cast<float>(delays[n]);
        delays[n] = static_cast<uint16_t>(before + (now - before) * weight);
    }

    const double reach = 2 * radius + 0.05;
    for (const Occupant& it : occupants) {
        if (!it.stands || !region.contains(it.at)) continue;
        const glm::ivec2 nearest = lattice.nearest(it.at);
        lattice.for_each_in(Box::around(it.at, reach), [&](glm::ivec2 node) {
            if (node == nearest || glm::distance(lattice.point_at(node), it.at) < reach)
                delays[terrain.index_of(node, it.level)] =
                    static_cast<uint16_t>(kDelayAtStander / kDelayUnit);
        });
    }
}

std::vector<Lie> find_lies(const Terrain& terrain, std::span<const Bearing> shortest) {
    std::vector<Sums> sums = open_ground(terrain);
    for (size_t n = 0; n < sums.size(); ++n) {
        const Vec2 way = direction_of(shortest[n]);
        sums[n] = Sums(shortest[n] < kBearings ? 1 : 0, way.x, way.y, 0) * sums[n].x;
    }
    blur(terrain, kBendReach, sums);
    std::vector<Lie> lies(sums.size());
    for (size_t n = 0; n < sums.size(); ++n) {
        const float bend = 1 - glm::length(Vec2(sums[n].y, sums[n].z)) / sums[n].x;
        lies[n].bend = static_cast<uint8_t>(UINT8_MAX * std::clamp(bend, 0.0F, 1.0F));
        lies[n].is_corridor =
            shortest[n] < kBearings && lies[n].bend < kSlightBend / 2 && sums[n].x > kCorridorGround;
    }
    return lies;
}

void ignore_slight_turns(std::span<const Bearing> shortest, std::span<const Lie> lies,
                         std::span<Bearing> quickest) {
    for (size_t n = 0; n < quickest.size(); ++n) {
        if (quickest[n] >= kBearings || shortest[n] >= kBearings) continue;
        const int turn = (quickest[n] - shortest[n] + 3 * kBearings / 2) % kBearings - kBearings / 2;
        const int slight = kSlightTurn * std::max(kSlightBend - lies[n].bend, 0) / kSlightBend;
        const int taken = std::clamp(2 * (std::abs(turn) - slight), 0, std::abs(turn));
        quickest[n] =
            static_cast<Bearing>((shortest[n] + (turn < 0 ? kBearings - taken : taken)) % kBearings);
    }
}

}  // namespace throng::crowd
