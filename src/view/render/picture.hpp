// Pictures in memory and in files.
#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <vector>

#include "view/render/colour.hpp"

namespace throng {

struct Picture {
    glm::ivec2 size{};
    std::vector<Colour> pixels;  ///< row by row from the top

    Colour& at(glm::ivec2 pixel) { return pixels[static_cast<size_t>(pixel.y) * size.x + pixel.x]; }
    Colour at(glm::ivec2 pixel) const { return pixels[static_cast<size_t>(pixel.y) * size.x + pixel.x]; }
};

/// The bytes of a PNG file. Opacity is left out.
std::string encode_png(const Picture& picture);

}  // namespace throng
