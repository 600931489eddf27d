#include "world/generate/town_layout.hpp"

#include <algorithm>

#include "core/random.hpp"

namespace throng {
namespace {

constexpr Point kUsualCell{114, 100};  // m
constexpr glm::ivec2 kDistrict{7, 5};
constexpr double kRingCornerShare = 0.6;  ///< of a cell, that the ring road takes to round a corner

/// A district's cells, north at the top, by the first letter of their LandUse. Neighbours with the same
/// capital are one block.
constexpr std::array<std::string_view, kDistrict.y> kDistrictPattern{"HHftHHh",  //
                                                                     "hhttPPH",  //
                                                                     "httmPPH",  //
                                                                     "Hftotfh",  //
                                                                     "HhTThHH"};
constexpr std::string_view kUseLetters = "hftomp";

/// The lines of a district's lattice, from the west and from the south: ring road, avenue, through street or
/// side street.
constexpr std::array<std::string_view, 2> kLinePatterns{"rststssr", "rsatsr"};
constexpr glm::ivec2 kRoundaboutCorner{2, 3};

constexpr std::array<std::string_view, 16> kStreetNames{
    "Alder",  "Mill",  "Orchard", "Kiln",   "Market", "Linden", "Heron",  "Quarry",
    "Weaver", "Gecko", "Chapel",  "Meadow", "Cooper", "Willow", "Garden", "Swift"};

char letter_at(glm::ivec2 pattern_cell) {
    return kDistrictPattern[kDistrict.y - 1 - pattern_cell.y][pattern_cell.x];
}

bool is_capital(char letter) {
    return letter < 'a';
}

}  // namespace

TownLayout::TownLayout(Point size, double speed_limit, uint64_t seed)
    : cells_(glm::max(glm::ivec2(glm::round((size - 2 * kBelt) / kUsualCell)), 2)),
      offset_(glm::max((kDistrict - cells_ + 1) / 2 + glm::ivec2(cells_.x < 5 ? 1 : 0, 0), 0)),
      cell_size_((size - 2 * kBelt) / Point(cells_)),
      centre_(size / 2.0),
      speed_limit_(static_cast<float>(speed_limit)) {
    Random random(seed, "town's bends");
    for (double& phase : phases_) phase = random.uniform(0, kTau);
}

Point TownLayout::to_world(Point p) const {
    const Point q = p - centre_;
    return p + Point(13 * std::sin(q.y / 84 + phases_[0]) + 6 * std::sin((q.x + q.y) / 97 + phases_[1]),
                     16 * std::sin(q.x / 92 + phases_[2]) + 4 * std::sin((q.x - q.y) / 71 + phases_[3]));
}

Point TownLayout::rounded(Point p, double inset) const {
    const Point radii = cell_size_ * kRingCornerShare;
    const Point pivot = glm::clamp(p, corner({0, 0}) + radii, corner(cells_) - radii);
    const Point out = (p - pivot) / (radii - inset);
    return out.x != 0 && out.y != 0 && glm::length(out) > 1 ? pivot + glm::normalize(out) * (radii - inset)
                                                            : p;
}

double TownLayout::heading_at(Point p, Point along) const {
    return heading_of(to_world(p + along) - to_world(p - along));
}

glm::ivec2 TownLayout::pattern_cell(glm::ivec2 cell) const {
    const glm::ivec2 place = (cell + offset_) % (2 * kDistrict);
    return glm::min(place, 2 * kDistrict - 1 - place);
}

glm::ivec2 TownLayout::pattern_corner(glm::ivec2 corner) const {
    const glm::ivec2 place = (corner + offset_) % (2 * kDistrict);
    return glm::min(place, 2 * kDistrict - place);
}

bool TownLayout::share_a_block(glm::ivec2 cell, glm::ivec2 neighbour) const {
    const auto in_town = [&](glm::ivec2 own) { return glm::clamp(own, glm::ivec2(0), cells_ - 1) == own; };
    if (!in_town(cell) || !in_town(neighbour) || pattern_cell(cell) == pattern_cell(neighbour)) return false;
    const char letter = letter_at(pattern_cell(cell));
    return is_capital(letter) && letter == letter_at(pattern_cell(neighbour));
}

TownBlock TownLayout::block_at(glm::ivec2 cell) const {
    const char letter = letter_at(pattern_cell(cell));
    const char small = is_capital(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
    TownBlock block{static_cast<LandUse>(kUseLetters.find(small)), cell, cell};
    for (const glm::ivec2 step : {glm::ivec2(1, 0), glm::ivec2(0, 1)}) {
        while (share_a_block(block.first, block.first - step)) block.first -= step;
        while (share_a_block(block.last, block.last + step)) block.last += step;
    }
    block.last += 1;
    return block;
}

std::optional<Street> TownLayout::street_from(glm::ivec2 corner, int axis) const {
    const int across = 1 - axis;
    glm::ivec2 beside = corner;
    --beside[across];
    if (corner[axis] < 0 || corner[axis] >= cells_[axis] || share_a_block(corner, beside))
        return std::nullopt;
    const bool at_edge = corner[across] == 0 || corner[across] == cells_[across];
    const char kind = at_edge ? 'r' : kLinePatterns[across][pattern_corner(corner)[across]];
    const bool wide = kind == 'a' || (kind == 'r' && !at_edge);
    constexpr float kSideStreetShare = 0.6F;
    Street street = Street::two_way(wide ? 2 : 1, speed_limit_ * (kind == 's' ? kSideStreetShare : 1));
    street.lane_width = kind == 's' ? 3.2F : 3.4F;
    street.pavement = kind == 's' ? 2 : 3;
    if (kind != 's') street.road_class = kind == 't' ? RoadClass::Tertiary : RoadClass::Secondary;
    if (wide) street.road_class = RoadClass::Primary;
    const std::string_view suffix = axis == 0 ? " Street" : " Lane";
    street.name = kStreetNames[(corner[across] + 8 * axis) % kStreetNames.size()];
    street.name += wide ? " Avenue" : suffix;
    if (at_edge) street.name = "Ring Road";
    return street;
}

bool TownLayout::has_roundabout(glm::ivec2 corner) const {
    return pattern_corner(corner) == kRoundaboutCorner &&
           glm::clamp(corner, glm::ivec2(1), cells_ - 1) == corner;
}

}  // namespace throng
