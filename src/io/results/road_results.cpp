// roads.csv, and roads.geojson to draw it on.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "io/results/results.hpp"

namespace throng {
namespace {

/// s that one row of roads.csv covers.
constexpr double kRoadInterval = 60;

/// A vehicle counts for a road from when it enters the junction before it, so the mean way across that is
/// part of the road's length.
double driven_length(const RoadNetwork& network, uint32_t road) {
    double across = 0;
    int ways = 0;
    for (const uint32_t lane : network.roads[road].lanes) {
        for (const uint32_t movement : network.movements_into(network.lanes[lane])) {
            across += network.movements[movement].path.length;
            ++ways;
        }
    }
    return network.lanes[network.roads[road].lanes.first].path.length + across / std::max(ways, 1);
}

/// The figures of one road over some time. The first three are Edie's: the distance driven and the time
/// spent, over the road's length and that time.
struct RoadFigures {
    RoadFigures(const RoadNetwork& network, uint32_t road, const RoadSums& sums, double period)
        : delay(std::max(sums.lost_seconds, 0.0)) {
        if (sums.seconds <= 0 || period <= 0) return;
        const double extent = driven_length(network, road) * period;
        flow = 3600 * sums.metres / extent;
        density = 1000 * sums.seconds / extent;
        speed = sums.metres / sums.seconds;
        mean_queue = sums.queue_metre_seconds / period;
    }

    double flow = 0;
    double density = 0;
    double speed = 0;
    double delay = 0;
    double mean_queue = 0;
};

std::string quoted_for_json(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Along the middle of the kerb lane, in the direction of driving.
void print_road_line(const Map& map, uint32_t road, OutputFile& file) {
    const Path& path = map.network.lanes[map.network.roads[road].lanes.first].path;
    std::string_view separator;
    for (const PathVertex& vertex : map.network.vertices_of(path)) {
        const Point point = path.origin + Point(vertex.at);
        if (map.projection) {
            const LatLon place = map.projection->to_lat_lon(point);
            file.print("{}[{:.7f},{:.7f}]", separator, place.lon, place.lat);
        } else {
            file.print("{}[{:.2f},{:.2f}]", separator, point.x, point.y);
        }
        separator = ",";
    }
}

void print_road_feature(const Map& map, uint32_t road, const RoadSums& sums, double period,
                        OutputFile& file) {
    const RoadNetwork& network = map.network;
    const Road& it = network.roads[road];
    const RoadFigures figures(network, road, sums, period);
    const std::string id = network.id_of(road);
    // A join needs the text that a reader of roads.csv sees.
    file.print(R"({{"type":"Feature","properties":{{"road":{},"id":{},"name":{},"lanes":{},)",
               quoted_for_json(spreadsheet_text(id)), quoted_for_json(id),
               quoted_for_json(network.texts[it.name]), it.lanes.count);
    file.print(R"("length":{:.2f},"speed_limit":{:.2f},"flow":{:.1f},"density":{:.3f},"speed":{},)",
               network.lanes[it.lanes.first].path.length, it.speed_limit, figures.flow, figures.density,
               sums.seconds > 0 ? fmt::format("{:.3f}", figures.speed) : "null");
    file.print(R"("entered":{},"left":{},"departed":{},"arrived":{},"delay":{:.2f},"mean_queue":{:.2f},)",
               sums.entered, sums.left, sums.departed, sums.arrived, figures.delay, figures.mean_queue);
    file.print(R"("max_queue":{:.2f}}},"geometry":{{"type":"LineString","coordinates":[)",
               sums.longest_queue);
    print_road_line(map, road, file);
    file.print("]}}}}");
}

void write_geojson(const std::string& path, const Map& map, std::span<const RoadSums> totals, double period) {
    // Without this, readers would take the metres for degrees.
    constexpr std::string_view kPlainMetres =
        R"("crs":{"type":"name","properties":{"name":"LOCAL_CS[\"Throng\",UNIT[\"metre\",1]]"}},)";
    OutputFile file(path);
    file.print(R"({{"type":"FeatureCollection",{})", map.projection ? "" : kPlainMetres);
    if (!map.attribution.empty()) file.print(R"("attribution":{},)", quoted_for_json(map.attribution));
    file.print(R"("features":[)");
    for (uint32_t road = 0; road < totals.size(); ++road) {
        file.print("{}\n", road == 0 ? "" : ",");
        print_road_feature(map, road, totals[road], period, file);
    }
    file.print("\n]}}\n");
    file.flush();
}

class RoadWriter : public ResultWriter {
public:
    RoadWriter(Results& results, Simulation& simulation)
        : file_(results.path_of("roads.csv")),
          geojson_path_(results.path_of("roads.geojson")),
          start_(simulation.tick().time),
          begin_(start_),
          totals_(simulation.world().map->network.roads.size()) {
        file_.print(
            "begin,end,road,name,flow,density,speed,entered,left,departed,arrived,delay,mean_queue,max_"
            "queue\n");
        simulation.measure_roads();
    }

    void after_step(Simulation& simulation) override {
        const Tick& tick = simulation.tick();
        if (tick.time + tick.dt * kClockTolerance >= begin_ + kRoadInterval) write_interval(simulation);
    }

    void finish(Simulation& simulation) override {
        write_interval(simulation);
        file_.flush();
        write_geojson(geojson_path_, *simulation.world().map, totals_, simulation.tick().time - start_);
    }

private:
    void write_interval(Simulation& simulation) {
        const RoadNetwork& network = simulation.world().map->network;
        const double end = simulation.tick().time;
        const std::vector<RoadSums> all = simulation.take_road_sums();
        for (uint32_t road = 0; road < all.size(); ++road) {
            const RoadSums& sums = all[road];
            if (sums.seconds <= 0 && sums.entered + sums.left + sums.departed + sums.arrived == 0) continue;
            totals_[road].add(sums);
            const RoadFigures figures(network, road, sums, end - begin_);
            file_.print("{},{},{},{},{:.1f},{:.3f},{:.3f},", tidy_time(begin_), tidy_time(end),
                        csv_cell(network.id_of(road)), csv_cell(network.texts[network.roads[road].name]),
                        figures.flow, figures.density, figures.speed);
            file_.print("{},{},{},{},{:.2f},{:.2f},{:.2f}\n", sums.entered, sums.left, sums.departed,
                        sums.arrived, figures.delay, figures.mean_queue, sums.longest_queue);
        }
        begin_ = end;
    }

    OutputFile file_;
    std::string geojson_path_;
    double start_;
    double begin_;  ///< of the present interval
    std::vector<RoadSums> totals_;
};

}  // namespace

void add_road_results(Results& results, Simulation& simulation) {
    if (!simulation.world().map->network.roads.empty()) results.add<RoadWriter>(results, simulation);
}

}  // namespace throng
