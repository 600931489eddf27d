// Files built into the program by cmake/Embed.cmake.
#pragma once

#include <span>
#include <string_view>

namespace throng {

struct EmbeddedFile {
    std::string_view name;
    std::string_view bytes;  ///< aligned to 4, as SPIR-V needs
};

/// The bytes of the file called `name`; empty if there is none.
inline std::string_view find_embedded(std::span<const EmbeddedFile> files, std::string_view name) {
    for (const EmbeddedFile& file : files) {
        if (file.name == name) return file.bytes;
    }
    return {};
}

}  // namespace throng
