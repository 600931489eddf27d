// dxflib trusts its input: it allocates what a count says, takes any text for a number, and never returns
// from a line of over 1,024 characters. So it is given only the groups that a floor plan needs, once they are
// checked.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace throng {

struct CheckedDxf {
    std::string text;
    std::map<std::string, size_t> passed_over;  ///< by type: entities that have a shape, but are not read
};

/// Throws InputError with `path` and the line.
CheckedDxf check_dxf(std::string_view text, const std::string& path);

}  // namespace throng
