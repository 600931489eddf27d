// The simple solids that stand for agents and street furniture at street level.
#pragma once

#include <glm/vec3.hpp>

#include <array>
#include <vector>

#include "view/render/colour.hpp"

namespace throng {

/// The first five are in the order of the shaders' vehicle styles.
enum class Model : uint8_t {
    Car,
    Van,
    Bus,
    Lorry,
    Bicycle,
    Walker,
    Boid,
    Lizard,
    Rock,
    Block,
    Lamp,
    Octagon,
    Triangle,
    Puff,
    Flame
};
constexpr size_t kModels = 15;

/// The first inputs of model.vert. A model faces +x, and spans −1 to 1 in x and y, and 0 to 1 in z.
struct ModelVertex {
    glm::vec3 corner{};
    glm::vec3 normal{};
    Colour part;
};

struct ModelSet {
    struct Range {
        uint32_t first = 0;
        uint32_t coarse = 0;  ///< how many indices make the parts that show from afar
        uint32_t count = 0;
    };

    std::vector<ModelVertex> vertices;
    std::vector<uint32_t> indices;
    std::array<Range, kModels> ranges;
};

ModelSet make_models();

}  // namespace throng
