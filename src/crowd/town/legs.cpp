#include "crowd/town/legs.hpp"

#include "crowd/walk/columns.hpp"

namespace throng::crowd {
namespace {

/// m: more than floats lose, so that a short cut never leaves out what the long way would find.
constexpr float kKerbRounding = 0.01F;
constexpr float kNoKerb = 1e9F;  // m

/// The least and the greatest y of that part of a segment whose x lies between two bounds.
std::optional<std::pair<float, float>> part_between(Vec2 a, Vec2 b, float least, float most) {
    if (a.x > b.x) std::swap(a, b);
    if (b.x < least || a.x > most) return std::nullopt;
    const auto y_at = [&](float x) { return a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x); };
    const float first = a.x < least ? y_at(least) : a.y;
    const float last = b.x > most ? y_at(most) : b.y;
    return std::pair(std::min(first, last), std::max(first, last));
}

}  // namespace

Course::Course(const WayLink& way, uint32_t index)
    : start(way.start),
      along(way.along),
      length(way.length),
      half_width(way.half_width),
      link(index),
      crossing(way.crossing) {}

Kerb::Kerb(const Asphalt& piece, Point origin)
    : a(piece.a - origin),
      length(static_cast<float>(glm::distance(piece.a, piece.b))),
      half_width(piece.half_width) {
    if (length > 0) along = Vec2(piece.b - piece.a) / length;
}

void Leg::look_up(const Town& town, uint32_t link, int32_t route) {
    const Ways& ways = town.ways;
    const WayLink way = ways.link(link);
    sign_ = town.signposts[route][way.to];
    course_ = {way, link};
    const uint32_t next = ways.links_from(way.to).first + sign_.link;
    details_->onward = sign_.link == Signpost::kHere ? Course() : Course(ways.link(next), next);
    route_ = static_cast<uint8_t>(route);
    leads_to_crossing_ = details_->onward.crosses() && !course_.crosses();
    details_->leads_to_island = leads_to_crossing_ && ways.nodes[ways.end_of(next)].is_on_island;
    levels_ = {ways.nodes[way.from].level, ways.nodes[way.to].level};
    details_->covered = 0;
    details_->asphalt.clear();
    ways.find_kerbs(way, details_->asphalt);
    find_clear_strip(ways);
}

void Leg::find_clear_strip(const Ways& ways) {
    clear_right_ = -kNoKerb;
    clear_left_ = kNoKerb;
    const auto place_of = [&](Point p) {
        return Vec2(glm::dot(course_.along, course_.from_start(p)),
                    cross(course_.along, course_.from_start(p)));
    };
    for (const uint32_t index : details_->asphalt) {
        const Asphalt piece = ways.streets->asphalt(index);
        const float margin = piece.half_width + kKerbRounding;
        const auto beside = part_between(place_of(piece.a), place_of(piece.b), -Strip::kBeyond - margin,
                                         course_.length + Strip::kBeyond + margin);
        if (!beside) continue;
        const auto [right, left] = *beside;
        if (left + right > 0) {
            clear_left_ = std::min(clear_left_, right - margin);
        } else {
            clear_right_ = std::max(clear_right_, left + margin);
        }
    }
}

/// Takes the nearest.
void Leg::pick_kerbs(const Ways& ways, Vec2 at) {
    thread_local std::vector<Kerb> kerbs;
    thread_local std::vector<float> distances;
    const auto distance_of = [&](const Kerb& kerb) {
        return glm::length(kerb.offset_from(at)) - kerb.half_width;
    };
    kerbs.clear();
    for (const uint32_t index : details_->asphalt)
        kerbs.emplace_back(ways.streets->asphalt(index), course_.start);
    float first_left_out = kNoKerb;
    if (kerbs.size() > kMostKerbs) {
        distances.resize(kerbs.size());
        std::ranges::transform(kerbs, distances.begin(), distance_of);
        std::ranges::nth_element(distances, distances.begin() + kMostKerbs);
        first_left_out = distances[kMostKerbs];
    }
    details_->kerb_count = 0;
    for (const Kerb& kerb : kerbs) {
        if (distance_of(kerb) < first_left_out) details_->kerbs[details_->kerb_count++] = kerb;
    }
    details_->centre = at;
    details_->covered = first_left_out - kKerbRounding;
}

void prefetch_links(const Town& town, std::span<const NextLink> links) {
    const Ways& ways = town.ways;
    const auto start_of = [](const NextLink& it) { return Ways::start_of(it.course.link); };
    const auto end_of = [&](const NextLink& it) { return ways.end_of(it.course.link); };
    thread_local std::vector<Point> places;
    places.clear();
    for (const NextLink& it : links) {
        fetch_at(start_of(it), ways.nodes, ways.first_edges);
        places.insert(places.end(),
                      {it.course.start, it.course.start + Point(it.course.along * it.course.length)});
    }
    for (const NextLink& it : links) fetch_at(ways.first_edges[start_of(it)], ways.edges);
    for (const NextLink& it : links)
        fetch_at(end_of(it), ways.nodes, ways.first_edges, town.signposts[it.route]);
    ways.streets->prefetch(places, kLeash);
    for (const NextLink& it : links) fetch_at(ways.first_edges[end_of(it)], ways.edges);
}

void Legs::hand_out(const Agents& agents, uint32_t ids) {
    place_of_.resize(ids);
    uint32_t strollers = 0;
    for (size_t i = 0; i < agents.count; ++i) {
        if (kParty.of(agents.extra[kPlan][i]) == 0) place_of_[agents.id[i]] = strollers++;
    }
    legs_.resize(strollers);
    details_.resize(strollers);
    for (size_t n = 0; n < strollers; ++n) legs_[n].keep_details_in(details_[n]);
}

}  // namespace throng::crowd
