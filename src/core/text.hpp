// Helpers for the words that users type.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace throng {

/// ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

std::string_view trimmed(std::string_view text);

/// Empty parts are kept, so there is always one more than there are separators.
std::vector<std::string_view> split_at(std::string_view text, char separator);

/// The whole of `text` as a finite number, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// As "1.200" may.
bool may_hold_thousands(std::string_view number, char mark);

/// "; did you mean 'x'?" with the known word nearest to `word`, or nothing if none is near.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

}  // namespace throng
