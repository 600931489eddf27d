// How SUMO's vehicles set off, and how their types drive.
#include <numeric>

#include "maps/sumo_scene.hpp"

namespace throng::test {
namespace {

constexpr std::string_view kShortSteps = "<step-length value='0.1'/>";

/// Where its front was when it set off, under kShortSteps, on the edge "in".
double start_of(const Body& body) {
    return body.centre.x + body.length / 2 - body.speed * 0.1;
}

std::string trip_with(std::string_view id, double depart, std::string_view attributes,
                      std::string_view stop = "") {
    return fmt::format("<trip id='{}' depart='{}' from='in' to='out' {}>{}</trip>", id, depart, attributes,
                       stop);
}

}  // namespace

TEST_CASE("A full lane holds up no other lane's departures, however long its queue is") {
    const int queued = GENERATE(1, 200);
    const std::string other = GENERATE("1", "free", "best", "allowed");
    CAPTURE(queued, other);
    const SumoOutcome outcome =
        SumoScene{
            .routes = trip_with("stander", 0, "", "<stop lane='in_0' endPos='8' duration='999'/>") +
                      fmt::format(
                          "<flow id='queue' from='in' to='out' begin='1' end='2' number='{}'/>"
                          "<flow id='f' from='in' to='out' begin='5' period='5' number='4' departLane='{}'/>",
                          queued, other),
            .lanes = 2}
            .run(130);
    REQUIRE(outcome.journeys.size() == 4);
    for (const auto& [name, journey] : outcome.journeys) CHECK(journey.detail.depart_delay == 0);
    CHECK(outcome.first_seen.size() == 5);
}

TEST_CASE("Each departPos puts a vehicle where SUMO defines it") {
    // Another stands with its front at 200 m. The safe gap behind it at 10 m/s is 2.5 + 10 + 10² / 9 m.
    const auto [attributes, place] = GENERATE(
        table<std::string, double>({{"", 5.1},
                                    {"departPos='base'", 5.1},
                                    {"departPos='120'", 120},
                                    {"departPos='-100'", 300},
                                    {"departPos='free'", 5.1},
                                    {"departPos='stop'", 90},
                                    {"departPos='last'", 195 - 2.5},
                                    {"departPos='last' departSpeed='10'", 195 - 2.5 - 10 - 100.0 / 9}}));
    CAPTURE(attributes);
    const std::string stop = place == 90 ? "<stop lane='in_0' endPos='90' duration='5'/>" : "";
    const SumoOutcome outcome =
        SumoScene{.routes = trip_with("stander", 0, "departPos='200'",
                                      "<stop lane='in_0' endPos='200' duration='99'/>") +
                            trip_with("v", 1, attributes, stop),
                  .options = std::string(kShortSteps)}
            .run(2);
    CHECK(start_of(outcome.first_seen.at("v")) == Approx(place).margin(0.2));
}

TEST_CASE("Open places are spread over the lane, and free ones fill it at once") {
    const auto starts_of = [](std::string_view attributes, double seconds) {
        const SumoScene scene{
            .routes = fmt::format("<flow id='f' from='in' to='out' number='40' {}/>", attributes),
            .options = std::string(kShortSteps)};
        std::vector<double> starts;
        for (const auto& [name, body] : scene.run(seconds).first_seen) starts.push_back(start_of(body));
        return starts;
    };
    CHECK(starts_of("period='0.001' departPos='free'", 0.15).size() == 40);
    CHECK(starts_of("period='0.001' departPos='random_free'", 0.15).size() >= 36);
    CHECK(starts_of("period='0.001' departPos='base'", 0.15).size() == 1);
    const std::vector<double> random = starts_of("period='4' departPos='random'", 170);
    REQUIRE(random.size() == 40);
    // Three standard errors of the mean of 40 uniform draws.
    CHECK(std::reduce(random.begin(), random.end()) / 40 == Approx(SumoScene::kEdge / 2).margin(55));
}

TEST_CASE("Each departSpeed gives the speed that SUMO defines") {
    // Two others drive far ahead, at 4 and 8 m/s. The driver wants 1.2 times the limit of 15 m/s.
    const auto [word, speed] = GENERATE(table<std::string, double>(
        {{"0", 0}, {"7", 7}, {"max", 18}, {"desired", 18}, {"speedLimit", 15}, {"last", 4}, {"avg", 6}}));
    CAPTURE(word);
    const SumoOutcome outcome =
        SumoScene{.routes = "<vType id='4' maxSpeed='4' sigma='0'/><vType id='8' maxSpeed='8' sigma='0'/>" +
                            trip_with("a", 0, "type='8' departPos='300' departSpeed='8'") +
                            trip_with("b", 0, "type='4' departPos='200' departSpeed='4'") +
                            trip_with("v", 1, "speedFactor='1.2' departSpeed='" + word + "'"),
                  .options = std::string(kShortSteps)}
            .run(2);
    CHECK(outcome.first_seen.at("v").speed == Approx(std::min(speed + 0.26, 18.0)).margin(0.01));
}

TEST_CASE("A given speed waits for its gap, while the highest safe one does not") {
    const auto outcome_of = [](const std::string& speed) {
        return SumoScene{.routes = trip_with("stander", 0, "departPos='25'",
                                             "<stop lane='in_0' endPos='25' duration='20'/>") +
                                   trip_with("v", 1, "departSpeed='" + speed + "'"),
                         .options = std::string(kShortSteps)}
            .run(130);
    };
    const SumoOutcome given = outcome_of("15");
    CHECK(given["v"].detail.depart_delay > 19);
    CHECK(given["v"].detail.depart_speed == 15);
    CHECK(given["v"].detail.depart_position == Approx(5.1));
    CHECK(outcome_of("max")["v"].detail.depart_delay == Approx(0).margin(0.11));
}

TEST_CASE("One who is put close behind a faster vehicle keeps its speed") {
    const std::string step = GENERATE("0.5", "1");
    const SumoOutcome outcome =
        SumoScene{.routes = trip_with("fast", 0, "speedFactor='1.5' departPos='200' departSpeed='max'") +
                            trip_with("slow", 0, "speedFactor='0.6' departPos='last' departSpeed='max'"),
                  .options = "<step-length value='" + step + "'/>"}
            .run(1);
    CHECK(outcome.first_seen.at("slow").speed == Approx(9));
}

TEST_CASE("Departures fill every lane up to the capacity of Krauss's model, also with long steps") {
    const int lanes = GENERATE(1, 3);
    const double limit = GENERATE(15.0, 30.0);
    const std::string step = GENERATE("0.1", "1");
    CAPTURE(lanes, limit, step);
    const SumoOutcome outcome = SumoScene{.routes =
                                              "<flow id='f' from='in' to='in' period='0.3' departLane='free' "
                                              "departSpeed='desired' departPos='last'/>",
                                          .options = "<step-length value='" + step + "'/>",
                                          .lanes = lanes,
                                          .limit = limit}
                                    .run(100);
    const double most = 100.0 * lanes / (1 + 7.5 / limit);
    CHECK(static_cast<double>(outcome.first_seen.size()) >= 0.95 * most);
}

TEST_CASE("Speed factors keep within their bounds, and do not pile up on them") {
    const SumoOutcome outcome =
        SumoScene{
            "<vType id='t' sigma='0' speedFactor='normc(1,0.5,0.8,1.2)'/>"
            "<flow id='f' type='t' from='out' to='out' period='40' number='60' departSpeed='desired'/>"}
            .run(2400);
    REQUIRE(outcome.first_seen.size() == 60);
    int in_middle = 0;
    for (const auto& [name, body] : outcome.first_seen) {
        CHECK(std::abs(body.speed / 15 - 1) < 0.2);
        in_middle += std::abs(body.speed / 15 - 1) < 0.1 ? 1 : 0;
    }
    CHECK(in_middle == Approx(30.6).margin(12));  // cut off instead, 9.5 would be
}

TEST_CASE("A cyclist rides at its desired speed times its factor, and no faster than it can") {
    const auto [attributes, speed] =
        GENERATE(table<std::string, double>({{"", 1.1 * 20 / 3.6},
                                             {"desiredMaxSpeed='8'", 8.8},
                                             {"maxSpeed='7'", 7},
                                             {"desiredMaxSpeed='8' maxSpeed='6'", 6}}));
    CAPTURE(attributes);
    const SumoOutcome outcome =
        SumoScene{"<vType id='t' vClass='bicycle' sigma='0' speedFactor='1.1' speedDev='0' " + attributes +
                  "/>" + trip_with("v", 0, "type='t' departSpeed='max'")}
            .run(1);
    CHECK(outcome.first_seen.at("v").speed == Approx(speed));
    CHECK(outcome.first_seen.at("v").type == static_cast<uint8_t>(VehicleKind::Bicycle));
}

TEST_CASE("Each vehicle follows the model of its own type") {
    // Behind a leader at 10 m/s, Krauss keeps minGap + v tau. IDM keeps that over the root of 1 - (v / v0)^4.
    const SumoOutcome outcome =
        SumoScene{.routes =
                      "<vType id='slow' maxSpeed='10' sigma='0' speedDev='0'/>"
                      "<vType id='idm' carFollowModel='IDM' maxSpeed='12' speedDev='0'/>"
                      "<vType id='krauss' carFollowModel='Krauss' maxSpeed='12' sigma='0' speedDev='0'/>" +
                      trip_with("a", 0, "type='slow'") + trip_with("b", 0, "type='idm'") +
                      trip_with("c", 0, "type='krauss'"),
                  .options = std::string(kShortSteps)}
            .run(150);
    const auto gap = [&](const std::string& leader, const std::string& follower) {
        return 10 * (outcome[follower].trip.arrive - outcome[leader].trip.arrive) - 5;
    };
    // The last seconds, with the leader gone, shorten each gap a little.
    CHECK(gap("a", "b") == Approx(12.5 / std::sqrt(1 - std::pow(10.0 / 12, 4))).margin(2.5));
    CHECK(gap("a", "b") > gap("b", "c") + 2.5);
}

TEST_CASE("A vehicle of the class ignoring drives where a car may not") {
    const SumoOutcome outcome =
        SumoScene{.routes = "<vType id='i' vClass='ignoring'/>" + trip_with("free", 0, "type='i'") +
                            trip_with("car", 0, ""),
                  .short_attributes = "allow='bus'"}
            .run(200);
    CHECK(outcome["free"].trip.distance == Approx(1255).margin(1));
    CHECK(outcome["car"].trip.distance > 1400);
}

}  // namespace throng::test
