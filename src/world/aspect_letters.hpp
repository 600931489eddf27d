// The letters in which SUMO, and so a controlling program, writes the state of a signal.
#pragma once

#include <optional>

#include "world/road_network.hpp"

namespace throng {

inline std::string letters_of(std::span<const Aspect> aspects) {
    std::string letters;
    for (const Aspect aspect : aspects) letters += std::string_view("rygG")[static_cast<size_t>(aspect)];
    return letters;
}

constexpr std::optional<Aspect> aspect_lettered(char letter) {
    switch (letter) {
        case 'G':
        case 'O': return Aspect::Green;
        case 'g':
        case 'o':
        case 's': return Aspect::Permissive;
        case 'y':
        case 'Y': return Aspect::Amber;
        case 'r':
        case 'u': return Aspect::Red;
        default: return std::nullopt;
    }
}

}  // namespace throng
