// The editor and its session, with the real thread and no window.
#include <fmt/core.h>

#include "core/error.hpp"
#include "core/random.hpp"
#include "io/scenario/scenario_file.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "view/window/session.hpp"

namespace throng::ui {
namespace {

/// Paused, and settled after each call.
class Editing {
public:
    explicit Editing(const std::string& text)
        : session_(panel, load_text(text, "level.toml", {}), "", {},
                   {1, {.backend = WaveBackend::Cpu}, [] {}}) {
        panel.paused = true;
        panel.camera.fit({Point(-100), Point(600)});
        settle();
    }

    void settle() {
        for (bool is_quiet = false; !is_quiet; std::this_thread::sleep_for(std::chrono::microseconds(200))) {
            session_.update(0);
            std::vector<Request> requests = editor.take_requests();
            is_quiet = requests.empty();
            for (Request& request : requests) session_.serve(std::move(request));
            session_.steer();
            is_quiet = is_quiet && panel.settled;
        }
        editor.end_gesture();
    }
    void ask(const Request& request, int times = 1) {
        for (int i = 0; i < times; ++i) editor.ask(request);
        settle();
    }
    void draw(std::string_view table, Line points) {
        editor.add(new_entry(table, std::move(points), 0, editor.entries()));
        settle();
    }
    void set(const std::string& key, double value) {
        editor.set(key, {{{key, value}}});
        settle();
    }
    void undo() {
        editor.undo();
        settle();
    }

    std::string saved() {
        ask(SaveFile{SaveKind::Scenario, path()});
        return test::contents_of(path());
    }
    Simulation reopened() {
        saved();
        return Simulation(load_input(path()), {.backend = WaveBackend::Cpu});
    }
    std::string path() const { return folder_.path() / "saved.toml"; }
    const Report& report() const { return panel.report; }

    PanelState panel;
    Editor& editor = panel.editor;

private:
    test::ScratchFolder folder_;
    Session session_;
};

/// All that stands still in a picture, in an order of its own.
std::vector<std::string> scenery_of(const World& world, std::span<const Point> emitters,
                                    std::span<const uint32_t> closed) {
    std::vector<std::string> all;
    for (const Wall& wall : world.obstacles.placed_walls())
        all.push_back("wall " + print_value(Places{{wall.a, wall.b}}));
    for (const Rock& rock : world.obstacles.rocks())
        all.push_back(fmt::format("rock {} {}", to_text(rock.at), rock.radius));
    for (const Building& it : world.obstacles.buildings())
        all.push_back(fmt::format("building {} {}", print_value(Places{it.rings.front()}), it.height));
    for (const Lane& lane : world.map->network.lanes)
        all.push_back(fmt::format("lane {} {}", to_text(lane.path.origin), lane.path.length));
    for (const Point emitter : emitters) all.push_back("emitter " + to_text(emitter));
    for (const uint32_t road : closed) all.push_back(fmt::format("closed {}", road));
    std::ranges::sort(all);
    return all;
}

std::vector<std::string> scenery_of(const Report& report) {
    return scenery_of(report.frame.world, report.frame.emitters, report.frame.closed_roads);
}

std::vector<std::string> scenery_of(Simulation& simulation) {
    Line emitters;
    for (const Emitter& emitter : simulation.waves().emitters()) emitters.push_back(emitter.at);
    return scenery_of(simulation.world(), emitters, simulation.traffic().closed_roads());
}

void add_at_random(Editor& editor, Random& random) {
    constexpr std::array<std::pair<std::string_view, size_t>, 16> kKinds{{{"road", 2},
                                                                          {"road", 3},
                                                                          {"wall", 2},
                                                                          {"wall", 4},
                                                                          {"building", 2},
                                                                          {"building", 4},
                                                                          {"crowd", 2},
                                                                          {"source", 2},
                                                                          {"goal", 2},
                                                                          {"measuring_line", 2},
                                                                          {"detector", 1},
                                                                          {"emitter", 1},
                                                                          {"listener", 1},
                                                                          {"lizard", 1},
                                                                          {"stair", 2},
                                                                          {"rock", 1}}};
    const auto [table, count] = kKinds.at(static_cast<size_t>(random.uniform(0, kKinds.size())));
    const Box area = Box::around(random.inside({Point(20), Point(100)}), table == "road" ? 70 : 8);
    Line points(count);
    for (Point& point : points) point = random.inside(area);
    DocumentEntry entry = new_entry(table, points, 0, editor.entries());
    if (table == "rock") set_key(entry, "radius", 2.0);
    editor.add(entry);
}

void edit_at_random(Editing& editing, Random& random) {
    Editor& editor = editing.editor;
    const auto below = [&](size_t count) {
        return static_cast<size_t>(random.uniform(0, static_cast<double>(count)));
    };
    const RoadNetwork& network = editing.panel.network();
    const size_t kind = editor.entries().empty() ? 0 : below(18);
    if (kind < 6) {
        add_at_random(editor, random);
        return;
    }
    const size_t index = below(editor.entries().size());
    const DocumentEntry entry = editor.entries()[index];
    const Line points = points_of(entry);
    const Point near = points.at(below(points.size())) + random.inside(Box::around({}, 6));
    const std::vector<KeyInfo> keys = editor.keys_of(index);
    switch (kind) {
        case 6: editor.replace("Move", index, moved(entry, random.inside(Box::around({}, 30)))); return;
        case 7: editor.replace("Reshape", index, with_point_at(entry, below(points.size()), near)); return;
        case 8: editor.remove(index); return;
        case 9: editor.duplicate(index, Point(below(2) * 7.0)); return;
        case 10: editor.erase(0, near, 6); return;
        case 11:
            if (const auto doorway = doorway_near(editor.entries(), 0, near, 50, 1.2))
                editor.cut_door(*doorway);
            return;
        case 12: editor.set("Vehicles", {{{"traffic.vehicles", static_cast<double>(below(200))}}}); return;
        case 13:
            if (network.roads.empty()) return;
            editor.set_rule("Junction", SetJunction{static_cast<uint32_t>(below(network.junctions.size()))});
            editor.set_rule("Close", CloseRoad{static_cast<uint32_t>(below(network.roads.size()))});
            return;
        case 14: below(2) == 0 ? editor.undo() : editor.redo(); return;
        case 15: editing.ask(StepOn{}, 5); return;
        default:
            editor.type_key(index, keys.at(below(keys.size())),
                            std::array{"2", "", "a \"b\"", "0.5"}.at(below(4)));
            return;
    }
}

/// Walls that meet end to end are read as one.
ptrdiff_t count_all_but_walls(const Entries& entries) {
    return std::ssize(entries) - std::ranges::count(entries, "wall", &DocumentEntry::table);
}

void check_random_edits(uint64_t seed) {
    Random random(seed, "edits");
    Editing editing(
        "world.size = [120, 120]\nwalkers.field_cell = 1\n[[wall]]\npoints = [[30, 30], [50, 30], [50, "
        "50], [30, 50], "
        "[30, 30]]\n[[crowd]]\narea = [[32, 32], [38, 38]]\ncount = 5\n[[road]]\npoints = [[10, 70], [110, "
        "70]]");
    const std::string first = editing.saved();
    const std::vector<std::string> first_scenery = scenery_of(editing.report());
    for (int edit = 0; edit < 40; ++edit) {
        editing.panel.attempt([&] { edit_at_random(editing, random); });
        editing.settle();
        if (edit % 4 != 3) continue;
        const std::vector<std::string> shown = scenery_of(editing.report());
        const std::string text = editing.saved();
        CAPTURE(seed, edit, text, editing.panel.problem);
        REQUIRE_FALSE(editing.editor.unsaved());
        Simulation again(load_input(editing.path()), {.backend = WaveBackend::Cpu});
        REQUIRE(scenery_of(again) == shown);
        REQUIRE(count_all_but_walls(*level_of(again.origin()).level.entries) ==
                count_all_but_walls(editing.editor.entries()));
        REQUIRE(again.origin().walkers.goals.size() == editing.report().goals.size());
    }
    while (editing.editor.history().to_undo()) editing.undo();
    CHECK(scenery_of(editing.report()) == first_scenery);
    CHECK(editing.saved() == first);
}

TEST_CASE(
    "after random edits each saved file opens to what was shown, and undoing them all gives the first") {
    check_random_edits(GENERATE(0, 2, 3, 5));
}

TEST_CASE("many more random edits are saved and undone", "[.long]") {
    check_random_edits(GENERATE(range(0, 60)));
}

TEST_CASE("a snapshot and a recording open as the level that they hold") {
    Editing editing("[[road]]\npoints = [[50, 200], [350, 200]]");
    editing.ask(StepOn{}, 3);
    editing.draw("wall", {{10, 10}, {20, 10}});
    editing.set("waves.speed", 77);
    editing.ask(StepOn{}, 3);
    const std::string text = editing.saved();
    const SaveKind kind = GENERATE(SaveKind::Snapshot, SaveKind::Recording);
    editing.ask(SaveFile{kind, editing.path() + ".run"});
    editing.ask(OpenInput{editing.path() + ".run"});
    editing.ask(StepOn{}, 6);
    CHECK_FALSE(editing.editor.unsaved());
    CHECK(editing.saved() == text);
}

TEST_CASE("undo takes back the last thing placed, wherever it has gone") {
    Editing editing("format = 1");
    editing.draw("wall", {{10, 10}, {20, 10}});
    for (const double x : {100.0, 200.0, 300.0}) editing.draw("lizard", {{x, 100}});
    editing.ask(StepOn{}, 30);
    editing.editor.erase_agents(editing.report().frame.of(AgentKind::Lizard).at(0).body.centre, 0.1);
    editing.settle();
    CHECK(editing.reopened().lizards().homes() == Line{{200, 100}, {300, 100}});
    editing.undo();
    editing.undo();
    CHECK(editing.reopened().lizards().homes() == Line{{100, 100}, {200, 100}});
    CHECK(editing.report().count_of(AgentKind::Lizard) == 2);
    CHECK(editing.report().frame.world.obstacles.placed_walls().size() == 1);
    CHECK(editing.report().tick.step == 30);
}

TEST_CASE("a file is saved with no more vehicles than fit, and an edit to the roads keeps the tuning") {
    Editing editing("format = 1");
    editing.set("traffic.vehicles", 20);
    editing.set("traffic.brake_distance", 33);
    CHECK(editing.reopened().params().traffic.vehicles == 0);
    CHECK_THAT(editing.panel.notices.at(0).text, mentions("no road"));
    editing.ask(StepOn{}, 3);
    editing.panel.fit_wanted = false;
    editing.draw("road", {{-50, 200}, {350, 200}});
    CHECK(editing.report().tick.step == 0);
    CHECK(editing.report().count_of(AgentKind::Vehicle) == 20);
    CHECK(editing.report().params.traffic.brake_distance == 33);
    CHECK_FALSE(editing.panel.fit_wanted);
    editing.set("traffic.vehicles", 5000);
    CHECK(editing.reopened().params().traffic.vehicles > 50);
}

TEST_CASE("a rewind takes the history along, and offers the later edits") {
    Editing editing("format = 1");
    editing.ask(StepOn{}, 10);
    editing.set("waves.speed", 77);
    editing.draw("wall", {{10, 10}, {20, 10}});
    editing.ask(Seek{4});
    REQUIRE(editing.editor.has_later_edits());
    CHECK(editing.editor.entries().empty());
    CHECK(editing.editor.unsaved());

    SECTION("which a new course abandons") {
        editing.set("traffic.brake_distance", 33);
        editing.undo();
        CHECK_FALSE(editing.editor.history().to_undo());
        editing.editor.redo();
        editing.editor.redo();
        editing.settle();
        CHECK(editing.report().params.traffic.brake_distance == 33);
        CHECK(editing.report().params.waves.placed.speed == Params().waves.placed.speed);
    }
    SECTION("or which are made there") {
        editing.editor.keep_later_edits();
        editing.settle();
        CHECK(editing.report().last_step == 4);
        CHECK(editing.report().params.waves.placed.speed == 77);
        CHECK(editing.report().frame.world.obstacles.placed_walls().size() == 1);
    }
    SECTION("or which a replay comes to again") {
        editing.ask(StepOn{}, 6);
        CHECK(editing.editor.entries().size() == 1);
    }
    CHECK_FALSE(editing.editor.has_later_edits());
}

TEST_CASE("what cannot work yet is left out and kept, and comes back once it can") {
    Editing editing("world.size = [30, 20]");
    editing.draw("crowd", {{4, 4}, {8, 8}});
    editing.draw("goal", {{26, 4}, {28, 8}});
    editing.draw("wall", {{2, 2}, {12, 2}, {12, 12}, {2, 12}, {2, 2}});
    CHECK(editing.reopened().walkers().count() == 0);
    CHECK_THAT(editing.saved(), mentions("count = 8") && mentions("left_out = "));

    editing.ask(OpenInput{editing.path()});
    REQUIRE(editing.editor.faults().size() == 1);
    editing.editor.cut_door(doorway_near(editing.editor.entries(), 0, {2.1, 2}, 1, 1.2).value());
    editing.settle();
    CHECK(editing.report().count_of(AgentKind::Walker) == 8);
    CHECK_THAT(editing.saved(),
               mentions("[[2.7, 2], [12, 2], [12, 12], [2, 12], [2, 2.5]]") && !mentions("left_out"));
}

TEST_CASE("a signal stays with its junction, and waits if that is gone") {
    Editing editing(
        "[[road]]\npoints = [[50, 200], [350, 200]]\n[[road]]\npoints = [[200, 50], [200, 350]]\n"
        "[[junction]]\nat = [200, 200]\ncontrol = 'light'");
    editing.editor.replace("Move", 1, moved(editing.editor.entries()[1], {10, 0}));
    editing.settle();
    CHECK(editing.editor.faults().empty());
    editing.editor.remove(1);
    editing.settle();
    CHECK_THAT(editing.editor.faults().at(1), mentions("no junction"));
    CHECK(editing.reopened().origin().events.empty());
    editing.undo();
    CHECK(editing.reopened().origin().events.size() == 1);
}

TEST_CASE("keys are typed as in a file, and a refused edit changes nothing") {
    Editing editing(
        "[[road]]\npoints = [[50, 200], [350, 200]]\n[[crowd]]\narea = [[1, 1], [9, 9]]\ncount = 1");
    Editor& editor = editing.editor;
    const auto type = [&](size_t index, const std::string& key, const std::string& text) {
        const std::vector<KeyInfo> keys = editor.keys_of(index);
        editor.type_key(index, *std::ranges::find(keys, key, &KeyInfo::key), text);
    };
    editing.draw("goal", {{20, 1}, {22, 3}});
    editing.draw("goal", {{1, 20}, {3, 22}});
    type(0, "limit", "36 km/h");
    type(2, "name", "front, left");
    type(1, "delay", "0, 30");
    const Entries before = editor.entries();
    CHECK_THROWS_WITH(type(0, "lanes", "9"), mentions("out of range"));
    CHECK_THROWS_WITH(type(3, "name", "front, left"), mentions("already"));
    CHECK_THROWS_WITH(editing.draw("road", {{0, 0}, {2, 0}}), mentions("2.0 m long"));
    CHECK(std::ranges::equal(before, editor.entries(), {}, text_of, text_of));
    CHECK_THAT(editing.saved(), mentions("limit = 10\n") &&
                                    mentions("goal = [\"front, left\", \"exit 2\"]") &&
                                    mentions("delay = [0, 30]"));
}

TEST_CASE("a crowd upstairs waits for its stairs") {
    Editing editing("world.size = [20, 20]");
    editing.draw("goal", {{1, 1}, {3, 3}});
    editing.editor.add(new_entry("crowd", {{12, 12}, {16, 16}}, 1, editing.editor.entries()));
    editing.settle();
    CHECK(editing.editor.faults().size() == 1);
    editing.draw("stair", {{6, 5}, {6, 10}});
    CHECK(editing.report().count_of(AgentKind::Walker) == 8);
    CHECK(editing.reopened().origin().walkers.crowds.at(0).floor == 1);
}

TEST_CASE("one of a town's own rocks is erased, and stays so") {
    Editing editing("world.generate = 'town'");
    const size_t rocks = editing.panel.world().obstacles.rocks().size();
    REQUIRE(rocks > 0);
    editing.editor.erase(0, editing.panel.world().obstacles.rocks().front().at, 0.01);
    editing.settle();
    CHECK(editing.panel.world().obstacles.rocks().size() == rocks - 1);
    CHECK(editing.reopened().world().obstacles.rocks().size() == rocks - 1);
    editing.undo();
    CHECK(editing.panel.world().obstacles.rocks().size() == rocks);
}

}  // namespace
}  // namespace throng::ui
