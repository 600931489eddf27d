// Traffic's result files, as users get them.
#include <fmt/core.h>

#include "cli/program.hpp"
#include "io/csv.hpp"

namespace throng::test {
namespace {

constexpr std::string_view kFlowOfTwenty =
    R"(<vType id="car" sigma="0" speedDev="0"/>
<flow id="f" type="car" begin="0" end="140" period="7" departSpeed="max" from="e0" to="-last"/>)";

constexpr std::string_view kOneOfEachKind = R"(
<inductionLoop id="far" lane="e0_0" pos="100" period="100" file="../loops.xml"/>
<inductionLoop id="short" lane="e1_0" pos="1" period="100" file="../loops.xml"/>
<laneAreaDetector id="area" lane="e0_0" pos="100" endPos="200" file="deep/areas.xml"/>
<edgeData id="edges" file="edges.xml"/>)";

class ResultFiles : public Program {
protected:
    using Row = std::map<std::string, std::string>;

    /// One lane eastward at 25 m/s: "e0" of 300 m, `links` edges of 2 m, and "-last" of 300 m.
    void write_network(int links, std::string_view location = R"(netOffset="0,0" projParameter="!")") const {
        std::string edges;
        std::string rest = R"(<junction id="j0" type="dead_end" x="0" y="0" incLanes="" intLanes=""/>)";
        const auto id_of = [&](int edge) { return edge > links ? "-last" : fmt::format("e{}", edge); };
        std::string connections;
        for (int edge = 0, x = 0; edge <= links + 1; ++edge) {
            const int length = edge == 0 || edge > links ? 300 : 2;
            edges +=
                fmt::format(R"(<edge id="{0}" from="j{1}" to="j{2}"><lane id="{0}_0" index="0" speed="25" )"
                            R"(length="{3}" shape="{4},0 {5},0"/></edge>)",
                            id_of(edge), edge, edge + 1, length, x, x + length);
            x += length;
            rest += fmt::format(R"(<junction id="j{}" type="{}" x="{}" y="0" incLanes="{}_0" intLanes=""/>)",
                                edge + 1, edge > links ? "dead_end" : "unregulated", x, id_of(edge));
            if (edge > links) continue;
            connections +=
                fmt::format(R"(<connection from="{}" to="{}" fromLane="0" toLane="0" dir="s" state="M"/>)",
                            id_of(edge), id_of(edge + 1));
        }
        write("road.net.xml", fmt::format(R"(<net version="1.9"><location {} convBoundary="0,0,700,0" )"
                                          R"(origBoundary="0,0,700,0"/>{}{}{}</net>)",
                                          location, edges, rest, connections));
    }

    void write_scenario(std::string_view demand, std::string_view detectors,
                        std::string_view tripinfo = "trips.xml") const {
        write("road.rou.xml", fmt::format("<routes>\n{}\n</routes>", demand));
        write("road.add.xml", fmt::format("<additional>{}</additional>", detectors));
        write("road.sumocfg",
              fmt::format(
                  R"(<configuration><net-file value="road.net.xml"/><route-files value="road.rou.xml"/>)"
                  R"(<additional-files value="road.add.xml"/><tripinfo-output value="{}"/>)"
                  R"(<end value="200"/></configuration>)",
                  tripinfo));
    }

    std::vector<Row> rows_of(const std::string& name) const {
        const std::string text = file(name);
        const std::vector<std::string_view> lines = csv_rows(text);
        const std::vector<std::string> columns = csv_cells(lines.at(0));
        std::vector<Row> rows(lines.size() - 2);
        for (size_t i = 0; i < rows.size(); ++i) {
            const std::vector<std::string> cells = csv_cells(lines[i + 1]);
            REQUIRE(cells.size() == columns.size());
            for (size_t column = 0; column < cells.size(); ++column)
                rows[i].emplace(columns[column], cells[column]);
        }
        return rows;
    }

    /// Of one attribute, over the elements with that id.
    double sum_of(const std::string& name, const std::string& id, const std::string& attribute) const {
        double sum = 0;
        bool is_found = false;
        for (const std::string& line : lines_of(name)) {
            const size_t place = line.find(' ' + attribute + "=\"");
            if (place == std::string::npos || line.find(" id=\"" + id + '"') == std::string::npos) continue;
            sum += std::stod(line.substr(place + attribute.size() + 3));
            is_found = true;
        }
        INFO(name << " " << id << " " << attribute);
        REQUIRE(is_found);
        return sum;
    }
};

TEST_CASE_METHOD(ResultFiles, "SUMO's outputs hold SUMO's figures") {
    write_network(1);
    write_scenario(kFlowOfTwenty, kOneOfEachKind);
    REQUIRE(run("run road.sumocfg --out out").status == 0);
    // What SUMO 1.15 writes for these files.
    const std::vector<std::tuple<std::string, std::string, std::string, double>> figures{
        {"loops.xml", "far", "nVehContrib", 20},
        {"loops.xml", "far", "flow", 720},
        {"loops.xml", "far", "occupancy", 4},
        {"loops.xml", "far", "speed", 50},
        {"loops.xml", "far", "length", 10},
        {"loops.xml", "short", "nVehEntered", 20},
        {"loops.xml", "short", "occupancy", 4},
        {"loops.xml", "short", "harmonicMeanSpeed", 50},
        {"areas.xml", "area", "sampledSeconds", 84},
        {"areas.xml", "area", "nVehSeen", 20},
        {"areas.xml", "area", "meanSpeed", 25},
        {"areas.xml", "area", "meanOccupancy", 2},
        {"areas.xml", "area", "maxOccupancy", 5},
        {"areas.xml", "area", "meanVehicleNumber", 0.5},
        {"edges.xml", "e0", "sampledSeconds", 239.92},
        {"edges.xml", "e0", "traveltime", 12},
        {"edges.xml", "e0", "overlapTraveltime", 12.2},
        {"edges.xml", "e0", "density", 4},
        {"edges.xml", "e0", "occupancy", 1.98},
        {"edges.xml", "e0", "departed", 20},
        {"edges.xml", "e1", "sampledSeconds", 5.6},
        {"edges.xml", "e1", "entered", 20},
        {"edges.xml", "e1", "left", 20},
        {"edges.xml", "-last", "sampledSeconds", 242.48},
        {"edges.xml", "-last", "arrived", 20},
        {"trips.xml", "f.3", "depart", 21},
        {"trips.xml", "f.3", "duration", 24},
        {"trips.xml", "f.3", "routeLength", 596.9}};
    for (const auto& [name, id, attribute, value] : figures) {
        CAPTURE(name, id, attribute);
        CHECK(sum_of("out/" + name, id, attribute) == Approx(value).epsilon(0.01).margin(0.011));
    }
}

TEST_CASE_METHOD(ResultFiles, "SUMO's outputs pass SUMO's schemas") {
    const std::string schemas = "/usr/share/sumo/data/xsd/";
    if (!std::filesystem::exists(schemas) || !std::filesystem::exists("/usr/bin/xmllint")) {
        WARN("SUMO's schemas or xmllint are not installed");
        return;
    }
    write_network(1);
    write_scenario(kFlowOfTwenty, kOneOfEachKind);
    REQUIRE(run(GENERATE("run road.sumocfg --out out --sumo-xml --sample 5 --vehicles 0",
                         "run road.sumocfg --out out --sumo-xml --sample 5 --steps 0"))
                .status == 0);
    for (const auto& [name, schema] : {std::pair("loops", "det_e1"),
                                       {"areas", "det_e2"},
                                       {"edges", "meandata"},
                                       {"trips", "tripinfo"},
                                       {"tripinfo", "tripinfo"},
                                       {"fcd", "fcd"}}) {
        Child xmllint({"xmllint", "--noout", "--nonet", "--schema", schemas + schema + "_file.xsd",
                       fmt::format("out/{}.xml", name)},
                      {}, path_of(""), "xmllint.txt");
        const int status = xmllint.wait();
        INFO(xmllint.output());
        CHECK(status == 0);
    }
}

TEST_CASE_METHOD(ResultFiles, "no lane is too short to be counted, however many one step crosses") {
    const int links = GENERATE(1, 4, 12);
    CAPTURE(links);
    write_network(links);
    std::string detectors = R"(<edgeData id="edges" file="edges.xml"/>)";
    std::string lanes = "e0_0";
    for (int edge = 1; edge <= links; ++edge) {
        detectors += fmt::format(R"(<inductionLoop id="{0}" lane="e{0}_0" pos="1" file="loops.xml"/>)", edge);
        lanes += fmt::format(" e{}_0", edge);
    }
    detectors += fmt::format(
        R"(<laneAreaDetector id="area" lanes="{} -last_0" pos="290" endPos="10" file="areas.xml"/>)", lanes);
    write_scenario(kFlowOfTwenty, detectors);
    REQUIRE(run("run road.sumocfg --out out --check").status == 0);
    for (int edge = 1; edge <= links; ++edge) {
        const std::string id = std::to_string(edge);
        CHECK(sum_of("out/loops.xml", id, "nVehEntered") == 20);
        CHECK(sum_of("out/loops.xml", id, "nVehContrib") == 20);
        CHECK(sum_of("out/edges.xml", "e" + id, "entered") == 20);
        CHECK(sum_of("out/edges.xml", "e" + id, "left") == 20);
    }
    CHECK(sum_of("out/areas.xml", "area", "nVehEntered") == 20);
    // Each has driven the area's length and its own, and the import gives a junction a few centimetres.
    CHECK(sum_of("out/areas.xml", "area", "sampledSeconds") * sum_of("out/areas.xml", "area", "meanSpeed") /
              20 ==
          Approx(25 + 2 * links).margin(0.12 * (links + 1)));
    double left = 0;
    for (const Row& row : rows_of("out/roads.csv")) left += std::stod(row.at("left"));
    CHECK(left == 20 * (links + 1));
}

TEST_CASE_METHOD(ResultFiles, "the outputs that a scenario names stay under --out, and replace nothing") {
    write_network(1);
    write_scenario(kFlowOfTwenty,
                   fmt::format(R"(<inductionLoop id="a" lane="e0_0" pos="50" file="Roads.csv"/>
<inductionLoop id="b" lane="e0_0" pos="50" file="{}"/>
<inductionLoop id="c" lane="e0_0" pos="50" file="both.xml"/><edgeData id="d" file="both.xml"/>
<inductionLoop id="e" lane="e0_0" pos="50" file="road.rou.xml"/>
<inductionLoop id="f" lane="e0_0" pos="50" file="state.snap"/>)",
                               path_of("elsewhere/b.xml")),
                   "summary.json");
    std::filesystem::create_directory(path_of("elsewhere"));
    const std::string demand = file("road.rou.xml");
    const Outcome outcome = run("run road.sumocfg --out . --save state.snap");
    REQUIRE(outcome.status == 0);
    CHECK_THAT(outcome.errors, mentions("'Roads.csv' is written to Roads-2.csv"));
    for (const auto& [name, id] : {std::pair("Roads-2.csv", "a"),
                                   {"b.xml", "b"},
                                   {"both.xml", "c"},
                                   {"road.rou-2.xml", "e"},
                                   {"state-2.snap", "f"}})
        CHECK(sum_of(name, id, "nVehContrib") == 20);
    CHECK(sum_of("both-2.xml", "e0", "departed") == 20);
    CHECK_THAT(file("summary-2.json"), mentions("<tripinfo "));
    CHECK(nlohmann::json::parse(file("summary.json"))["traffic"]["arrived"] == 20);
    CHECK(file("road.rou.xml") == demand);
    CHECK_FALSE(has("elsewhere/b.xml"));
}

TEST_CASE_METHOD(ResultFiles, "a resumed run writes the intervals and the trips of a whole one") {
    write_network(1);
    write_scenario(kFlowOfTwenty, kOneOfEachKind);
    const nlohmann::json whole = json_of("run road.sumocfg --out whole");
    json_of("run road.sumocfg --seconds 12 --save half.snap");
    const nlohmann::json resumed = json_of("run half.snap --seconds 188 --out resumed");
    CHECK(resumed["hash"] == whole["hash"]);
    CHECK(resumed["traffic"] == whole["traffic"]);
    for (const std::string name : {"detectors.csv", "loops.xml", "areas.xml", "edges.xml", "trips.xml"})
        CHECK(file("resumed/" + name) == file("whole/" + name));
}

TEST_CASE_METHOD(ResultFiles,
                 "the results carry the scenario's ids, and each road of roads.csv has its line") {
    // The road starts where the central meridian of zone 33 meets 45 degrees north.
    write_network(
        1,
        R"(netOffset="-500000,-4982950.4" projParameter="+proj=utm +zone=33 +ellps=WGS84 +datum=WGS84 +units=m +no_defs")");
    write_scenario(kFlowOfTwenty, kOneOfEachKind);
    REQUIRE(run("run road.sumocfg --out out --sample 10").status == 0);
    const Row trip = rows_of("out/trips.csv").at(1);
    CHECK(trip.at("name") == "f.1");
    CHECK(trip.at("flow") == "f");
    CHECK(trip.at("type") == "car");
    CHECK(trip.at("from_road") == "e0");
    CHECK(rows_of("out/trajectories.csv").at(0).at("name") == "f.0");
    CHECK(lines_of("out/detectors.csv").at(1) == "0,100,far,14,504.0,25.000,2.800,,");

    std::map<std::string, double> entered;
    for (const Row& row : rows_of("out/roads.csv")) entered[row.at("road")] += std::stod(row.at("entered"));
    const nlohmann::json features = nlohmann::json::parse(file("out/roads.geojson"))["features"];
    REQUIRE(features.size() == entered.size());
    for (const nlohmann::json& feature : features)
        CHECK(feature["properties"]["entered"] == entered.at(feature["properties"]["road"]));
    CHECK(features[2]["properties"]["id"] == "-last");
    const nlohmann::json start = features[0]["geometry"]["coordinates"][0];
    CHECK(start[0].get<double>() == Approx(15).margin(1e-6).epsilon(0));
    CHECK(start[1].get<double>() == Approx(45).margin(1e-6).epsilon(0));
}

TEST_CASE_METHOD(ResultFiles, "names stay text in each of traffic's results") {
    const std::string typed = "=a&quot;,&lt;b&gt;&amp;\\ñ";
    const std::string name = "=a\",<b>&\\ñ";
    write_network(1);
    std::string network = file("road.net.xml");
    write("road.net.xml", network.insert(network.find(" from="), " name=\"" + typed + "&#10;\""));
    write_scenario(
        fmt::format(
            R"(<vType id="{0}"/><vehicle id="{0}" type="{0}" depart="0"><route edges="e0 e1"/></vehicle>)",
            typed),
        fmt::format(R"(<inductionLoop id="{0}" lane="e0_0" pos="9" file="loops.xml"/>)"
                    R"(<edgeData id="{0}" file="edges.xml"/>)",
                    typed));
    REQUIRE(run("run road.sumocfg --out out --sample 1 --sumo-xml").status == 0);
    CHECK(nlohmann::json::parse(file("out/roads.geojson"))["features"][0]["properties"]["name"] ==
          name + "\n");
    CHECK(rows_of("out/roads.csv").at(0).at("name") == "'" + name + "\n");
    for (const auto& [table, column] :
         {std::pair("trips", "name"), {"trips", "type"}, {"trajectories", "name"}, {"detectors", "detector"}})
        CHECK(rows_of(fmt::format("out/{}.csv", table)).at(0).at(column) == "'" + name);
    for (const std::string xml : {"loops", "edges", "trips", "fcd"})
        CHECK_THAT(file("out/" + xml + ".xml"), mentions(R"(id="=a&#34;,&#60;b&#62;&#38;\ñ")"));
}

TEST_CASE_METHOD(ResultFiles,
                 "a rerun removes the outputs that the earlier scenario named, but not SUMO's own") {
    write_network(1);
    write_scenario(kFlowOfTwenty, kOneOfEachKind);
    write("edges.xml", "<meandata/>");
    REQUIRE(run("run road.sumocfg --out .").status == 0);
    CHECK(sum_of("edges-2.xml", "e0", "departed") == 20);
    write_scenario(kFlowOfTwenty, "");
    REQUIRE(run("run road.sumocfg --out .").status == 0);
    for (const char* name : {"loops.xml", "areas.xml", "edges-2.xml", "detectors.csv"})
        CHECK_FALSE(has(name));
    CHECK(file("edges.xml") == "<meandata/>");
}

TEST_CASE_METHOD(ResultFiles, "edge data past the limit on its lanes is left out") {
    write_network(9998);
    std::string data;
    for (int i = 0; i < 502; ++i) data += fmt::format("<edgeData id=\"{}\" file=\"a.xml\"/>\n", i);
    write_scenario("", data);
    const Outcome outcome = run("check road.sumocfg");
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.errors, mentions("road.add.xml:501: ") && mentions("limit of 5000000 lanes") &&
                                   mentions("(and 1 more)"));
}

TEST_CASE_METHOD(ResultFiles, "throng check names each flow that has no route, with its row") {
    write_network(1);
    std::string demand = R"(<flow id="fine" begin="0" end="9" period="1" from="e0" to="-last"/>)";
    for (int flow = 0; flow < 8; ++flow)
        demand += fmt::format(
            "\n<flow id=\"back{}\" begin=\"0\" end=\"9\" period=\"1\" from=\"-last\" to=\"e0\"/>", flow);
    write_scenario(demand, "");
    write("od.csv", "from_road,to_road,per_hour\ne0,e1,10\ne1,e0,10\n");
    write("city.toml",
          "world.map = 'road.sumocfg'\n[[flow]]\nname = 'wrong'\nfrom_road = '-last'\nto_road = 'e1'\n"
          "per_hour = 5\n[[demand]]\nfile = 'od.csv'\n");
    const Outcome outcome = run("check city.toml");
    CHECK(outcome.status == 0);
    for (int flow = 0; flow < 8; ++flow) {
        CHECK_THAT(
            outcome.errors,
            mentions(fmt::format("road.rou.xml:{}: flow 'back{}' has no route from road -last to road e0",
                                 flow + 3, flow)));
    }
    CHECK_THAT(outcome.errors, mentions("city.toml:2: flow 'wrong' has no route"));
    CHECK_THAT(outcome.errors, mentions("od.csv:3: a flow has no route from road e1 to road e0"));
    CHECK_THAT(outcome.errors, !mentions("'fine'") && !mentions("od.csv:2"));
}

TEST_CASE_METHOD(ResultFiles, "a sweep keeps the files that each run would write by itself") {
    const std::string input = "ring --dt 0.5 --seconds 70 --sample 10 ";
    const std::string sweep = "sweep " + input + "--vary traffic.vehicles=5,9 --seeds 2 --out all";
    CHECK_THAT(run(sweep).errors, mentions("--keep-results"));
    REQUIRE(run(sweep + " --keep-results").status == 0);
    const nlohmann::json alone = json_of("run " + input + "--vehicles 9 --seed 2 --out alone");
    for (const std::string name : {"roads.csv", "roads.geojson", "trajectories.csv"})
        CHECK(file("all/runs/3/" + name) == file("alone/" + name));
    CHECK(nlohmann::json::parse(file("all/runs/3/summary.json"))["hash"] == alone["hash"]);
    CHECK(file("all/runs/0/roads.csv") != file("alone/roads.csv"));
    // Its finished runs would lack the files.
    CHECK_THAT(run(sweep + " --keep-results --sumo-xml").errors, mentions("another sweep"));
}

}  // namespace
}  // namespace throng::test
