// Each case ends by quitting: "0" is a clean exit with nothing printed, so with no validation message either.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/input.hpp"
#include "support/catch.hpp"
#include "view/panel/junction_editor.hpp"
#include "window/live_window.hpp"

using namespace throng;
using test::LiveWindow;

namespace {

constexpr const char* kRing = R"(
[world]
generate = "ring"
length = 200
[traffic]
vehicles = 3
spread = 0
)";

constexpr const char* kField = R"(
[world]
size = [200, 200]
[waves]
speed = 100
)";

}  // namespace

TEST_CASE("a dragged slider reaches the simulation, and is saved and opened again") {
    const test::ScratchFolder folder;
    folder.write("ring.toml", kRing);
    double tuned = 0;
    {
        LiveWindow window(folder, {"ring.toml"});
        REQUIRE(window.number("param.traffic.brake_distance") == 50);
        const Box slider = window.control("traffic.brake_distance");
        window.drag(slider.centre(), slider.centre() + Point(slider.size().x / 4, 0));
        tuned = window.number("param.traffic.brake_distance");
        CHECK(tuned == Approx(50 + 300.0 / 4).margin(2));

        // So slow that the law sets the speed, and not the road's limit.
        window.type_into("traffic.max_velocity", "28.8 km/h");
        CHECK(window.number("param.traffic.max_velocity") == Approx(8));
        window.key("plus");
        window.key("plus");
        const double expected = 8 * (200.0 / 3 - 5 - 2) / (tuned - 2);
        window.run_until("the law's speed", [&] { return window.number("time") > 6; });
        CHECK(window.number("mean_speed") == Approx(expected).epsilon(0.02));

        window.key("ctrl+z");
        window.key("ctrl+z");
        CHECK(window.number("param.traffic.brake_distance") == 50);
        CHECK_FALSE(window.is("unsaved"));
        window.key("ctrl+y");
        CHECK(window.number("param.traffic.brake_distance") == tuned);

        window.click(window.pixel_of(window.point("camera.centre")), LiveWindow::Right);
        window.key("ctrl+q");
        window.click("dialog.cancel");
        window.key("ctrl+s");
        window.enter("tuned.toml");
        window.wait_until("the save", [&] { return !window.is("unsaved"); });
        CHECK(window.quit() == "0");
    }
    LiveWindow again(folder, {"tuned.toml"});
    CHECK(again.number("param.traffic.brake_distance") == tuned);
    CHECK(again.number("rocks") == 1);

    folder.write("tuned.toml", "[traffic]\nbrake_distanse = 30\n");
    again.wait_until("the error", [&] { return !again.text("problem").empty(); });
    CHECK_THAT(again.text("problem"), mentions("tuned.toml:2") && mentions("brake_distance"));
    CHECK(again.number("param.traffic.brake_distance") == tuned);
    folder.write("tuned.toml", std::string(kRing) + "brake_distance = 30\n");
    again.wait_until("the reload", [&] { return again.number("param.traffic.brake_distance") == 30; });
    CHECK(again.text("problem").empty());
    CHECK(again.quit() == "0");
}

TEST_CASE("a rock dropped by hand breaks a wave emitted by hand") {
    const test::ScratchFolder folder;
    folder.write("field.toml", kField);
    LiveWindow window(folder, {"field.toml", "--waves", "vulkan"});

    const Point pointer = window.pixel_of({130, 110});
    const double scale = window.number("camera.scale");
    window.click(pointer, LiveWindow::WheelUp);
    CHECK(window.number("camera.scale") < scale);
    CHECK(glm::distance(window.pixel_of({130, 110}), pointer) < 1);
    window.drag(pointer, pointer + Point(40, -20));
    CHECK(glm::distance(window.pixel_of({130, 110}), pointer + Point(40, -20)) < 1);

    window.click(window.pixel_of({130, 100}), LiveWindow::Right);
    window.click(window.pixel_of({100, 100}));
    window.run_until("the front to pass the rock", [&] { return window.number("time") > 0.4; });
    REQUIRE(window.number("waves") == 1);

    // What the window holds, read by the program itself from a snapshot.
    window.click("menu.file");
    window.click("file.snapshot");
    window.enter("now.snap");
    test::Child run({THRONG_PROGRAM, "run", "now.snap", "--steps", "0", "--waves", "cpu", "--out", "out"}, {},
                    folder.path(), "run.log");
    REQUIRE(run.wait() == 0);
    const auto arcs =
        nlohmann::json::parse(test::contents_of(folder.path() / "out/waves.json")).at(0).at("arcs");
    REQUIRE(arcs.size() == 2);
    const double gap_start = arcs[0][1];
    const double gap_end = arcs[1][0];
    CHECK(gap_start < -0.05);  // the rock lies due east
    CHECK(gap_end > 0.05);
    CHECK(gap_end - gap_start < 0.6);

    window.move(window.pixel_of({120, 130}));
    window.key("w");
    CHECK(glm::distance(window.point("lizard.0"), Point(120, 130)) < 1);
    CHECK(window.quit() == "0");
}

TEST_CASE("a drive ends with the following car stopped behind the player") {
    const test::ScratchFolder folder;
    folder.write("ring.toml", kRing);
    LiveWindow window(folder, {"ring.toml", "--vehicles", "1"});
    window.click(window.pixel_of(window.point("vehicle.0")));
    window.key("Tab");
    window.wait_until("street level", [&] { return window.is("street"); });
    const Point start = window.point("player.0");

    window.hold("w");
    window.run_until("the car to move", [&] { return glm::distance(window.point("player.0"), start) > 1; });
    window.release("w");
    window.hold("Down");
    window.run_until("the car to reverse", [&] { return window.number("player.speed") < 0; });
    window.release("Down");
    CHECK(window.number("lizards") == 0);
    for (int i = 0; i < 4; ++i) window.key("plus");
    window.run_until("the other car to stand",
                     [&] { return window.number("standing") == 1 && window.number("time") > 20; });
    CHECK(glm::distance(window.point("player.0"), window.point("vehicle.0")) < 12);
    CHECK(window.text("inspected.hold") == "something is in the road");

    window.key("h");
    window.key("period");
    window.key("period");
    CHECK(window.number("waves") >= 1);

    window.key("e");
    const double heading = window.number("player.heading");
    const Point middle = window.control("map").centre();
    window.drag(middle, middle - Point(100, 0));
    CHECK(wrap_signed(window.number("player.heading") - heading) > 0.2);
    CHECK(window.quit() == "0");
}

TEST_CASE("the status file does not replace the scenario") {
    const test::ScratchFolder folder;
    folder.write("ring.toml", kRing);
    test::Child program({THRONG_PROGRAM, "ring.toml", "--status", "ring.toml"}, {}, folder.path(), "log");
    CHECK(program.wait() == 2);
    CHECK(test::contents_of(folder.path() / "ring.toml") == kRing);
}

TEST_CASE("the window says what it lacks") {
    const test::ScratchFolder folder;
    test::Child blind({THRONG_PROGRAM, "ring"}, {"DISPLAY=", "WAYLAND_DISPLAY="}, folder.path(), "blind.log");
    CHECK(blind.wait() == 1);
    CHECK_THAT(blind.output(), mentions("throng run"));

    const test::VirtualDisplay display(folder);
    test::Child driverless({THRONG_PROGRAM, "ring"},
                           {display.variable(), "VK_ICD_FILENAMES=none.json", "VK_DRIVER_FILES=none.json"},
                           folder.path(), "driverless.log");
    CHECK(driverless.wait() == 1);
    CHECK_THAT(driverless.output(), mentions("mesa-vulkan-drivers"));
}

TEST_CASE("a rewound run takes a new course, and its recording replays", "[.long]") {
    const test::ScratchFolder folder;
    folder.write("ring.toml", kRing);
    LiveWindow window(folder, {"ring.toml"});
    window.key("plus");
    window.key("plus");
    window.run_until("some history", [&] { return window.number("time") > 6; });
    const double last = window.number("step");
    const Point place = window.point("vehicle.0");
    window.key("comma");
    CHECK(window.number("step") == last - 1);
    window.key("period");
    CHECK(window.point("vehicle.0") == place);

    window.click("timeline");
    CHECK(window.number("step") == Approx(last / 2).margin(last / 20));
    CHECK(window.number("last_step") == last);
    window.type_into("traffic.max_velocity", "5");
    CHECK(window.number("last_step") == window.number("step"));
    CHECK(window.number("old_samples") >= 5);

    window.key("period");
    window.click("menu.file");
    window.click("file.recording");
    window.enter("run.recording");
    test::Child replay({THRONG_PROGRAM, "run", "run.recording", "--json"}, {}, folder.path(), "replay.log");
    CHECK(replay.wait() == 0);
    CHECK_THAT(replay.output(), mentions("\"steps\": " + window.text("step")));
    CHECK(window.quit() == "0");
}

TEST_CASE("junctions, roads and vehicles are edited where they lie", "[.long]") {
    const test::ScratchFolder folder;
    folder.write("grid.toml", "[world]\ngenerate = \"grid\"\nblocks = 2\n[traffic]\nvehicles = 6\n");
    const Scenario scenario = load_input((folder.path() / "grid.toml").string());
    const RoadNetwork& network = scenario.world.map->network;
    const auto crossroads = std::ranges::max_element(network.junctions, {}, &Junction::arms);
    LiveWindow window(folder, {"grid.toml"});

    window.key("2");
    window.click(window.pixel_of(window.point("vehicle.0")));
    window.type_into("inspector.top_speed", "7");
    CHECK(window.number("inspected.top_speed") == Approx(7));
    window.key("8");
    window.click(window.pixel_of(window.point("vehicle.0")));
    window.key("period");
    CHECK(window.text("inspected.hold") == "it is wrecked");

    window.key("2");
    window.click("inspector.close");
    window.click(window.pixel_of(crossroads->centre));
    REQUIRE(window.text("inspected.control") == "light");
    window.click("inspector.control");
    window.click("inspector.control.all_way_stop");
    CHECK(window.text("inspected.control") == "all_way_stop");

    window.click("inspector.close");
    window.click(window.pixel_of(crossroads->centre + Point(-40, 3)));
    window.type_into("inspector.speed_limit", "18");
    window.click("inspector.closed");
    CHECK(window.number("inspected.limit") == Approx(5));
    CHECK(window.is("inspected.closed"));
    window.key("ctrl+z");
    CHECK_FALSE(window.is("inspected.closed"));

    window.key("r");
    window.click(window.pixel_of(crossroads->centre));
    CHECK(window.text("inspected.control") == "all_way_stop");
    CHECK(window.quit() == "0");
}

TEST_CASE("a junction's stages are edited, undone and saved") {
    const test::ScratchFolder folder;
    folder.write("grid.toml", "[world]\ngenerate = \"grid\"\nblocks = 2\n");
    const Scenario scenario = load_input((folder.path() / "grid.toml").string());
    const auto crossroads =
        std::ranges::max_element(scenario.world.map->network.junctions, {}, &Junction::arms);
    LiveWindow window(folder, {"grid.toml"});
    window.key("2");
    window.click(window.pixel_of(crossroads->centre));
    window.click("inspector.stage.1");
    window.type_into("inspector.green", "41");
    CHECK_FALSE(window.is("inspected.as_mapped"));
    window.key("ctrl+z");
    CHECK(window.is("inspected.as_mapped"));
    window.key("ctrl+y");
    window.type_into("inspector.offset", "12");
    for (const char* approach : {"north", "east"})
        window.click(fmt::format("inspector.turn.{}.right", approach));

    window.key("ctrl+s");
    window.enter("saved.toml");
    const Scenario saved = load_input((folder.path() / "saved.toml").string());
    REQUIRE(saved.events.size() == 1);
    const SignalTiming& timing = command_as<SetJunction>(saved.events[0].command)->timing;
    CHECK(timing.offset == 12);
    CHECK(timing.stages.at(0).green == 41);
    // Of the two turns, one may now go on giving way, and the other has no second stage to go in.
    const std::vector<Aspect> mapped =
        ui::stages_under(
            scenario.world.map->network,
            {.junction = command_as<SetJunction>(saved.events[0].command)->junction, .as_mapped = true})
            .stages.at(0)
            .aspects;
    CHECK(std::ranges::count(timing.stages[0].aspects, Aspect::Red) ==
          std::ranges::count(mapped, Aspect::Red) - 1);
    CHECK(window.quit() == "0");
}

TEST_CASE("tools, presets, search, scenes, resizing and screenshots", "[.long]") {
    const test::ScratchFolder folder;
    folder.write("field.toml", kField);
    LiveWindow window(folder, {"field.toml"});
    window.key("4");
    window.drag(window.pixel_of({50, 50}), window.pixel_of({50, 150}));
    window.key("5");
    window.click(window.pixel_of({120, 100}));
    CHECK(window.number("walls") == 1);
    CHECK(window.number("boids") == 40);
    window.key("0");
    window.drag(window.pixel_of({50, 100}), window.pixel_of({120, 100}));
    CHECK(window.number("walls") == 0);
    CHECK(window.number("boids") == 0);
    window.key("ctrl+z");
    CHECK(window.number("walls") == 1);

    window.key("7");
    window.click(window.pixel_of({100, 60}));
    for (int map = 0; map < 3; ++map) window.key("m");
    window.run_until("the emitter's wave", [&] { return window.number("waves") > 0; });
    CHECK(window.is("param.waves.exposure"));
    window.key("0");
    window.click(window.pixel_of({100, 60}));
    CHECK(window.number("emitters") == 0);

    window.key("ctrl+f");
    window.enter("siren energy");
    window.type_into("sounds.siren_energy", "abc");
    CHECK_THAT(window.text("notice"), mentions("takes a number"));
    window.type_into("sounds.siren_energy", "77");
    window.click("menu.presets");
    window.click("save_preset");
    window.enter("100% ##loud");
    window.click("sounds.siren_energy.reset");
    CHECK(window.number("param.sounds.siren_energy") == 1000);
    window.click("menu.presets");
    window.click("preset.100% ##loud");
    CHECK(window.number("param.sounds.siren_energy") == 77);
    for (const char* answer : {"dialog.cancel", "dialog.ok"}) {
        CHECK_FALSE(std::filesystem::is_empty(folder.path() / "throng/presets"));
        window.click("menu.presets");
        window.click("delete_preset.100% ##loud");
        window.click(answer);
    }
    CHECK(std::filesystem::is_empty(folder.path() / "throng/presets"));

    window.resize({1200, 700});
    CHECK(window.control("map").max.x == 1200);
    window.key("F12");
    CHECK(test::contents_of(folder.path() / "throng-001.png").substr(16, 8) ==
          std::string("\0\0\x04\xb0\0\0\x02\xbc", 8));

    window.click("menu.scenes");
    window.click("scene.ring");
    window.click("dialog.discard");
    CHECK(window.text("name") == "ring");
    CHECK(window.quit() == "0");
}

TEST_CASE("the stress ramp runs in the window, and the way back is kept", "[.long]") {
    const test::ScratchFolder folder;
    folder.write("field.toml", kField);
    LiveWindow window(folder, {"field.toml"});
    window.click("menu.scenes");
    window.click("stress");
    window.type_into("stress.hz", "20");
    window.type_into("stress.most", "400");
    window.click("dialog.ok");
    window.wait_until("the result", [&] { return window.has("stress.largest") && window.is("settled"); });
    CHECK(window.number("stress.largest") == 400);
    CHECK(window.number("boids") == 400);
    window.click("stress.save");
    window.enter("table.csv");
    CHECK_THAT(test::contents_of(folder.path() / "table.csv"), mentions("\n400,"));
    window.click("stress.back");
    CHECK(window.number("param.waves.speed") == 100);
    CHECK_FALSE(window.has("stress.largest"));
    CHECK(window.quit() == "0");
}

TEST_CASE("the waves go on while presenting blocks, and are drawn, with one queue or two") {
    const test::ScratchFolder folder;
    const bool two_queues = GENERATE(false, true);
    folder.write(two_queues ? "two-queues" : "one-queue", "");
    if (two_queues) folder.write("one-device", "");
    folder.write("field.toml", std::string(kField) + "[[emitter]]\nat = [100, 100]\n");
    LiveWindow window(folder, {"field.toml", "--waves", "vulkan"}, "LD_PRELOAD=" THRONG_QUIRKS);
    window.key("space");
    window.wait_until("a wave to be drawn", [&] { return window.number("arcs") > 0; });

    std::filesystem::remove(folder.path() / "submitted");
    folder.write("hidden", "");
    window.wait_until("steps behind a hidden window", [&] {
        std::error_code missing;
        return std::filesystem::file_size(folder.path() / "submitted", missing) > 60 && !missing;
    });
    std::filesystem::remove(folder.path() / "hidden");
    window.key("space");
    CHECK(window.number("time") > 0.5);
    CHECK(window.quit() == "0");
}

TEST_CASE("the window outlasts a driver that has no image ready") {
    const test::ScratchFolder folder;
    folder.write("field.toml", kField);
    LiveWindow window(folder, {"field.toml"}, "LD_PRELOAD=" THRONG_QUIRKS);
    folder.write("not-ready", "");
    window.settle();
    window.settle();
    std::filesystem::remove(folder.path() / "not-ready");
    window.key("F12");
    window.wait_until("a picture", [&] { return std::filesystem::exists(folder.path() / "throng-001.png"); });
    CHECK(window.quit() == "0");
}

TEST_CASE("at street level the window plays what the player hears, and needs no sound device") {
    const test::ScratchFolder folder;
    const bool has_device = GENERATE(true, false);
    folder.write(
        "field.toml",
        std::string(kField) + "[player]\nat = [100, 100]\n[[emitter]]\nat = [110, 100]\nfrequency = 5\n");
    LiveWindow window(folder, {"field.toml"}, has_device ? "ALSOFT_DRIVERS=null" : "ALSOFT_DRIVERS=wave");
    const auto run_on = [&] {
        const double until = window.number("time") + 0.6;
        window.run_until("some waves to pass", [&] { return window.number("time") > until; });
        return window.number("sounds_played");
    };
    CHECK(run_on() == 0);
    window.key("Tab");
    const double played = run_on();
    CHECK((played > 0) == has_device);
    window.click("menu.view");
    window.type_into("volume", "0");
    window.click("menu.view");
    CHECK(run_on() == played);
    CHECK(window.quit() == "0");
}
