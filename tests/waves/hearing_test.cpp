// Who hears what and when, and the exposure map, against closed forms.

#include <algorithm>

#include "core/random.hpp"
#include "support/catch.hpp"
#include "waves/field.hpp"

namespace throng::test {
namespace {

/// With the default constants.
double law_at(double distance) {
    const double front = std::max(distance, 1.0);
    return 1000 * std::exp(-front / 100) / (kTau * front);
}

/// The largest error over all cells, as a share of what `expected` gives for the cell's centre.
template <class Expected>
double worst_error(const ExposureMap& map, const Expected& expected) {
    double worst = 0;
    for (uint32_t cell = 0; cell < map.values.size(); ++cell) {
        const glm::uvec2 place(cell % map.columns, cell / map.columns);
        const double wanted = expected(map.corner + (Point(place) + 0.5) * map.cell);
        worst = std::max(worst, std::abs(map.values[cell] - wanted) / std::max(wanted, 1e-9));
    }
    return worst;
}

}  // namespace

TEST_CASE("a listener hears a wave once, when and as loud as the law says") {
    const WaveSetup setup{.waves = {{{200, 200}, 0.25}},
                          .listeners = {{"far", {200, -180}}, {"gate", {120, 200}}, {"near", {200.5, 200}}}};
    Field field(each_backend(), open_world(), setup);
    field.run(9, GENERATE(0.1, 9.0));
    REQUIRE(field.heard.size() == 2);
    std::ranges::sort(field.heard, {}, &Hearing::time);
    CHECK(field.heard[0].listener == 2);
    CHECK(field.heard[0].time == Approx(0.25));
    CHECK(field.heard[0].intensity == Approx(157.5713));
    CHECK(field.heard[1].listener == 1);
    CHECK(field.heard[1].time == Approx(0.25 + 79.0 / 50));
    CHECK(field.heard[1].intensity == Approx(law_at(80)));
}

TEST_CASE("a listener at the very end of a step hears once, too") {
    WaveSetup setup{.waves = {{{0, 0}}}};
    for (int step = 0; step < 60; ++step)
        setup.listeners.push_back({"", direction(1.0 * step) * (1 + step * 50.0 / 60)});
    Field field(each_backend(), open_world(), setup);
    field.run(1.1, 1.0 / 60);
    REQUIRE(field.heard.size() == 60);
    for (uint32_t i = 0; i < 60; ++i) CHECK(field.heard[i].listener == i);
}

TEST_CASE("a wall met later in the same step does not shadow a listener met earlier") {
    Field field(each_backend(), open_world(), {.listeners = {{"before", {49.9, 0}}, {"behind", {50.1, 0}}}});
    field.add(Wall{{50, -20}, {50, 20}});
    field.emit({0, 0});
    field.step(3);
    REQUIRE(field.heard.size() == 1);
    CHECK(field.heard[0].listener == 0);
}

TEST_CASE("in a world that wraps each lap is heard anew") {
    World world = open_world(100);
    world.wrap = true;
    Field field(each_backend(), world, {.listeners = {{"", {80, 50}}}});
    field.emit({50, 50});
    field.run(2.6, 0.2);
    const std::vector<double> distances{
        30, 70, std::hypot(30, 100), std::hypot(30, 100), std::hypot(70, 100), std::hypot(70, 100), 130};
    REQUIRE(field.heard.size() == distances.size());
    for (size_t i = 0; i < distances.size(); ++i) {
        CHECK(field.heard[i].time == Approx((distances[i] - 1) / 50));
        CHECK(glm::distance(field.heard[i].origin, Point(80, 50)) == Approx(distances[i]));
    }
}

TEST_CASE("an ear that moves neither skips a front nor meets it twice") {
    Field field(each_backend(), open_world());
    constexpr double kDt = 0.125;
    Random random(1, "moving ears");
    std::vector<Ear> ears(500);
    for (uint32_t id = 0; id < ears.size(); ++id) {
        ears[id] = {Point(200) + direction(random.uniform(0, kTau)) * random.uniform(20, 50), id,
                    Vec2(direction(random.uniform(0, kTau)) * random.uniform(0, 30))};
    }
    const std::vector<Ear> start = ears;
    const std::vector<EarGroup> groups{{ears}};
    std::vector<int> times_heard(ears.size());
    field.emit({200, 200});
    for (int step = 0; step < 24; ++step) {
        for (Ear& ear : ears) ear.at += Point(ear.velocity) * kDt;
        field.step(kDt, {.groups = groups});
        for (const Hearing& hearing : field.waves.hearings(0)) {
            ++times_heard[hearing.listener];
            const Point at =
                start[hearing.listener].at + Point(start[hearing.listener].velocity) * hearing.time;
            REQUIRE(glm::distance(at, Point(200)) == Approx(1 + 50 * hearing.time).margin(0.15));
        }
    }
    CHECK(std::ranges::count(times_heard, 1) == 500);
}

TEST_CASE("300,000 agents hear just what their group listens for, in a fixed order") {
    Field field(each_backend(), open_world(1000));
    field.params.siren = field.params.placed;
    Random random(1, "audience");
    std::vector<Ear> ears(150'000);
    for (uint32_t i = 0; i < ears.size(); ++i) ears[i] = {random.inside(field.world.bounds), 2 * i + 1};
    const std::vector<EarGroup> groups{{ears, bit_of(Source::Siren), 0},
                                       {ears, kAllSources, static_cast<float>(law_at(60))}};
    std::vector<Emission> emissions(12);
    for (size_t i = 0; i < emissions.size(); ++i) {
        emissions[i] = {random.inside(field.world.bounds), 0, i % 3 == 0 ? Source::Siren : Source::Placed};
    }
    field.step(2, {emissions, groups});

    for (size_t group = 0; group < 2; ++group) {
        const std::span<const Hearing> heard = field.waves.hearings(group);
        const auto count_within = [&](double reach) {
            size_t count = 0;
            for (const Emission& wave : emissions) {
                if (group == 0 && wave.source != Source::Siren) continue;
                count += std::ranges::count_if(
                    ears, [&](const Ear& ear) { return glm::distance(ear.at, wave.at) < reach; });
            }
            return count;
        };
        const double reach = group == 0 ? 101 : 60;
        CHECK(heard.size() > 10'000);
        CHECK(heard.size() >= count_within(reach - 1e-4));
        CHECK(heard.size() <= count_within(reach + 1e-4));
        CHECK(std::ranges::is_sorted(heard, {},
                                     [](const Hearing& one) { return std::pair(one.listener, one.time); }));
        CHECK(std::ranges::all_of(heard, [&](const Hearing& one) {
            const double distance = glm::distance(ears[one.listener / 2].at, emissions[one.wave].at);
            return std::abs(one.intensity / law_at(distance) - 1) < 1e-4;
        }));
    }
}

TEST_CASE("leaving out the ears beyond earshot loses no hearing, at any step") {
    Field field(WaveBackend::Cpu, open_world(3000));
    Random random(1, "earshot");
    std::vector<Ear> ears(20'000);
    for (Ear& ear : ears) ear.at = random.inside(field.world.bounds.grown(100));
    const std::vector<EarGroup> groups{{ears, kAllSources, static_cast<float>(law_at(60))}};
    const double dt = GENERATE(0.05, 0.7);
    size_t expected = 0;
    while (field.tick.time < 6) {
        // Emitted so long ago that it is born beyond earshot, or just now.
        const Emission wave{random.inside(field.world.bounds), field.tick.time - 2.0 * random.below(2)};
        const size_t waves = field.tick.time < 4 ? 1 : 0;
        expected += waves * std::ranges::count_if(
                                ears, [&](const Ear& ear) { return glm::distance(ear.at, wave.at) < 60; });
        field.step(dt, {{&wave, waves}, groups});
    }
    CHECK(expected > 100);
    CHECK(field.figure("heard") == expected);
}

TEST_CASE("in an open field the exposure map is the sum of the intensities") {
    Field field(each_backend(), open_world(200));
    field.params.exposure = true;
    field.params.exposure_cell = 1.5;
    const std::array origins{Point(100, 100), Point(20.3, 31.7), Point(-40, 90)};
    for (const Point origin : origins) field.emit(origin);
    field.run(8, GENERATE(0.11, 8.0));
    const ExposureMap map = field.waves.exposure();
    REQUIRE(map.columns == 134);
    CHECK(worst_error(map, [&](Point centre) {
              double sum = 0;
              for (const Point origin : origins) sum += law_at(glm::distance(centre, origin));
              return sum;
          }) < 1e-4);
}

TEST_CASE("the exposure map is dark behind a wall, and a new cell clears it") {
    Field field(each_backend(), open_world(100));
    field.params.exposure = true;
    field.params.exposure_cell = 1;
    const Wall wall{{60.2, 30.1}, {71.3, 65.4}};
    const Point origin(30.4, 50.3);
    field.add(wall);
    field.emit(origin);
    field.run(2, GENERATE(0.1, 2.0));
    CHECK(worst_error(field.waves.exposure(), [&](Point centre) {
              return segment_crossing(origin, centre, wall.a, wall.b) ? 0
                                                                      : law_at(glm::distance(centre, origin));
          }) < 1e-4);
    field.params.exposure_cell = 2;
    field.step(0.1);
    CHECK(field.waves.exposure().values == std::vector<float>(2500));
}

}  // namespace throng::test
