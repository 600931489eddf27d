#include "cli/program.hpp"

namespace throng::test {
namespace {

/// The width and the height in a PNG file's header.
std::pair<int, int> png_size(const std::string& bytes) {
    REQUIRE(bytes.substr(1, 3) == "PNG");
    const auto number_at = [&](size_t i) {
        return static_cast<uint8_t>(bytes[i]) * 256 + static_cast<uint8_t>(bytes[i + 1]);
    };
    return {number_at(18), number_at(22)};
}

TEST_CASE_METHOD(Program, "the town is pictured from above and from the street, with no validation message") {
    const std::string view = GENERATE("--heat-map exposure", "--view chase --colour speed");
    const Outcome outcome =
        run("run town --seconds 3 --dt 0.2 --png a.png " + view, "THRONG_VALIDATE=1 exec");
    INFO(outcome.errors);
    REQUIRE(outcome.status == 0);
    CHECK(outcome.errors.find("validation") == std::string::npos);
    CHECK(png_size(file("a.png")) == std::pair(1280, 720));
}

TEST_CASE_METHOD(Program, "frames fill a long step, and leave the run as it is") {
    const std::string ring = "run ring --dt 1 --seconds 2";
    const std::string frames = " --frames film --size 200,100 --frame-every ";
    CHECK(json_of(ring + frames + "0.25 --png last.png")["hash"] == json_of(ring)["hash"]);
    CHECK(png_size(file("film/000000.png")) == std::pair(200, 100));
    CHECK(file("film/000006.png") != file("film/000007.png"));
    CHECK(file("film/000008.png") == file("last.png"));
    CHECK_FALSE(has("film/000009.png"));
    CHECK(run(ring + frames + "1").errors.find("film/000003.png") != std::string::npos);
}

TEST_CASE_METHOD(Program, "a frame does not replace the input") {
    write("000000.png", "seed = 3");
    CHECK_THAT(run("run 000000.png --steps 1 --frames . --size 64,64").errors, mentions("is an input"));
    CHECK(file("000000.png") == "seed = 3");
}

TEST_CASE_METHOD(Program, "options of pictures that cannot be met are refused by name") {
    for (const auto& [options, named] : {std::pair{"--width 100", "--png"},
                                         {"--png a.png --heading 10", "--heading"},
                                         {"--png a.png --view street --heat-map density", "--heat-map"},
                                         {"--png a.png --size 0,0", "--size"},
                                         {"--png a.png --colour sped", "speed"},
                                         {"--png nowhere/a.png", "nowhere"}}) {
        const Outcome outcome = run(std::string("run field ") + options);
        INFO(outcome.errors);
        CHECK(outcome.status == 2);
        CHECK(outcome.errors.find(named) != std::string::npos);
    }
}

}  // namespace
}  // namespace throng::test
