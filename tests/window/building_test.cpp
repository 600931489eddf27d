// A level built in the real window.
#include <nlohmann/json.hpp>

#include "io/input.hpp"
#include "support/catch.hpp"
#include "window/live_window.hpp"

namespace throng::test {
namespace {

void drag_on_map(LiveWindow& window, Point from, Point to) {
    window.drag(window.pixel_of(from), window.pixel_of(to));
}

void draw_streets(LiveWindow& window) {
    window.click("build.road");
    drag_on_map(window, {10, 40}, {110, 40});
    drag_on_map(window, {40, 10}, {40, 110});
    for (const Point bend : {Point(40, 100), Point(100, 100), Point(100, 40)})
        window.click(window.pixel_of(bend));
    window.key("Return");
    window.type_into("traffic.vehicles", "8");
    window.click("build.select");
    window.click(window.pixel_of({40, 40}));
    window.click("inspector.control");
    window.click("inspector.control.light");
}

void draw_hall(LiveWindow& window) {
    window.click("build.building");
    drag_on_map(window, {60, 60}, {80, 80});
    drag_on_map(window, {10, 50}, {25, 70});
    drag_on_map(window, {60, 15}, {90, 30});
    window.click("build.crowd");
    drag_on_map(window, {65, 65}, {75, 75});
    CHECK(window.number("left_out") == 1);  // the hall is still solid
    window.click("build.door");
    window.click(window.pixel_of({60, 70}));
    window.click(window.pixel_of({80, 70}));
    window.click("build.goal");
    drag_on_map(window, {50, 65}, {55, 75});
    drag_on_map(window, {85, 65}, {90, 75});
}

TEST_CASE("a level is built in an empty field, changed, saved, and run under --check") {
    const ScratchFolder folder;
    LiveWindow window(folder, {"field", "--set", "world.size=[120,120]", "--set", "walkers.field_cell=0.25"});
    window.resize({1280, 720});
    window.key("Home");
    window.key("b");
    window.click("grid");
    window.click("grid.5 m");
    const Point camera = window.point("camera.centre");
    draw_streets(window);
    draw_hall(window);
    CHECK(window.point("camera.centre") == camera);
    CHECK(window.number("left_out") == 0);
    CHECK(window.number("walkers") == 50);

    window.click("build.select");
    drag_on_map(window, {15, 60}, {15, 80});
    window.type_into("inspector.key.height", "25");
    drag_on_map(window, {25, 90}, {30, 95});
    window.key("ctrl+d");
    CHECK(window.number("buildings") == 3);
    window.key("Delete");
    window.click(window.pixel_of({70, 20}));
    window.key("Delete");
    CHECK(window.number("buildings") == 1);
    window.key("ctrl+z");
    window.key("ctrl+s");
    window.enter("level.toml");
    CHECK(window.quit() == "0");

    const std::string text = contents_of(folder.path() / "level.toml");
    CHECK_THAT(text, mentions("[[road]]\npoints = [[40, 100], [100, 100], [100, 40]]\n") &&
                         mentions("[[junction]]\nat = [40, 40]\ncontrol = \"light\"\n") &&
                         mentions("[[building]]\npoints = [[10, 70], [30, 95]]\nheight = 25\n") &&
                         mentions("[[building]]\npoints = [[60, 15], [90, 30]]\n"));
    Child run(
        {THRONG_PROGRAM, "run", "level.toml", "--check", "--seconds", "60", "--waves", "cpu", "--out", "out"},
        {}, folder.path(), "run.log");
    REQUIRE(run.wait() == 0);
    const auto summary = nlohmann::json::parse(contents_of(folder.path() / "out/summary.json"));
    CHECK(summary.at("walkers").at("arrived") == 50);
    CHECK(summary.at("traffic").at("running") == 8);
}

TEST_CASE("an evacuation is counted in the window, and its plots are saved") {
    const ScratchFolder folder;
    folder.write("room.toml",
                 "world.size = [10, 6]\n[[goal]]\nname = 'door'\narea = [[5, 0], [6, 6]]\n"
                 "[[crowd]]\ncount = 4\narea = [[3, 1], [4, 5]]\ngoal = 'door'");
    LiveWindow window(folder, {"room.toml"});
    window.run_until("all to be out", [&] { return window.has("all_out"); });
    CHECK(window.number("arrived.door") == 4);
    CHECK(window.number("all_out") == Approx(1.5).margin(1));
    window.click("plot.walkers");
    window.click("large_plot.save");
    window.enter("plots.csv");
    CHECK_THAT(contents_of(folder.path() / "plots.csv"),
               mentions("walkers_left\npresent,0.000,") && mentions(",4\npresent,0.500,"));
    CHECK(window.quit() == "0");
}

}  // namespace
}  // namespace throng::test
