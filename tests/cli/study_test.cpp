// Works through docs/study.md as it is written.
#include <map>

#include "cli/program.hpp"
#include "io/csv.hpp"

namespace throng::test {
namespace {

struct CodeBlock {
    std::string language;
    std::string text;
};

std::vector<CodeBlock> code_blocks_in(const std::string& page) {
    std::vector<CodeBlock> blocks;
    bool is_inside = false;
    for (const std::string_view line : split_at(page, '\n')) {
        if (line.starts_with("```")) {
            is_inside = !is_inside;
            if (is_inside) blocks.push_back({std::string(line.substr(3))});
        } else if (is_inside) {
            blocks.back().text += std::string(line) + "\n";
        }
    }
    return blocks;
}

/// The sums of one column of a CSV table, by what the rows have under `key`.
std::map<std::string, double> column_by(const std::vector<std::string>& lines, std::string_view key,
                                        std::string_view name) {
    const std::vector<std::string> header = csv_cells(lines.at(0));
    std::map<std::string, double> sums;
    for (const std::string& line : std::span(lines).subspan(1)) {
        const std::vector<std::string> cells = csv_cells(line);
        const auto cell = [&](std::string_view column) {
            return cells.at(std::ranges::find(header, column) - header.begin());
        };
        sums[cell(key)] += std::stod(cell(name));
    }
    return sums;
}

class Study : public Program {
protected:
    void follow_the_page() const {
        const std::string folder = std::filesystem::path(THRONG_PROGRAM).parent_path();
        for (const CodeBlock& block : code_blocks_in(contents_of(THRONG_SOURCE "/docs/study.md"))) {
            if (block.language == "csv") write("morning.csv", block.text);
            if (block.language == "toml") write(block.text.substr(2, block.text.find('\n') - 2), block.text);
            if (block.language != "sh") continue;
            Child shell({"sh", "-ec", "PATH='" + folder + "':$PATH\n" + block.text}, {}, path_of(""),
                        "shell.txt");
            const int status = shell.wait();
            INFO(block.text << shell.output());
            REQUIRE(status == 0);
            CHECK_THAT(shell.output(), !mentions("warning"));
        }
    }

    /// By seed: after over before.
    std::vector<double> ratios_of(std::string_view column) const {
        const auto before = column_by(lines_of("before-seeds/sweep.csv"), "seed", column);
        std::vector<double> ratios;
        for (const auto& [seed, after] : column_by(lines_of("after-seeds/sweep.csv"), "seed", column))
            ratios.push_back(after / before.at(seed));
        REQUIRE(ratios.size() == 5);
        return ratios;
    }
};

TEST_CASE_METHOD(Study, "the manual's study runs as it is written, and finds what it says") {
    follow_the_page();
    for (const double ratio : ratios_of("traffic.detectors.meadow.count")) CHECK(ratio > 1.1);
    for (const double ratio : ratios_of("traffic.detectors.avenue.count"))
        CHECK(ratio == Approx(1).margin(0.1));
    for (const double ratio : ratios_of("traffic.mean_journey_seconds")) CHECK(ratio < 0.8);
    CHECK(column_by(lines_of("after/detectors.csv"), "detector", "count").at("meadow") ==
          Approx(350).epsilon(0.2));

    const nlohmann::json roads = nlohmann::json::parse(file("before/roads.geojson")).at("features");
    const nlohmann::json& worst = *std::ranges::max_element(roads, {}, [](const nlohmann::json& road) {
        return road.at("properties").at("delay").get<double>();
    });
    CHECK(worst.at("properties").at("name") == "Meadow Lane");
    const auto delays = column_by(lines_of("before/roads.csv"), "road", "delay");
    CHECK(delays.at(worst.at("properties").at("road")) ==
          Approx(worst.at("properties").at("delay").get<double>()).epsilon(0.01));
}

}  // namespace
}  // namespace throng::test
