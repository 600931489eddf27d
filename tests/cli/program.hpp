// Runs the real program in a scratch folder.
#pragma once

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "support/catch.hpp"
#include "support/child.hpp"
#include "support/files.hpp"

namespace throng::test {

struct Outcome {
    int status = 0;
    std::string output;
    std::string errors;
};

class Program {
protected:
    /// `arguments` are as a shell takes them, and `before` stands in front of the program's name.
    Child start(const std::string& arguments, const std::string& before = "exec") const {
        return {{"sh", "-c", before + " '" THRONG_PROGRAM "' " + arguments + " > output.txt"},
                {},
                folder_.path(),
                "errors.txt"};
    }

    Outcome run(const std::string& arguments, const std::string& before = "exec") const {
        Child child = start(arguments, before);
        const int status = child.wait();
        return {status, file("output.txt"), child.output()};
    }

    /// What a command that must succeed prints with --json.
    nlohmann::json json_of(const std::string& arguments, const std::string& before = "exec") const {
        const Outcome outcome = run(arguments + " --json", before);
        INFO(arguments << "\n" << outcome.errors);
        REQUIRE(outcome.status == 0);
        return nlohmann::json::parse(outcome.output);
    }

    std::string file(const std::string& name) const { return contents_of(folder_.path() / name); }
    bool has(const std::string& name) const { return std::filesystem::exists(folder_.path() / name); }
    void write(const std::string& name, std::string_view content) const { folder_.write(name, content); }
    std::vector<std::string> lines_of(const std::string& name) const {
        const std::string text = has(name) ? file(name) : "";
        const std::vector<std::string_view> lines = split_at(text, '\n');
        return {lines.begin(), lines.end() - 1};
    }
    /// The lines of standard error, less the progress bar that a slow machine brings out.
    std::vector<std::string> messages() const {
        std::vector<std::string> lines = lines_of("errors.txt");
        std::erase_if(lines, [](const std::string& line) {
            return line.find(" [") != std::string::npos && line.find('%') != std::string::npos;
        });
        return lines;
    }
    std::string path_of(const std::string& name) const { return folder_.path() / name; }

private:
    ScratchFolder folder_;
};

/// Gives up after a minute.
template <class Condition>
bool eventually(const Condition& condition) {
    for (int tries = 0; tries < 6000 && !condition(); ++tries) usleep(10'000);
    return condition();
}

}  // namespace throng::test
