#include "io/scenario/demand_table.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/files.hpp"
#include "traffic/traffic.hpp"

namespace throng {
namespace {

constexpr size_t kLargestDemandTable = size_t{256} << 20U;
constexpr double kForEver = std::numeric_limits<double>::max();

constexpr std::array<std::string_view, 14> kDemandColumns{
    "name", "from_road", "from_x", "from_y", "from_lat", "from_lon", "to_road",
    "to_x", "to_y",      "to_lat", "to_lon", "per_hour", "begin",    "end"};

/// A cell in double quotes may hold the separator, and a doubled quote stands for one.
std::vector<std::string> cells_of(std::string_view line, char separator) {
    std::vector<std::string> cells(1);
    bool quoted = false;
    for (size_t i = 0; i < line.size(); ++i) {
        if (line[i] == separator && !quoted) {
            cells.emplace_back();
        } else if (line[i] != '"' || (quoted && line.substr(i, 2) == R"("")")) {
            cells.back() += line[i];
            i += line[i] == '"' ? 1 : 0;
        } else {
            quoted = !quoted;
        }
    }
    if (quoted) throw InputError("a quote is not closed");
    for (std::string& cell : cells) cell = std::string(trimmed(cell));
    return cells;
}

class DemandReader {
public:
    DemandReader(const Map& map, std::string_view header)
        : map_(map),
          ids_(map.network),
          separator_(separator_in(header)),
          columns_(cells_of(lower_case(header), separator_)) {
        for (const std::string& column : columns_) {
            if (std::ranges::count(kDemandColumns, column) == 0) {
                throw InputError("unknown column '{}'{}", column, suggestion(column, kDemandColumns));
            }
            if (std::ranges::count(columns_, column) > 1)
                throw InputError("there are two columns '{}'", column);
        }
    }

    Flow flow_in(std::string_view line) {
        cells_ = cells_of(line, separator_);
        if (cells_.size() != columns_.size()) {
            throw InputError("the row has {} cells, but the header has {}", cells_.size(), columns_.size());
        }
        const std::optional<double> per_hour = number("per_hour");
        if (!per_hour || *per_hour < 0 || *per_hour > kMostPerHour) {
            throw InputError("per_hour must be given, between 0 and {}", kMostPerHour);
        }
        return {std::string(cell("name")), road("from"), road("to"), *per_hour,
                number("begin"),           number("end")};
    }

private:
    static char separator_in(std::string_view header) {
        const size_t first = header.find_first_of(",;\t");
        return first == std::string_view::npos ? ',' : header[first];
    }

    std::string_view cell(std::string_view column) const {
        const auto found = std::ranges::find(columns_, column);
        return found == columns_.end() ? std::string_view() : cells_[found - columns_.begin()];
    }

    std::optional<double> number(std::string_view column) const {
        std::string text(cell(column));
        if (text.empty()) return {};
        // Where commas do not part the cells, they are decimal commas.
        if (separator_ != ',') std::ranges::replace(text, ',', '.');
        const std::optional<double> value = parse_number(text);
        if (!value) throw InputError("{} is '{}', which is no number", column, cell(column));
        return value;
    }

    uint32_t road(const std::string& end) const {
        if (const std::string_view id = cell(end + "_road"); !id.empty()) return ids_.find(id);
        const std::array given{number(end + "_x"), number(end + "_y"), number(end + "_lat"),
                               number(end + "_lon")};
        if (given[0] && given[1]) return road_near(map_.network, {*given[0], *given[1]});
        if (!given[2] || !given[3])
            throw InputError("give {0}_road, {0}_x and {0}_y, or {0}_lat and {0}_lon", end);
        if (!map_.projection) throw InputError("latitude and longitude need a real map");
        return road_near(map_.network, map_.projection->to_world({*given[2], *given[3]}));
    }

    const Map& map_;
    RoadIds ids_;
    char separator_;
    std::vector<std::string> columns_;
    std::vector<std::string> cells_;
};

}  // namespace

void add_flow(const Flow& flow, Scenario& scenario) {
    const double begin = std::max(flow.begin.value_or(0), scenario.params.begin);
    if (flow.end && *flow.end <= flow.begin.value_or(0)) throw InputError("end must come after begin");
    if (flow.per_hour == 0) return;
    scenario.traffic.departures.push_back({.id = flow.name,
                                           .time = begin,
                                           .end = flow.end.value_or(kForEver),
                                           .rate = flow.per_hour / 3600,
                                           .via = {flow.from, flow.to},
                                           .speed = std::numeric_limits<float>::max()});
}

std::vector<Flow> flows_of(const Scenario& scenario) {
    std::vector<Flow> flows;
    for (const Departure& departure : scenario.traffic.departures) {
        if (!departure.types.empty()) continue;  // SUMO's vehicles always have a type
        flows.push_back({departure.id, departure.via.front(), departure.via.back(), departure.rate * 3600});
        if (departure.time > scenario.params.begin) flows.back().begin = departure.time;
        if (departure.end < kForEver) flows.back().end = departure.end;
    }
    return flows;
}

void read_demand_table(const std::string& path, Scenario& scenario) {
    const std::string text = as_utf8(read_whole(path, kLargestDemandTable));
    scenario.input_files.push_back(path);
    std::optional<DemandReader> reader;
    size_t number = 0;
    for (const std::string_view line : split_at(text, '\n')) {
        ++number;
        if (line.find_first_not_of(",;\t\r ") == std::string_view::npos) continue;
        try {
            if (reader) {
                add_flow(reader->flow_in(line), scenario);
            } else {
                reader.emplace(*scenario.world.map, line);
            }
        } catch (const InputError& error) {
            throw InputError("{}:{}: {}", path, number, error.what());
        }
    }
}

uint32_t road_near(const RoadNetwork& network, Point place) {
    const uint32_t road = nearest_road(network, place);
    const Path* path = road == kNone ? nullptr : &network.lanes[network.roads[road].lanes.first].path;
    if (path == nullptr ||
        glm::distance(network.point_at(*path, network.nearest_on(*path, place)), place) > kFurthestFromRoad) {
        throw InputError("no road lies within {} m of ({:.1f}, {:.1f})", kFurthestFromRoad, place.x, place.y);
    }
    return road;
}

RoadIds::RoadIds(const RoadNetwork& network) {
    for (uint32_t road = 0; road < network.roads.size(); ++road) roads_.emplace(network.id_of(road), road);
}

uint32_t RoadIds::find(std::string_view id) const {
    const auto found = roads_.find(id);
    if (found == roads_.end()) throw InputError("the map has no road '{}'", id);
    return found->second;
}

}  // namespace throng
