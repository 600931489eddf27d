#pragma once

#include <string>
#include <string_view>

namespace throng {

/// UTF-8 in one letter case and without accents, so that "toolo" finds "Töölö".
std::string folded_for_search(std::string_view text);

}  // namespace throng
