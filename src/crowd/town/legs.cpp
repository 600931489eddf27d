#include "crowd/town/legs.hpp"

#include "crowd/walk/columns.hpp"

namespace throng::crowd {
namespace {

/// m: more than floats lose, so that a short cut never leaves out what the long way would find.
constexpr float kKerbRounding = 0.01F;
constexpr float kNoKerb = 1e9F;  // m

}  // namespace

Course::Course(const Ways& ways, uint32_t index)
    : start(ways.nodes[ways.links[index].from].at),
      along(ways.links[index].along),
      length(ways.links[index].length),
      half_width(ways.links[index].half_width),
      link(index),
      crossing(ways.links[index].crossing) {}

Kerb::Kerb(const Asphalt& piece, Point origin)
    : a(piece.a - origin),
      length(static_cast<float>(glm::distance(piece.a, piece.b))),
      half_width(piece.half_width) {
    if (length > 0) along = Vec2(piece.b - piece.a) / length;
}

void Leg::look_up(const Town& town, uint32_t link, int32_t route) {
    const Ways& ways = town.ways;
    const uint32_t end = ways.links[link].to;
    const Signpost sign = town.signposts[route][end];
    course_ = {ways, link};
    onward_ = sign.link == Signpost::kHere ? Course() : Course(ways, ways.first_link[end] + sign.link);
    route_ = static_cast<uint8_t>(route);
    leads_to_crossing_ = onward_.crosses() && !course_.crosses();
    levels_ = {ways.nodes[ways.links[link].from].level, ways.nodes[end].level};
    metres_left_ = sign.metres;
    covered_ = 0;
    find_clear_strip(ways);
}

void Leg::find_clear_strip(const Ways& ways) {
    clear_right_ = -kNoKerb;
    clear_left_ = kNoKerb;
    for (const uint32_t index : ways.kerbs_of(ways.links[course_.link])) {
        const Asphalt& piece = ways.asphalt[index];
        const float a = cross(course_.along, course_.from_start(piece.a));
        const float b = cross(course_.along, course_.from_start(piece.b));
        const float margin = piece.half_width + kKerbRounding;
        if (a + b > 0) {
            clear_left_ = std::min(clear_left_, std::min(a, b) - margin);
        } else {
            clear_right_ = std::max(clear_right_, std::max(a, b) + margin);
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
    for (const uint32_t index : ways.kerbs_of(ways.links[course_.link]))
        kerbs.emplace_back(ways.asphalt[index], course_.start);
    float first_left_out = kNoKerb;
    if (kerbs.size() > kMostKerbs) {
        distances.resize(kerbs.size());
        std::ranges::transform(kerbs, distances.begin(), distance_of);
        std::ranges::nth_element(distances, distances.begin() + kMostKerbs);
        first_left_out = distances[kMostKerbs];
    }
    kerb_count_ = 0;
    for (const Kerb& kerb : kerbs) {
        if (distance_of(kerb) < first_left_out) kerbs_[kerb_count_++] = kerb;
    }
    centre_ = at;
    covered_ = first_left_out - kKerbRounding;
}

void Legs::hand_out(const Agents& agents, uint32_t ids) {
    place_of_.resize(ids);
    uint32_t strollers = 0;
    for (size_t i = 0; i < agents.count; ++i) {
        if (kParty.of(agents.extra[kPlan][i]) == 0) place_of_[agents.id[i]] = strollers++;
    }
    legs_.resize(strollers);
}

}  // namespace throng::crowd
