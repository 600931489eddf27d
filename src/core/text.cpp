#include "core/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace throng {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b.size(); ++j) {
            const size_t best =
                std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
            diagonal = std::exchange(row[j], best);
        }
    }
    const bool are_swapped = row.back() == 2 && std::ranges::is_permutation(a, b);
    return are_swapped ? 1 : row.back();
}

std::string_view after_last_dot(std::string_view key) {
    return key.substr(key.rfind('.') + 1);
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& letter : lowered) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lowered;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    const size_t first = text.find_first_not_of(kSpace);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string_view> split_at(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find(separator, start), text.size());
        parts.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

std::optional<double> parse_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

bool may_hold_thousands(std::string_view number, char mark) {
    if (number.starts_with('-')) number.remove_prefix(1);
    const size_t place = number.find(mark);
    return place >= 1 && place <= 3 && number[0] != '0' && number.size() == place + 4;
}

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
    constexpr size_t kLongestSlip = 100;
    if (word.size() > kLongestSlip) return "";
    const std::string typed = lower_case(word);
    std::string_view nearest;
    size_t least = std::max<size_t>(1, typed.size() / 3) + 1;
    for (const std::string_view candidate : known) {
        // The right key in the wrong section is a likelier slip than several wrong letters.
        const size_t misplaced = 1 + edit_distance(after_last_dot(typed), after_last_dot(candidate)) * 2;
        const size_t distance = std::min(edit_distance(typed, candidate), misplaced);
        if (distance >= least) continue;
        least = distance;
        nearest = candidate;
    }
    return nearest.empty() ? "" : fmt::format("; did you mean '{}'?", nearest);
}

}  // namespace throng
