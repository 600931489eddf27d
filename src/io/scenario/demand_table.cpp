#include "io/scenario/demand_table.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/csv.hpp"
#include "io/files.hpp"
#include "io/scenario/fields.hpp"
#include "io/scenario/vehicle_types.hpp"
#include "traffic/demand/demand.hpp"

namespace throng {
namespace {

constexpr size_t kLargestDemandTable = size_t{256} << 20U;
constexpr size_t kMostColumns = 16'384;  ///< as in a spreadsheet
constexpr double kForEver = std::numeric_limits<double>::max();

constexpr std::array<std::string_view, 14> kDemandColumns{
    "name", "from_road", "from_x", "from_y", "from_lat", "from_lon", "to_road",
    "to_x", "to_y",      "to_lat", "to_lon", "per_hour", "begin",    "end"};

/// Tables use such a column for other things too, so nothing in it is refused.
constexpr std::string_view kTypeColumn = "type";

std::vector<std::string> cells_of(std::string_view line, char separator) {
    std::vector<std::string> cells = csv_cells(line, separator);
    for (std::string& cell : cells) cell = std::string(trimmed(cell));
    return cells;
}

class DemandReader {
public:
    DemandReader(Scenario& scenario, RoadFinder& roads, std::string_view header)
        : scenario_(scenario),
          map_(*scenario.world.map),
          roads_(roads),
          separator_(separator_in(header)),
          columns_(cells_of(lower_case(header), separator_)) {
        if (columns_.size() > kMostColumns)
            throw InputError("there are more than the limit of {} columns", kMostColumns);
        for (const std::string& column : columns_) {
            if (column.empty()) continue;  // a spreadsheet saves all columns that were ever used
            if (column == kTypeColumn) continue;
            if (std::ranges::count(kDemandColumns, column) == 0) {
                const std::string hint = suggestion(column, kDemandColumns);
                if (!hint.empty()) throw InputError("unknown column '{}'{}", column, hint);
                ignored_.push_back(column);
                continue;
            }
            if (std::ranges::count(columns_, column) > 1)
                throw InputError("there are two columns '{}'", column);
        }
        if (std::ranges::count(columns_, "per_hour") == 0)
            throw InputError("the first row must name the columns, and per_hour among them");
    }

    const std::vector<std::string>& ignored_columns() const { return ignored_; }
    /// The first that no vehicle type has for its name; empty if there was none.
    const std::string& unknown_type() const { return unknown_type_; }

    Flow flow_in(std::string_view line) {
        cells_ = cells_of(line, separator_);
        if (cells_.size() != columns_.size()) {
            throw InputError("the row has {} cells, but the header has {}", cells_.size(), columns_.size());
        }
        for (size_t i = 0; i < cells_.size(); ++i) {
            if (columns_[i].empty() && !cells_[i].empty())
                throw InputError("'{}' stands in column {}, which has no name", cells_[i], i + 1);
        }
        if (const std::string name = lower_case(cell("name")); name == "total" || name == "sum")
            throw InputError("'{}' looks like a row of sums: delete it, or name the flow otherwise",
                             cell("name"));
        const std::optional<double> per_hour = number("per_hour");
        if (!per_hour || *per_hour < 0 || *per_hour > kMostPerHour) {
            throw InputError("per_hour must be given, between 0 and {}", kMostPerHour);
        }
        return {std::string(cell("name")),
                road("from"),
                road("to"),
                per_hour,
                time("begin"),
                time("end"),
                type()};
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

    /// Semicolons go with decimal commas, and tabs with either mark. A place may well have three decimals.
    bool is_ambiguous(std::string_view column, std::string_view text) const {
        if (separator_ == ',' || column.ends_with("_lat") || column.ends_with("_lon")) return false;
        if (column.ends_with("_x") || column.ends_with("_y"))
            return may_hold_thousands(text, separator_ == ';' ? '.' : ',');
        return may_hold_thousands(text, '.') || may_hold_thousands(text, ',');
    }

    std::optional<double> number(std::string_view column) const {
        std::string text(cell(column));
        if (text.empty()) return {};
        if (is_ambiguous(column, text)) {
            throw InputError(
                "{} is '{}', which may be thousands or a fraction: leave out the mark, or add a 0 "
                "at the end",
                column, text);
        }
        if (separator_ != ',') std::ranges::replace(text, ',', '.');
        const std::optional<double> value = parse_number(text);
        if (!value) throw InputError("{} is '{}', which is no number", column, cell(column));
        return value;
    }

    std::optional<double> time(std::string_view column) const {
        std::optional<double> seconds = number(column);
        if (seconds) Param(std::string(column), &*seconds, kAnyTime).set(*seconds);
        return seconds;
    }

    uint32_t type() {
        const std::string_view name = cell(kTypeColumn);
        const uint32_t found = name.empty() ? kNone : find_vehicle_type(scenario_, name);
        if (found == kNone && unknown_type_.empty()) unknown_type_ = name;
        return found;
    }

    TripEnd road(const std::string& end) const {
        if (const std::string_view id = cell(end + "_road"); !id.empty())
            return roads_.road_named(std::string(id));
        const std::array given{number(end + "_x"), number(end + "_y"), number(end + "_lat"),
                               number(end + "_lon")};
        if (given[0] && given[1]) return Point{*given[0], *given[1]};
        if (!given[2] || !given[3])
            throw InputError("give {0}_road, {0}_x and {0}_y, or {0}_lat and {0}_lon", end);
        if (!map_.projection) throw InputError("latitude and longitude need a real map");
        if (std::abs(*given[2]) > 90 || std::abs(*given[3]) > 180)
            throw InputError("{0}_lat = {1}, {0}_lon = {2} is no place on Earth", end, *given[2], *given[3]);
        return map_.projection->to_world({*given[2], *given[3]});
    }

    Scenario& scenario_;
    const Map& map_;
    RoadFinder& roads_;
    char separator_;
    std::vector<std::string> columns_;
    std::vector<std::string> ignored_;
    std::vector<std::string> cells_;
    std::string unknown_type_;
};

/// The classes that all of a flow's vehicles have between them, and that which most have.
std::pair<ClassMask, ClassMask> classes_of(const Flow& flow, const Scenario& scenario) {
    if (flow.type != kNone) {
        const ClassMask own = mask_of(scenario.traffic.types[flow.type].vehicle_class);
        return {own, own};
    }
    const TrafficParams& params = scenario.params.traffic;
    const ClassMask cars = driving::access_of(params, VehicleKind::Car);
    ClassMask all = cars;
    for (const auto& [kind, share] :
         {std::pair(VehicleKind::Van, params.van.share), std::pair(VehicleKind::Bus, params.bus.share),
          std::pair(VehicleKind::Lorry, params.lorry.share)})
        all |= share > 0 ? driving::access_of(params, kind) : 0;
    return {all, cars};
}

}  // namespace

void add_flow(const Flow& flow, Scenario& scenario, RoadFinder& roads, std::string_view file, size_t line) {
    constexpr size_t kMostWarnedOf = 5;
    if (flow.end && *flow.end <= flow.begin.value_or(0)) throw InputError("end must come after begin");
    const auto [all, most] = classes_of(flow, scenario);
    const size_t moved_before = roads.trips_moved_far();
    const auto [from, to] = roads.roads_for_trip(flow.from, flow.to, all, most);
    if (roads.trips_moved_far() > moved_before && moved_before < kMostWarnedOf) {
        const RoadNetwork& network = scenario.world.map->network;
        scenario.warnings.push_back(fmt::format(
            "{}:{}: no route joins the roads within {} m of its places, so it leads from {} to {}{}", file,
            line, kFurthestFromRoad, network.describe_road(from), network.describe_road(to),
            moved_before + 1 == kMostWarnedOf ? "; any more such flows are not named" : ""));
    }
    if (flow.per_hour == 0) return;
    Departure departure{.id = flow.name,
                        .time = std::max(flow.begin.value_or(0), scenario.params.begin),
                        .end = flow.per_hour ? flow.end.value_or(kForEver) : 0,
                        .rate = flow.per_hour.value_or(0) / 3600,
                        .via = {from, to},
                        .speed = std::numeric_limits<float>::max()};
    if (flow.type != kNone) departure.types = {{flow.type}};
    scenario.traffic.departures.push_back(std::move(departure));
    scenario.traffic.locate_last(file, line);
    ++scenario.own_traffic.departures;
}

std::vector<Flow> flows_of(const Scenario& scenario) {
    const std::vector<Departure>& departures = scenario.traffic.departures;
    std::vector<Flow> flows;
    for (size_t i = 0; i < departures.size(); ++i) {
        const Departure& departure = departures[i];
        // Older snapshots do not count their own, but there only SUMO's vehicles have a type.
        const bool is_own =
            i + scenario.own_traffic.departures >= departures.size() || departure.types.empty();
        if (!is_own || departure.via.empty()) continue;
        Flow& flow = flows.emplace_back(Flow{departure.id, departure.via.front(), departure.via.back()});
        if (departure.time > scenario.params.begin) flow.begin = departure.time;
        if (!departure.types.empty()) flow.type = departure.types.front().index;
        if (departure.rate == 0) continue;
        flow.per_hour = departure.rate * 3600;
        if (departure.end < kForEver) flow.end = departure.end;
    }
    return flows;
}

void read_demand_table(const std::string& path, Scenario& scenario, RoadFinder& roads) {
    const std::string text = read_text(path, kLargestDemandTable);
    scenario.input_files.push_back(path);
    std::optional<DemandReader> reader;
    size_t next_number = 1;
    size_t rows = 0;
    for (const std::string_view line : csv_rows(text)) {
        const size_t number = std::exchange(next_number, next_number + 1 + std::ranges::count(line, '\n'));
        if (line.find_first_not_of(",;\t\r \"") == std::string_view::npos) continue;
        if (!reader && line.starts_with("sep=")) continue;  // Excel's hint
        try {
            if (reader) {
                add_flow(reader->flow_in(line), scenario, roads, path, number);
                ++rows;
            } else {
                reader.emplace(scenario, roads, line);
            }
        } catch (const InputError& error) {
            throw InputError("{}:{}: {}", path, number, error.what());
        }
    }
    if (rows == 0) throw InputError("{}: the table has no rows below its header", path);
    for (const std::string& column : reader->ignored_columns())
        scenario.warnings.push_back(fmt::format("{}: the column '{}' is not read", path, column));
    if (!reader->unknown_type().empty()) {
        scenario.warnings.push_back(
            fmt::format("{}: '{}' is no vehicle type, so its rows get the usual mix of vehicles", path,
                        reader->unknown_type()));
    }
}

}  // namespace throng
