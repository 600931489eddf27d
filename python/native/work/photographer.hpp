// Pictures from above, in memory.
#pragma once

#include <optional>

#include "view/render/capture.hpp"
#include "view/render/offscreen.hpp"

namespace throng::python {

/// As the options of `throng run --png`.
struct Shot {
    std::array<int, 2> size{};
    std::optional<std::array<double, 2>> centre;
    std::optional<double> width;  ///< m
    std::string colour;
    std::string heat_map;
};

/// Opens a device when the first picture is taken.
class Photographer {
public:
    /// Throws InputError if the shot makes no sense.
    Picture take(Simulation& simulation, const Shot& shot);

private:
    std::optional<Offscreen> offscreen_;
};

}  // namespace throng::python
