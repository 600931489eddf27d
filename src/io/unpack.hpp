// Reads a file that may be packed with gzip or bzip2, told by its content.
#pragma once

#include <string>
#include <string_view>

#include "core/function_ref.hpp"

namespace throng {

/// The first 256 KiB. Throws InputError if those are damaged.
std::string unpacked_start(const std::string& path);

/// Hands the unpacked bytes to `take`, piece by piece. Throws InputError if the file is missing, empty,
/// damaged or cut short, or unpacks to more than `limit` bytes.
void read_unpacked(const std::string& path, size_t limit, FunctionRef<void(std::string_view)> take);

}  // namespace throng
