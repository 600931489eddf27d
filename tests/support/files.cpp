#include "support/files.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace throng::test {
namespace {

bool an_input_was_missing = false;

}  // namespace

ScratchFolder::ScratchFolder() {
    std::string pattern = (std::filesystem::temp_directory_path() / "throng-test-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
    path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(std::string_view name, std::string_view content) const {
    std::filesystem::path file = path_ / name;
    std::ofstream(file, std::ios::binary) << content;
    return file;
}

std::string contents_of(const std::filesystem::path& file) {
    std::ostringstream text;
    text << std::ifstream(file, std::ios::binary).rdbuf();
    return text.str();
}

std::optional<std::filesystem::path> real_input(std::string_view name) {
    if (const char* folder = std::getenv("THRONG_DATA")) {
        std::filesystem::path file = std::filesystem::path(folder) / name;
        if (std::filesystem::exists(file)) return file;
    }
    fmt::print("skipped: THRONG_DATA does not name a folder that holds {}\n", name);
    an_input_was_missing = true;
    return std::nullopt;
}

bool lacked_real_input() {
    return an_input_was_missing;
}

}  // namespace throng::test
