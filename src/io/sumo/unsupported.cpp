#include "io/sumo/unsupported.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

namespace throng::sumo {

void Unsupported::add(const XmlElement& element, std::string_view what) {
    if (known_.contains(what)) return;
    known_.emplace(what);
    std::string& list = lists_[std::string(element.file)];
    list += fmt::format("{}{} (line {})", list.empty() ? "" : ", ", what, element.line);
}

void Unsupported::add_element(const XmlElement& element) {
    add(element, fmt::format("<{}>", element.name));
}

void Unsupported::add_unread_attributes(const XmlElement& element) {
    constexpr std::array<std::string_view, 15> kHarmless{
        "color",  "guiShape",      "imgFile",        "osgFile",           "height",      "name", "line",
        "lines",  "emissionClass", "personCapacity", "containerCapacity", "friendlyPos", "cost", "exitTimes",
        "actType"};
    for (const XmlAttribute& attribute : element.attributes) {
        if (attribute.asked_for || std::ranges::count(kHarmless, attribute.name) > 0) continue;
        add(element, fmt::format("{} of <{}>", attribute.name, element.name));
    }
}

void Unsupported::add_fault(std::string_view outcome, std::string_view fault) {
    Faults& faults = faults_[std::string(outcome)];
    if (faults.count++ == 0) faults.first = fault;
}

bool Unsupported::tolerate(std::string_view outcome, FunctionRef<void()> read) {
    try {
        read();
        return true;
    } catch (const InputError& error) {
        add_fault(outcome, error.what());
        return false;
    }
}

std::vector<std::string> Unsupported::warnings() const {
    std::vector<std::string> sentences;
    sentences.reserve(lists_.size() + faults_.size());
    for (const auto& [file, list] : lists_)
        sentences.push_back(fmt::format("{}: not supported, and ignored: {}.",
                                        std::filesystem::path(file).filename().string(), list));
    for (const auto& [outcome, faults] : faults_) {
        const std::string more = faults.count > 1 ? fmt::format(" (and {} more)", faults.count - 1) : "";
        sentences.push_back(fmt::format("{}; {}{}.", faults.first, outcome, more));
    }
    return sentences;
}

}  // namespace throng::sumo
