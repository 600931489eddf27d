#include "io/sumo/paths.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>

#include "io/sumo/attributes.hpp"

namespace throng::sumo {
namespace {

/// SUMO saves a blank in a path as %20.
std::string unescaped(std::string_view name) {
    constexpr int kHexadecimal = 16;
    std::string plain;
    for (size_t i = 0; i < name.size(); ++i) {
        unsigned char byte = 0;
        const std::string digits(name.substr(i + 1, 2));
        const char* const end = digits.c_str() + digits.size();
        const bool is_escape = name[i] == '%' && digits.size() == 2 &&
                               std::from_chars(digits.c_str(), end, byte, kHexadecimal).ptr == end &&
                               byte >= ' ';
        plain += is_escape ? static_cast<char>(byte) : name[i];
        i += is_escape ? 2 : 0;
    }
    return plain;
}

std::filesystem::path path_beside(const XmlElement& element, std::string name) {
    std::ranges::replace(name, '\\', '/');  // as written on Windows
    return std::filesystem::path(element.file).parent_path() / name;
}

std::optional<std::string> existing(const XmlElement& element, std::string_view name) {
    std::error_code error;
    for (const std::string& spelling : {std::string(name), unescaped(name)}) {
        const std::filesystem::path path = path_beside(element, spelling);
        if (std::filesystem::exists(path, error)) return path.string();
    }
    return std::nullopt;
}

}  // namespace

std::string with_variables(std::string_view text) {
    std::string expanded;
    for (size_t open = text.find("${"); open != std::string_view::npos; open = text.find("${")) {
        const size_t close = text.find('}', open);
        if (close == std::string_view::npos) break;
        const char* value = std::getenv(std::string(text.substr(open + 2, close - open - 2)).c_str());
        expanded += text.substr(0, value != nullptr ? open : close + 1);
        if (value != nullptr) expanded += value;
        text.remove_prefix(close + 1);
    }
    return expanded += text;
}

std::vector<std::string> files_named(const XmlElement& element, std::string_view attribute) {
    std::vector<std::string> files;
    for (const std::string_view word : words(element[attribute], ",")) {
        const std::string_view name = trimmed(word);
        // Older versions part the names by spaces.
        const bool is_whole = !name.empty() && existing(element, name);
        for (const std::string_view part : is_whole ? std::vector{name} : words(name)) {
            std::optional<std::string> path = existing(element, part);
            if (!path) {
                element.fail(
                    "there is no file {}{}", path_beside(element, std::string(name)).string(),
                    name.find("${") != std::string_view::npos ? ": the variable in its name is not set" : "");
            }
            files.push_back(std::move(*path));
        }
    }
    return files;
}

std::string OutputNames::name_in(const XmlElement& element, std::string_view attribute) {
    const std::string given = unescaped(trimmed(element[attribute]));
    const std::filesystem::path path = path_beside(element, given).lexically_normal();
    if (given.empty() || given == "/dev/null" || lower_case(given) == "nul" || !path.has_filename() ||
        path.filename() == "." || path.filename() == "..")
        return {};
    const auto [entry, added] = names_.try_emplace(path.string());
    if (!added) return entry->second;
    // Results are not packed.
    const std::string plain = (path.extension() == ".gz" ? path.stem() : path.filename()).string();
    size_t& uses = uses_[lower_case(plain)];
    entry->second = plain;
    while (uses++ > 0) {
        entry->second = fmt::format("{}-{}", uses, plain);
        if (uses_[lower_case(entry->second)]++ == 0) break;
    }
    return entry->second;
}

}  // namespace throng::sumo
