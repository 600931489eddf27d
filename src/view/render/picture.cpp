#include "view/render/picture.hpp"

#include <stb_image_write.h>

#include <stdexcept>

namespace throng {

std::string encode_png(const Picture& picture) {
    std::vector<uint8_t> samples;
    samples.reserve(picture.pixels.size() * 3);
    for (const Colour pixel : picture.pixels) samples.insert(samples.end(), {pixel.r, pixel.g, pixel.b});
    std::string bytes;
    const auto append = [](void* target, void* data, int size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    };
    if (stbi_write_png_to_func(append, &bytes, picture.size.x, picture.size.y, 3, samples.data(), 0) == 0) {
        throw std::runtime_error("there is not enough memory to encode the picture");
    }
    return bytes;
}

}  // namespace throng
