// SUMO on a signalled grid, and Throng on the very same files.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "core/random.hpp"
#include "io/files.hpp"
#include "peers.hpp"

namespace throng::bench {
namespace {

constexpr int kGridSide = 30;
constexpr int kGridSeconds = 100;
constexpr int kLeastBlocks = 5;

std::string shell_word(std::string_view text) {
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return word + "'";
}

std::string output_of(const std::string& command) {
    std::FILE* pipe = popen((command + " 2>&1").c_str(), "r");
    std::string output;
    for (std::array<char, 4096> line{}; pipe && std::fgets(line.data(), line.size(), pipe);)
        output += line.data();
    if (!pipe || pclose(pipe) != 0)
        throw std::runtime_error(fmt::format("'{}' failed:\n{}", command, output));
    return output;
}

/// Along one axis and then along the other, between two junctions some blocks apart.
std::string corner_route(Random random) {
    glm::ivec2 at{};
    glm::ivec2 goal{};
    while (std::abs(goal.x - at.x) + std::abs(goal.y - at.y) < kLeastBlocks) {
        at = glm::ivec2{random.below(kGridSide), random.below(kGridSide)};
        goal = glm::ivec2{random.below(kGridSide), random.below(kGridSide)};
    }
    std::string edges;
    for (int axis = static_cast<int>(random.below(2)); at != goal;) {
        if (at[axis] == goal[axis]) axis = 1 - axis;
        const glm::ivec2 from = at;
        at[axis] += goal[axis] > at[axis] ? 1 : -1;
        edges += fmt::format("{}{}/{}to{}/{}", edges.empty() ? "" : " ", from.x, from.y, at.x, at.y);
    }
    return edges;
}

/// Nearly all of 20,000 vehicles set off in the first 19 seconds, and the rest make up for those that arrive.
std::string write_sumo_grid(const std::filesystem::path& folder) {
    output_of(
        fmt::format("netgenerate --grid --grid.number {} --grid.length 300 --grid.attach-length 300 "
                    "--default.lanenumber 2 "
                    "--default.speed 13.89 --tls.guess --no-turnarounds --alphanumerical-ids false "
                    "--xml-validation never -o {}",
                    kGridSide, shell_word((folder / "grid.net.xml").string())));
    std::string routes = "<routes>\n";
    uint64_t vehicle = 0;
    for (int second = 0; second < kGridSeconds; ++second) {
        for (int left = second < 19 ? 1000 : 12; left > 0; --left, ++vehicle) {
            routes +=
                fmt::format(R"(<vehicle id="{}" depart="{}" departLane="best"><route edges="{}"/></vehicle>)"
                            "\n",
                            vehicle, second, corner_route(Random(1, "grid trip", vehicle)));
        }
    }
    replace_file(folder / "grid.rou.xml", routes + "</routes>\n");
    replace_file(
        folder / "grid.sumocfg",
        fmt::format(
            R"(<configuration><input><net-file value="grid.net.xml"/><route-files value="grid.rou.xml"/></input>)"
            R"(<time><end value="{}"/></time></configuration>)",
            kGridSeconds));
    return folder / "grid.sumocfg";
}

/// By SUMO's own count of updates a second, which leaves loading out.
double sumo_rate(const std::string& scenario, int threads) {
    const std::string log = output_of(
        fmt::format("sumo -c {} --threads {} --verbose --no-step-log --no-warnings --xml-validation never "
                    "--xml-validation.net never --xml-validation.routes never",
                    shell_word(scenario), threads));
    const size_t label = log.find("UPS: ");
    if (label == std::string::npos) throw std::runtime_error("SUMO reported no rate:\n" + log);
    return std::strtod(log.c_str() + label + 5, nullptr);
}

}  // namespace

void compare_with_sumo(const Settings& settings) {
    std::string folder = std::filesystem::temp_directory_path() / "throng-bench-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
    const std::string scenario =
        settings.sumo_scenario.empty() ? write_sumo_grid(folder) : settings.sumo_scenario;
    const double rate = sumo_rate(scenario, settings.threads);  // once: it takes half a minute

    report_beside(settings, suite_named("headline").front(), "SUMO, on its grid", rate);
    report_beside(settings, {"SUMO's own files", scenario, {}, 0, kGridSeconds}, "SUMO, on its grid", rate);
    std::filesystem::remove_all(folder);
    report_beside(settings, vehicle_workload(1'000'000), "SUMO, on its grid", rate);
    if (settings.map.empty()) return;
    report_beside(settings,
                  Workload{"map, 5k routed", settings.map, {}, 0, 3000}
                      .with("dt", 0.1)
                      .with("traffic.vehicles", 5000.0)
                      .with("boids.count", 0.0)
                      .with("walkers.count", 0.0)
                      .with("lizards.count", 0.0)
                      .with("traffic.horns", false),
                  "SUMO, on its grid", rate);
}

}  // namespace throng::bench
