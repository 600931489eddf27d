#pragma once

#include "cli/subcommand.hpp"

namespace throng {

/// throng(1), in roff.
std::string manual_page(std::span<const Subcommand> commands);

}  // namespace throng
