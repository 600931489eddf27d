#include "view/render/picture.hpp"

#include <stb_image.h>
#include <stb_image_write.h>

#include <memory>
#include <stdexcept>

#include "core/error.hpp"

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

bool is_png_or_jpeg(std::string_view start) {
    return start.starts_with("\x89PNG") || start.starts_with("\xff\xd8\xff");
}

Picture decode_picture(std::string_view bytes) {
    constexpr int kWidestRead = 16'384;
    constexpr int kWidestKept = 4096;
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto length = static_cast<int>(bytes.size());
    glm::ivec2 size{};
    if (!is_png_or_jpeg(bytes) || stbi_info_from_memory(data, length, &size.x, &size.y, nullptr) == 0)
        throw InputError("is no PNG or JPEG picture");
    if (std::max(size.x, size.y) > kWidestRead)
        throw InputError("has {} by {} pixels, and the limit is {} a side", size.x, size.y, kWidestRead);
    const std::unique_ptr<stbi_uc, void (*)(void*)> samples(
        stbi_load_from_memory(data, length, &size.x, &size.y, nullptr, 4), stbi_image_free);
    if (!samples) throw InputError("the picture is damaged: {}", stbi_failure_reason());
    const int stride = (std::max(size.x, size.y) + kWidestKept - 1) / kWidestKept;
    Picture picture{(size + stride - 1) / stride};
    for (int y = 0; y < size.y; y += stride) {
        for (int x = 0; x < size.x; x += stride) {
            const stbi_uc* pixel = samples.get() + 4 * (static_cast<size_t>(y) * size.x + x);
            picture.pixels.push_back({pixel[0], pixel[1], pixel[2], pixel[3]});
        }
    }
    return picture;
}

}  // namespace throng
