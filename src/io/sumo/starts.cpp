// Where and how a vehicle sets off, and where it arrives.
#include <algorithm>

#include "io/sumo/departures.hpp"

namespace throng::sumo {
namespace {

template <class Choice>
using Words = std::initializer_list<std::pair<std::string_view, Choice>>;

/// What the attribute's word stands for: `given` for a number, and `usual` for none or one that is not known.
template <class Choice>
Choice choice_in(const XmlElement& element, std::string_view name, Choice usual, Choice given,
                 Words<Choice> known, Unsupported& unsupported) {
    const std::string_view word = trimmed(element[name]);
    if (word.empty()) return usual;
    if (parse_number(word)) return given;
    const auto* found = std::ranges::find(known, word, [](const auto& entry) { return entry.first; });
    if (found != known.end()) return found->second;
    unsupported.add(element, fmt::format("{}=\"{}\"", name, word));
    return usual;
}

/// With no road to measure it on, it stays as it is given.
float place_in(const XmlElement& element, std::string_view name, uint32_t road, const Net& net) {
    constexpr double kFurthest = 1e6;  // m
    if (road != kNone) return net.place_on(net.map.network.roads[road].lanes.first, element, name);
    return static_cast<float>(std::clamp(number(element, name, kAnySign), -kFurthest, kFurthest));
}

void take_lane(const XmlElement& element, uint32_t road, Reading& in, Departure& departure) {
    using enum DepartLane;
    departure.lane_choice = choice_in(element, "departLane", Kerb, Given,
                                      {{"first", Kerb},
                                       {"random", Random},
                                       {"free", Free},
                                       {"allowed", Allowed},
                                       {"best", Best},
                                       {"best_prob", Best}},
                                      in.unsupported);
    if (departure.lane_choice != Given) return;
    const double last = road != kNone ? in.network.roads[road].lanes.count - 1.0 : UINT8_MAX;
    departure.lane = static_cast<uint8_t>(number(element, "departLane", {0, last}));
}

void take_place(const XmlElement& element, uint32_t road, Reading& in, Departure& departure) {
    using enum DepartPlace;
    departure.place = choice_in(element, "departPos", Base, Given,
                                {{"base", Base},
                                 {"free", Free},
                                 {"random", Random},
                                 {"random_free", RandomFree},
                                 {"last", Last},
                                 {"stop", Stop}},
                                in.unsupported);
    if (departure.place == Given) departure.position = place_in(element, "departPos", road, in.net);
}

void take_speed(const XmlElement& element, Reading& in, Departure& departure) {
    using enum DepartSpeed;
    departure.speed_choice = choice_in(element, "departSpeed", AtMost, Given,
                                       {{"max", AtMost},
                                        {"random", Random},
                                        {"desired", Given},
                                        {"speedLimit", Limit},
                                        {"last", Last},
                                        {"avg", Average}},
                                       in.unsupported);
    const std::string_view word = trimmed(element["departSpeed"]);
    if (word == "max" || word == "desired") departure.speed = std::numeric_limits<float>::infinity();
    if (parse_number(word))
        departure.speed = static_cast<float>(number(element, "departSpeed", kNotNegative));
}

}  // namespace

void take_start_and_end(const XmlElement& element, uint32_t first, uint32_t last, Reading& in,
                        Departure& departure) {
    take_lane(element, first, in, departure);
    take_place(element, first, in, departure);
    take_speed(element, in, departure);
    if (choice_in(element, "arrivalPos", false, true, {{"max", false}}, in.unsupported))
        departure.arrival_position = place_in(element, "arrivalPos", last, in.net);
}

}  // namespace throng::sumo
