// Changes to an input that leave most of it readable. libFuzzer's own seldom get past the first parser.
#pragma once

#include <string>

#include "core/random.hpp"

namespace throng::fuzz {

/// For TOML, CSV and XML with one element a line: changes a value or a line.
void mutate_text(std::string& text, Random& random);

/// For what an Archive saved: changes a number in place, and now and then a length.
void mutate_saved(std::string& bytes, Random& random);

}  // namespace throng::fuzz
