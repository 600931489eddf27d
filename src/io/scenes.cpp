#include "io/scenes.hpp"

#include "core/embedded.hpp"
#include "core/text.hpp"

namespace throng {

std::span<const EmbeddedFile> scene_files();

std::vector<Scene> built_in_scenes() {
    std::vector<Scene> scenes;
    for (const EmbeddedFile& file : scene_files()) {
        const std::string_view first_line = file.bytes.substr(0, file.bytes.find('\n'));
        scenes.push_back(
            {file.name.substr(0, file.name.rfind('.')), trimmed(first_line.substr(1)), file.bytes});
    }
    return scenes;
}

}  // namespace throng
