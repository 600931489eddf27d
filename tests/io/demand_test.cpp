// Tables of demand, as spreadsheets save them.
#include <fmt/core.h>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"
#include "traffic/traffic.hpp"

namespace throng::test {
namespace {

Scenario grid_with_demand(std::string_view table) {
    const ScratchFolder folder;
    folder.write("od.csv", table);
    return load_input(
        folder.write("a.toml", "world = {generate = 'grid', blocks = 3}\n[[demand]]\nfile = 'od.csv'"));
}

TEST_CASE("a table of demand means the same however it was saved") {
    const char* table = GENERATE("from_road,to_road,per_hour,name\n2,5,1200.5,Café\n",
                                 "from_road,to_road,per_hour,name\r2,5,1200.5,Café\r",
                                 "from_road,to_road,per_hour,name\r\n2,5,1200.5,Caf\xe9",
                                 "sep=;\nFrom_Road;to_road;per_hour;name;;\n2;5;1200,5;Café;;\n;;;;;\n",
                                 "from_road\tto_road\tper_hour\tname\n2\t5\t1200.500\t\"Café\"\n");
    CAPTURE(table);
    const Scenario scenario = grid_with_demand(table);
    REQUIRE(scenario.traffic.departures.size() == 1);
    const Departure& flow = scenario.traffic.departures[0];
    CHECK(flow.id == "Café");
    CHECK(flow.via == std::vector<uint32_t>{2, 5});
    CHECK(flow.rate * 3600 == Approx(1200.5));
    CHECK(scenario.warnings.empty());
}

TEST_CASE("a column of remarks is passed over with a warning") {
    const std::string column = GENERATE("remarks", "id", "note", "date", "kind", "origin");
    const Scenario scenario = grid_with_demand("from_road,to_road,per_hour," + column + "\n2,5,60,May\n");
    CHECK(scenario.traffic.departures.size() == 1);
    CHECK_THAT(scenario.warnings.at(0), mentions("'" + column + "' is not read"));
}

TEST_CASE("a table of demand that could be misread is refused") {
    const auto [text, cause] = GENERATE(table<const char*, const char*>({
        {"from_road;to_road;per_hour\n2;5;1.200", "od.csv:2: per_hour is '1.200', which may be thousands"},
        {"from_road\tto_road\tper_hour\n2\t5\t1,200", "may be thousands"},
        {"from_road\tto_road\tper_hour\n2\t5\t1.200", "may be thousands"},
        {"from_road;to_road;per_hour\n2;5;1,200", "may be thousands"},
        {"from_road,to_road,per_hour,name\n2,5,60,\"a\nb\"\n\"\",\"\",,\n2,5,x,c",
         "od.csv:5: per_hour is 'x'"},
        {"name,from_road,to_road,per_hour\na,1,2,60\nTotal,1,2,60",
         "od.csv:3: 'Total' looks like a row of sums"},
        {"from_road,to_road,per_hour\n", "no rows"},
        {"Counts of May\nfrom_road,to_road,per_hour\n2,5,60",
         "od.csv:1: the first row must name the columns"},
        {"from_road,to_road,per_hour,begn\n2,5,60,9", "did you mean 'begin'"},
        {"from_road,to_road,per_hour,\n2,5,60,5", "column 4, which has no name"},
        {"from_road,to_road,per_hour,begin\n2,5,60,-9", "begin = -9 is out of range"},
        {"from_road,to_x,to_y,per_hour\n2,5000,0,60", "no road lies within 250 m"},
    }));
    CHECK_THROWS_WITH(grid_with_demand(text), mentions(cause));
}

TEST_CASE("a place stands for the road that a search of all roads finds") {
    std::string text = "from_road,to_x,to_y,per_hour\n";
    std::vector<Point> places;
    for (int i = 0; i < 200; ++i) {
        places.emplace_back(i * 37 % 900, i * 91 % 900);
        text += fmt::format("0,{},{},1\n", places.back().x, places.back().y);
    }
    const Scenario scenario = grid_with_demand(text);
    for (size_t i = 0; i < places.size(); ++i)
        CHECK(scenario.traffic.departures.at(i).via[1] ==
              nearest_road(scenario.world.map->network, places[i]));
}

}  // namespace
}  // namespace throng::test
