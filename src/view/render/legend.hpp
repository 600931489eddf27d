// What the colours of a picture mean.
#pragma once

#include <string>
#include <vector>

#include "view/render/colour.hpp"
#include "view/render/options.hpp"

namespace throng {

struct Frame;

struct Legend {
    struct Entry {
        Colour colour;
        std::string label;  ///< may be empty in a ramp
    };

    std::string title;  ///< with the unit
    bool ramp = false;  ///< the entries are evenly spaced stops of one gradient, not separate swatches
    std::vector<Entry> entries;
};

/// One legend for each colour code in use; none for natural colours with no heat map.
std::vector<Legend> legends_of(const Frame& frame, const ViewOptions& options);

}  // namespace throng
