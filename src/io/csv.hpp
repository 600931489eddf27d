// Splits CSV as people type it: quotes may enclose any part of a cell, and not only the whole of it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace throng {

/// A line feed between quotes ends no row. The last is what follows the last line feed, and may be empty.
std::vector<std::string_view> csv_rows(std::string_view text);

/// Without their quotes, within which a doubled one stands for one. Throws InputError if one is not closed.
std::vector<std::string> csv_cells(std::string_view row, char separator = ',');

}  // namespace throng
