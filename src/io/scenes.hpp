// The built-in scenes: scenario files from assets/scenes, embedded in the program.
#pragma once

#include <string_view>
#include <vector>

namespace throng {

struct Scene {
    std::string_view name;
    std::string_view summary;  ///< the comment on its first line
    std::string_view text;
};

std::vector<Scene> built_in_scenes();

}  // namespace throng
