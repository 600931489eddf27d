#include "io/osm/street_tags.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "io/osm/access_tags.hpp"

namespace throng {
namespace {

constexpr float kKilometresAnHour = 1 / 3.6F;
constexpr float kMilesAnHour = 0.44704F;
constexpr float kKnots = 0.514444F;
constexpr size_t kMostLanesOneWay = 10;
constexpr size_t kMostLanesTagged = 50;  // as at a toll gate; more is a slip

struct ClassDefaults {
    std::string_view highway;
    float speed;  ///< km/h
    size_t one_way_lanes;
    float lane_width;
};

/// By RoadClass.
constexpr std::array<ClassDefaults, 8> kClassDefaults{{{"motorway", 110, 2, 3.6F},
                                                       {"trunk", 80, 2, 3.5F},
                                                       {"primary", 50, 2, 3.3F},
                                                       {"secondary", 50, 1, 3.2F},
                                                       {"tertiary", 50, 1, 3.2F},
                                                       {"residential", 30, 1, 3.1F},
                                                       {"living_street", 15, 1, 3.0F},
                                                       {"service", 20, 1, 3.1F}}};

/// A direction that is closed to all of these gets no lanes.
constexpr ClassMask kOwnTraffic = mask_of(VehicleClass::Passenger) | kGoods | kBuses;

/// A limit that is given as a country's kind of road, such as "de:urban" or "gb:nsl_single".
std::optional<float> implicit_speed(std::string_view country, std::string_view kind) {
    country = country.substr(0, country.find('-'));  // without its region
    if (country.size() != 2) return std::nullopt;
    const size_t digits = kind.find_first_of("0123456789");
    const float unit =
        country == "gb" || country == "uk" || country == "us" ? kMilesAnHour : kKilometresAnHour;
    if (digits != std::string_view::npos) {
        const auto zone =
            parse_number(kind.substr(digits, kind.find_first_not_of("0123456789", digits) - digits));
        return zone && *zone > 0 && *zone < 200 ? std::optional(static_cast<float>(*zone) * unit)
                                                : std::nullopt;
    }
    struct Implicit {
        std::string_view country;
        std::string_view kind;
        float speed;  ///< km/h
    };
    constexpr std::array<Implicit, 19> kImplicit{{{"de", "rural", 100},
                                                  {"at", "rural", 100},
                                                  {"fr", "rural", 80},
                                                  {"ch", "rural", 80},
                                                  {"fi", "rural", 80},
                                                  {"ru", "urban", 60},
                                                  {"ru", "motorway", 110},
                                                  {"ch", "motorway", 120},
                                                  {"gb", "motorway", 112.65F},
                                                  {"gb", "urban", 48.28F},
                                                  {"", "nsl_single", 96.56F},
                                                  {"", "nsl_dual", 112.65F},
                                                  {"", "nsl_restricted", 48.28F},
                                                  {"", "urban", 50},
                                                  {"", "rural", 90},
                                                  {"", "trunk", 100},
                                                  {"", "motorway", 130},
                                                  {"", "living_street", 15},
                                                  {"", "bicycle_road", 30}}};
    const auto* found = std::ranges::find_if(kImplicit, [&](const Implicit& entry) {
        return entry.kind == kind && (entry.country.empty() || entry.country == country);
    });
    return found != kImplicit.end() ? std::optional(found->speed * kKilometresAnHour) : std::nullopt;
}

std::optional<float> single_speed(std::string_view text) {
    if (text == "none" || text == "unlimited") return 130 * kKilometresAnHour;
    if (text == "walk") return 7 * kKilometresAnHour;
    if (const size_t colon = text.find(':'); colon != std::string_view::npos)
        return implicit_speed(text.substr(0, colon), text.substr(colon + 1));
    const size_t digits = std::min(text.find_first_not_of("0123456789.,"), text.size());
    std::string figure(text.substr(0, digits));
    std::ranges::replace(figure, ',', '.');
    const auto number = parse_number(figure);
    const std::string_view unit = trimmed(text.substr(digits));
    if (!number || *number < 1 || *number > 300) return std::nullopt;
    if (unit == "mph") return static_cast<float>(*number) * kMilesAnHour;
    if (unit == "knots") return static_cast<float>(*number) * kKnots;
    if (unit.empty() || unit == "km/h" || unit == "kmh" || unit == "kph")
        return static_cast<float>(*number) * kKilometresAnHour;
    return std::nullopt;
}

uint8_t arrows_of(std::string_view lane) {
    constexpr std::array<std::string_view, 8> kArrowNames{"sharp_right", "right", "slight_right", "through",
                                                          "slight_left", "left",  "sharp_left",   "reverse"};
    unsigned arrows = 0;
    for (const std::string_view name : split_tag(lane, ';')) {
        // No arrow, or one that only warns of a merge, means straight on.
        const auto* found = std::ranges::find(kArrowNames, name);
        arrows |= 1U << (found != kArrowNames.end() ? found - kArrowNames.begin()
                                                    : static_cast<int>(Arrow::Through));
    }
    return static_cast<uint8_t>(arrows);
}

class StreetReader {
public:
    StreetReader(const OsmWay& way, RoadClass road_class, DrivingSide side, ImportReport& report)
        : tags_(way.tags),
          id_(way.id),
          defaults_(kClassDefaults[static_cast<size_t>(road_class)]),
          side_(side),
          report_(report) {
        street_.road_class = road_class;
    }

    std::optional<Street> read() {
        if (tags_["oneway"] == "reversible")
            return leave_out("ways that change direction with the time of day");
        street_.name = tags_.has("name") ? tags_["name"] : tags_["ref"];
        street_.lane_width = defaults_.lane_width;
        street_.layer = layer_from(tags_);
        street_.circular = tags_["junction"] == "circular";
        street_.roundabout = street_.circular || tags_["junction"] == "roundabout";
        street_.slip = tags_["highway"].ends_with("_link");
        street_.pavement = has_pavement("left") || has_pavement("right") ? street_.pavement : 0;
        open_ = open_directions();
        const std::array allowed{classes_going(0), classes_going(1)};
        if ((allowed[0] | allowed[1]) == 0)
            return leave_out("ways that are private or closed to motor traffic");
        if (street_.circular && open_[0] && open_[1]) street_.circular = street_.roundabout = false;
        const std::array<size_t, 2> counts = lane_counts(allowed);
        for (const size_t way : {0, 1}) {
            if (allowed[way] == 0) continue;
            street_.directions[way] = {std::vector(counts[way], PlanLane{allowed[way]}), speed_limit(way)};
            street_.priority[way] = has_priority(way);
            read_lane_tags(way);
        }
        return std::move(street_);
    }

private:
    std::nullopt_t leave_out(std::string_view why) {
        report_.add(Outcome::LeftOut, why, id_);
        return std::nullopt;
    }

    bool has_pavement(std::string_view side) const {
        for (const std::string_view key : {side, std::string_view("both")}) {
            const std::string_view value = tags_[std::string("sidewalk:").append(key)];
            if (!value.empty()) return value != "no" && value != "none";
        }
        if (tags_.has("sidewalk"))
            return !tags_.is_one_of("sidewalk", {"no", "none", side == "left" ? "right" : "left"});
        return street_.road_class > RoadClass::Trunk && street_.layer >= 0 && tags_["foot"] != "no";
    }

    /// None if the direction gets no lanes.
    ClassMask classes_going(size_t way) const {
        const ClassMask allowed = road_access(tags_, way) & ~barred_by_one_way(tags_, way, !open_[way]);
        return (allowed & kOwnTraffic) != 0 ? allowed | mask_of(VehicleClass::Emergency) : 0;
    }

    bool has_priority(size_t way) const {
        const std::string_view value = directed_or_plain("priority_road", way);
        return value == "designated" || value == "yes_unposted" || value == "yes";
    }

    std::array<bool, 2> open_directions() {
        if (tags_.is_one_of("oneway", {"yes", "true", "1"})) return {true, false};
        if (tags_.is_one_of("oneway", {"-1", "reverse"})) return {false, true};
        if (tags_.is_one_of("oneway", {"no", "false", "0", "alternating"})) return {true, true};
        if (tags_.has("oneway"))
            report_.add(Outcome::Guessed, "ways with a oneway tag that is not understood", id_);
        return {true, !street_.roundabout && street_.road_class != RoadClass::Motorway};
    }

    std::string_view suffixed(std::string_view key, size_t way) const {
        return tags_[std::string(key) + (way == 0 ? ":forward" : ":backward")];
    }
    /// The value of `key` for one direction: with that suffix or, on a one-way, without.
    std::string_view directed(std::string_view key, size_t way) const {
        const std::string_view value = suffixed(key, way);
        return value.empty() && !open_[1 - way] ? tags_[key] : value;
    }
    std::string_view directed_or_plain(std::string_view key, size_t way) const {
        const std::string_view value = suffixed(key, way);
        return value.empty() ? tags_[key] : value;
    }

    /// 0 if there is none. Of a list the least counts, since that many lanes run all the way.
    size_t count_in(std::string_view text) {
        if (text.empty()) return 0;
        double least = 0;
        for (const std::string_view part : split_tag(text, ';')) {
            const double count = parse_number(part).value_or(0);
            if (count >= 1 && count <= kMostLanesTagged && (least == 0 || count < least)) least = count;
        }
        if (text != std::to_string(static_cast<int>(least)))
            report_.add(Outcome::Repaired, "ways whose lanes tag is no plain count", id_);
        return static_cast<size_t>(least);
    }

    /// 0 if no tag of the direction's own says.
    size_t own_count(size_t way) {
        const std::string_view text = suffixed("lanes", way);
        return text == "0" ? 0 : count_in(text);
    }

    /// `lanes` also counts those that run against a one-way, for buses, whether or not they get a lane here.
    std::array<size_t, 2> one_way_counts(size_t way, size_t total, bool has_contraflow) {
        std::array<size_t, 2> counts{own_count(0), own_count(1)};
        const size_t against = std::max<size_t>(counts[1 - way], has_contraflow ? 1 : 0);
        if (counts[way] == 0 && total > 0) counts[way] = total - std::min(total - 1, against);
        counts[1 - way] = against;
        return counts;
    }

    std::array<size_t, 2> lane_counts(std::array<ClassMask, 2> allowed) {
        size_t total = count_in(tags_["lanes"]);
        total -= std::min(total, count_in(tags_["lanes:both_ways"]));
        const size_t along = open_[0] ? 0 : 1;
        std::array<size_t, 2> counts = open_[1 - along]
                                           ? std::array{own_count(0), own_count(1)}
                                           : one_way_counts(along, total, allowed[1 - along] != 0);
        for (const size_t way : {0, 1}) {
            const std::string_view arrows = directed("turn:lanes", way);
            if (open_[way] && counts[way] == 0 && !arrows.empty())
                counts[way] = split_tag(arrows, '|').size();
        }
        if (total + counts[0] + counts[1] == 0) {
            report_.add(Outcome::Guessed, "ways with no lanes tag, given their class's", id_);
            const bool several = open_[0] != open_[1] && !street_.slip && !street_.roundabout;
            return {several ? defaults_.one_way_lanes : 1, several ? defaults_.one_way_lanes : 1};
        }
        // With an odd count and nothing more to go by, the odd lane is taken for a shared turning lane.
        if (counts[0] + counts[1] == 0) counts = {total / 2, total / 2};
        for (const size_t way : {0, 1}) {
            if (counts[way] == 0) counts[way] = total - std::min(total, counts[1 - way]);
        }
        for (const size_t way : {0, 1}) {
            if (open_[way] && counts[way] > kMostLanesOneWay)
                report_.add(Outcome::Repaired, "ways cut to 10 lanes each way", id_);
            counts[way] = std::clamp<size_t>(counts[way], 1, kMostLanesOneWay);
        }
        return counts;
    }

    float speed_limit(size_t way) {
        const std::string_view text = directed_or_plain("maxspeed", way);
        if (const auto limit = parse_speed_limit(text)) return *limit;
        for (const std::string_view key :
             {"zone:maxspeed", "maxspeed:type", "source:maxspeed", "zone:traffic"}) {
            // A living street keeps its own limit within a town's.
            const std::string_view zone = directed_or_plain(key, way);
            if (street_.road_class == RoadClass::Living && zone.ends_with(":urban")) continue;
            if (const auto limit = parse_speed_limit(zone)) return *limit;
        }
        report_.add(Outcome::Guessed,
                    text.empty() ? "ways with no speed limit, given their class's"
                                 : "ways with a speed limit that is not understood",
                    id_);
        constexpr float kSlipShare = 0.6F;
        const bool slow = (street_.slip || street_.roundabout) && street_.road_class <= RoadClass::Trunk;
        return defaults_.speed * kKilometresAnHour * (slow ? kSlipShare : 1);
    }

    /// The values of a tag that lists the lanes from left to right, from the kerb; none if the count is off.
    std::vector<std::string_view> by_lane(std::string_view key, size_t way) {
        const std::string_view text = directed(key, way);
        if (text.empty()) return {};
        std::vector<std::string_view> values = split_tag(text, '|');
        if (values.size() != street_.directions[way].lanes.size()) {
            report_.add(Outcome::LeftOut, "per-lane tags that do not match their way's count of lanes", id_);
            return {};
        }
        if (side_ == DrivingSide::Right) std::ranges::reverse(values);
        return values;
    }

    void read_lane_tags(size_t way) {
        std::vector<PlanLane>& lanes = street_.directions[way].lanes;
        const auto arrows = by_lane("turn:lanes", way);
        for (size_t i = 0; i < arrows.size(); ++i) lanes[i].arrows = arrows_of(arrows[i]);
        // Only the lanes by the kerb are kept for buses, and never all of them.
        size_t reserved =
            std::max(count_in(directed("lanes:bus", way)), count_in(directed("lanes:psv", way)));
        for (const std::string_view key : {"bus:lanes", "psv:lanes"}) {
            const auto values = by_lane(key, way);
            const auto open =
                std::ranges::find_if(values, [](std::string_view value) { return value != "designated"; });
            reserved = std::max(reserved, static_cast<size_t>(open - values.begin()));
        }
        for (size_t i = 0; i < std::min(reserved, lanes.size() - 1); ++i)
            lanes[i].allowed &= kPublicService | mask_of(VehicleClass::Emergency, VehicleClass::Bicycle);
    }

    const Tags& tags_;
    int64_t id_;
    const ClassDefaults& defaults_;
    DrivingSide side_;
    ImportReport& report_;
    Street street_;
    std::array<bool, 2> open_{};  ///< by direction: what plain `oneway` says
};

}  // namespace

std::vector<std::string_view> split_tag(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t first = 0; first <= text.size();) {
        const size_t end = std::min(text.find(separator, first), text.size());
        parts.push_back(trimmed(text.substr(first, end - first)));
        first = end + 1;
    }
    return parts;
}

std::optional<RoadClass> road_class_of(const Tags& tags) {
    std::string_view highway = tags["highway"];
    if (highway.empty() || tags["area"] == "yes") return std::nullopt;
    if (highway.ends_with("_link")) highway.remove_suffix(std::string_view("_link").size());
    if (highway == "unclassified" || highway == "road" || highway == "busway") return RoadClass::Residential;
    const auto* found = std::ranges::find(kClassDefaults, highway, &ClassDefaults::highway);
    return found != kClassDefaults.end()
               ? std::optional(static_cast<RoadClass>(found - kClassDefaults.begin()))
               : std::nullopt;
}

std::optional<Street> street_of(const OsmWay& way, RoadClass road_class, DrivingSide side,
                                ImportReport& report) {
    return StreetReader(way, road_class, side, report).read();
}

std::optional<float> parse_speed_limit(std::string_view text) {
    std::optional<float> least;
    for (const std::string_view part : split_tag(text, ';')) {
        const auto speed = single_speed(part);
        if (speed && (!least || *speed < *least)) least = speed;
    }
    return least;
}

int8_t layer_from(const Tags& tags) {
    const int layer = static_cast<int>(std::clamp(parse_number(tags["layer"]).value_or(0), -5.0, 5.0));
    if (tags.affirms("bridge")) return static_cast<int8_t>(std::max(layer, 1));
    if (tags["tunnel"] == "building_passage") return 0;
    if (tags.affirms("tunnel") || (layer < 0 && tags.affirms("covered")))
        return static_cast<int8_t>(std::min(layer, -1));
    return static_cast<int8_t>(std::max(layer, 0));  // an open cutting is not hidden
}

void read_node_tags(const Tags& tags, PlanNode& node) {
    const std::string_view highway = tags["highway"];
    const bool working = !tags.is_one_of("traffic_signals",
                                         {"emergency", "blinker", "ramp_meter", "level_crossing", "bridge"});
    if (highway == "traffic_signals" && working) node.sign = Sign::Signal;
    if (highway == "stop") node.sign = tags["stop"] == "all" ? Sign::AllWayStop : Sign::Stop;
    if (highway == "give_way") node.sign = Sign::GiveWay;
    const std::string_view facing =
        tags.has("traffic_signals:direction") ? tags["traffic_signals:direction"] : tags["direction"];
    if (facing == "forward") node.facing = Facing::Forward;
    if (facing == "backward") node.facing = Facing::Backward;
    if (tags["crossing"] == "no" || (highway != "crossing" && !tags.has("crossing"))) return;
    node.crossing =
        tags.is_one_of("crossing", {"unmarked", "informal"}) ? CrossingKind::Unmarked : CrossingKind::Marked;
    if (tags["crossing"] == "traffic_signals" || tags["crossing:signals"] == "yes")
        node.crossing = CrossingKind::Signalled;
}

}  // namespace throng
