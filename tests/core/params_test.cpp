#include "core/params.hpp"

#include "support/catch.hpp"

namespace throng {
namespace {

enum class Gait : uint8_t { Walk, Run };

struct ExampleParams {
    float speed = 0.1F;
    int count = 3;
    bool flying = false;
    Point size{4, 5};
    Gait gait = Gait::Walk;
    ParamTable table;

    ExampleParams() {
        table.add("herd.speed", speed, {.unit = "m/s", .min = 0.1, .max = 40});
        table.add("herd.count", count, {.min = 0, .max = 10});
        table.add("herd.flying", flying, {});
        table.add("world.size", size, {.unit = "m", .min = 1, .max = 2000});
        table.add_choice("herd.gait", gait, {"walk", "run"}, {});
    }
    void set(std::string_view key, const std::string& text) const { table.at(key).set(text); }
};

}  // namespace

TEST_CASE_METHOD(ExampleParams, "text is read as the parameter's kind") {
    set("Herd.Speed", "36 km/h");
    set("herd.count", "7");
    set("herd.flying", "TRUE");
    set("world.size", "[1.5 km, 20]");
    set("herd.gait", "Run");
    CHECK(speed == Approx(10));
    CHECK(count == 7);
    CHECK(flying);
    CHECK(size == Point(1500, 20));
    CHECK(gait == Gait::Run);
}

TEST_CASE_METHOD(ExampleParams, "a refused value names the cause and leaves the field alone") {
    CHECK_THROWS_WITH(set("herd.speed", "41"), mentions("0.1 to 40 m/s"));
    CHECK_THROWS_WITH(set("herd.speed", "1,5"), mentions("point for decimals"));
    CHECK_THROWS_WITH(table.at("herd.speed").set(std::nan("")), mentions("out of range"));
    CHECK_THROWS_WITH(set("herd.count", "2.5"), mentions("whole number"));
    CHECK_THROWS_WITH(set("herd.gait", "hop"), mentions("walk, run"));
    CHECK(speed == 0.1F);
    CHECK(count == 3);
}

TEST_CASE_METHOD(ExampleParams, "an unknown key suggests the nearest, if one is near") {
    CHECK_THROWS_WITH(table.at("herd.sped"), mentions("'herd.speed'"));
    CHECK_THROWS_WITH(table.at("flying"), mentions("'herd.flying'"));
    CHECK_THROWS_WITH(table.at("temperature"), !mentions("did you mean"));
}

TEST_CASE_METHOD(ExampleParams, "values are written with their shortest digits") {
    CHECK(to_text(table.at("herd.speed").get()) == "0.1");
    CHECK(to_text(table.at("world.size").get()) == "[4, 5]");
    CHECK(to_text(std::string("a\"b\n")) == R"("a\"b\u000a")");
}

}  // namespace throng
