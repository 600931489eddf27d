#include <GLFW/glfw3.h>

#include <set>

#include "core/error.hpp"
#include "io/input.hpp"
#include "support/catch.hpp"
#include "view/panel/actions.hpp"
#include "view/panel/labels.hpp"
#include "view/panel/param_groups.hpp"
#include "view/panel/picking.hpp"
#include "view/panel/scale.hpp"
#include "view/window/gamepad.hpp"

using namespace throng;

TEST_CASE("every slider reaches both ends, rises, and gives values that its parameter takes") {
    Params params;
    const ParamTable table = table_of(params);
    for (const Param& param : table.all()) {
        if (param.kind() != ParamKind::Number && param.kind() != ParamKind::Integer) continue;
        const ParamInfo& info = param.info();
        const ui::SliderScale scale{info.min, info.max, info.logarithmic, param.kind() == ParamKind::Integer};
        INFO(param.key());
        CHECK(scale.value_at(0) == info.min);
        CHECK(scale.value_at(1) == info.max);
        for (int pixel = 1; pixel <= 280; pixel += 9) {
            const double value = scale.value_at(pixel / 280.0);
            REQUIRE(value >= scale.value_at((pixel - 1) / 280.0));
            REQUIRE_NOTHROW(param.set(value));
            if (!scale.whole) REQUIRE(scale.share_of(value) == Approx(pixel / 280.0).margin(0.01));
        }
    }
    CHECK(ui::SliderScale{1, 10'000, true}.value_at(0.5) == 100);
}

TEST_CASE("numbers read as people write them") {
    CHECK(ui::quantity_text(1234567.2, "m") == "1,234,567 m");
    CHECK(ui::quantity_text(-123456) == "-123,456");
    CHECK(ui::quantity_text(0.012345) == "0.0123");
    CHECK(ui::clock_text(59.99) == "0:59.9");
    CHECK(ui::clock_text(3723) == "1:02:03.0");
}

TEST_CASE("a long text is shortened between two characters") {
    CHECK(ui::tail_of("Köln", 5) == "Köln");
    CHECK(ui::tail_of("Köln", 4) == "…öln");
    CHECK(ui::tail_of("Köln", 3) == "…ln");
}

TEST_CASE("leaving the exposure map switches the exposure off, unless it was on before") {
    for (const bool before : {false, true}) {
        ui::PanelState panel;
        panel.editor.open({.level = {{.waves = {.exposure = before}}}});
        for (int i = 0; i < 3; ++i) ui::press(panel, {"M"});
        CHECK(panel.editor.params().waves.exposure);
        ui::press(panel, {"M"});
        CHECK(panel.editor.params().waves.exposure == before);
        CHECK_FALSE(panel.editor.unsaved());

        ui::show_heat_map(panel, HeatMap::Exposure);
        panel.set("Speed", {{{"waves.speed", 70.0}}});
        ui::show_heat_map(panel, HeatMap::Density);
        CHECK(panel.editor.params().waves.exposure == before);
        CHECK(panel.editor.params().waves.placed.speed == 70);
    }
}

TEST_CASE("every parameter has one control, also one that no group names") {
    Params params;
    ParamTable table = table_of(params);
    double stranger = 0;
    table.add("weather.rain", stranger, {});
    std::multiset<size_t> shown;
    for (const ui::ParamGroup& group : ui::group_params(table))
        shown.insert(group.members.begin(), group.members.end());
    for (size_t i = 0; i < table.all().size(); ++i) CHECK(shown.count(i) == 1);
    CHECK(ui::matches(table.at("traffic.max_velocity"), "SPEED top"));
    CHECK_FALSE(ui::matches(table.at("traffic.max_velocity"), "top lizard"));
}

TEST_CASE("a drag that pushes another slider is undone as one") {
    ui::Editor editor;
    editor.open({});
    for (const double distance : {20.0, 5.0, 1.0, 0.2})
        editor.set("Brake", {{{"traffic.brake_distance", distance}}});
    CHECK(editor.params().traffic.stop_distance == Approx(0.1));
    editor.end_gesture();
    editor.set("Stop", {{{"traffic.stop_distance", 20.0}}});
    CHECK(editor.params().traffic.brake_distance == Approx(20.1));
    editor.undo();
    editor.undo();
    CHECK_FALSE(editor.unsaved());
    editor.redo();
    CHECK(editor.unsaved());
    editor.undo();

    // A simulation that is sent the same never sees the two cross, and ends where it began.
    Params running;
    for (const ui::Request& request : editor.take_requests()) {
        for (const SetParam& change : std::get<ui::Amend>(request).params.changes)
            table_of(running).at(change.key).set(change.value);
        CHECK_NOTHROW(validate(running));
    }
    CHECK(running.traffic.brake_distance == 50);
    CHECK(running.traffic.stop_distance == 2);
}

TEST_CASE("a refused value changes nothing, and one that needs a restart waits") {
    ui::Editor editor;
    editor.open({});
    CHECK_THROWS_AS(editor.set("Both", {{{"boids.speed", 3.0}, {"boids.radius", -1.0}}}), InputError);
    CHECK_FALSE(editor.unsaved());
    editor.set("Seed", {{{"seed", 9.0}}});
    CHECK(std::get<ui::Amend>(editor.take_requests().at(0)).params.changes.empty());
    Params running;
    running.boids.speed = 2;
    editor.follow(running, editor.history());
    CHECK(editor.params().seed == 9);
    CHECK(editor.params().boids.speed == 2);
}

TEST_CASE("a branch keeps the old curve from the last shared sample on") {
    ui::Trends trends;
    for (const double time : {0, 1, 2, 3, 4}) trends.add({.time = time});
    for (const double time : {3.0, 3.1, 3.2}) trends.mark(time, "dt");
    CHECK(trends.marks().size() == 1);
    CHECK_FALSE(trends.is_due(3.2));
    trends.branch(2.5);
    CHECK(trends.is_due(3.2));
    CHECK(trends.samples().back().time == 2);
    CHECK(trends.abandoned().front().time == 2);
    CHECK(trends.abandoned().back().time == 4);
    CHECK(trends.marks().empty());
}

TEST_CASE("the plots keep the whole of a long run, and save both runs") {
    ui::Trends trends;
    for (int step = 0; step < 40'000; ++step) {
        if (trends.is_due(step / 2.0)) trends.add({.time = step / 2.0, .mean_speed = 3});
    }
    CHECK(trends.samples().size() <= ui::Trends::kMostSamples);
    CHECK(trends.samples().front().time == 0);
    CHECK(trends.samples().back().time > 19'980);
    trends.branch(8);
    CHECK_THAT(trends.csv(), mentions("\npresent,8.000,3,") && !mentions("\npresent,16.") &&
                                 mentions("\nearlier,16.000,3,"));
}

TEST_CASE("a stress test by the 99th percentile fails a count whose median holds") {
    std::vector<double> steps(100, 0.001);
    steps[98] = steps[99] = 0.1;
    for (const StressJudge judge : {StressJudge::Median, StressJudge::P99}) {
        StressSearch search({.judge = judge});
        CHECK(search.add({.count = 250, .measurement = {.step_seconds = steps}}).holds ==
              (judge == StressJudge::Median));
        CHECK_THAT(stress_csv(search.result()), mentions("\n250,1.000,100.000,100.000,"));
    }
}

TEST_CASE("a street is found in any letter case, with or without its accents") {
    ui::StreetNames names;
    names.index(load_text("[[road]]\nname = 'Iso Töölöntie'\npoints = [[0, 0], [90, 0]]\n"
                          "[[road]]\nname = 'Töölönkatu'\npoints = [[50, -50], [50, 50]]",
                          "a", {})
                    .world.map);
    for (const char* words : {"TÖÖLÖ", " toolo"}) {
        const std::vector<ui::StreetNames::Block> found = names.find(words, 9);
        REQUIRE(found.size() == 2);
        CHECK(names.name_of(found[0]) == "Töölönkatu");
    }
    CHECK(names.find("katuu", 9).empty());
}

TEST_CASE("a click takes the nearest agent where it is drawn") {
    Frame frame;
    frame.of(AgentKind::Vehicle).push_back({{.centre = {10, 0}, .length = 4, .width = 2, .id = 7}, {10, 0}});
    frame.of(AgentKind::Boid).push_back({{.centre = {5, 3}, .length = 1, .width = 1, .id = 7}});
    CHECK(ui::agent_at(frame, 0.5, {5, 1.2}, 2) == ui::AgentPick{AgentKind::Vehicle, 7});
    CHECK(ui::agent_at(frame, 0, {5, 1.2}, 2) == ui::AgentPick{AgentKind::Boid, 7});
    CHECK_FALSE(ui::agent_at(frame, 0, {5, 1.2}, 2, AgentKind::Vehicle));
}

TEST_CASE("a gamepad drives, ignores drift, and sounds the horn once a press") {
    GLFWgamepadstate state{};
    state.axes[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER] = state.axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] = -1;
    state.axes[GLFW_GAMEPAD_AXIS_LEFT_X] = 0.08F;
    ui::Gamepad gamepad;
    std::vector<ui::KeyPress> keys;
    gamepad.update(state, keys);
    CHECK(gamepad.stick() == ui::Stick{});

    state.axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] = 1;
    state.axes[GLFW_GAMEPAD_AXIS_LEFT_X] = -1;
    state.buttons[GLFW_GAMEPAD_BUTTON_A] = GLFW_PRESS;
    gamepad.update(state, keys);
    gamepad.update(state, keys);
    CHECK(gamepad.stick() == ui::Stick{1, 1});
    REQUIRE(keys.size() == 1);
    CHECK(keys[0].key == "H");
}
