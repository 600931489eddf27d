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

/// By the first bytes of a file.
bool is_png_or_jpeg(std::string_view start);
/// Thinned to at most 4,096 pixels a side, which any device can hold. Throws InputError if it is damaged, of
/// another kind, or over 16,384 pixels a side.
Picture decode_picture(std::string_view bytes);

}  // namespace throng
