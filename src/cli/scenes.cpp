// throng scenes: lists the built-in scenes, or prints one to start a scenario from.
#include "io/scenes.hpp"

#include <algorithm>
#include <memory>

#include "cli/subcommand.hpp"
#include "core/error.hpp"

namespace throng {
namespace {

ExitStatus print_scenes(const std::string& name) {
    const std::vector<Scene> scenes = built_in_scenes();
    if (name.empty()) {
        for (const Scene& scene : scenes) fmt::print("{:<14}{}\n", scene.name, scene.summary);
        return Success;
    }
    const auto found = std::ranges::find(scenes, name, &Scene::name);
    if (found == scenes.end()) throw InputError("there is no scene '{}'; 'throng scenes' lists them", name);
    fmt::print("{}", found->text);
    return Success;
}

}  // namespace

Subcommand scenes_command() {
    const auto name = std::make_shared<std::string>();
    Subcommand command{"scenes", "List the built-in scenes, or print one as a scenario file"};
    command.text("NAME", "", *name, "The scene to print");
    command.run = [name] { return print_scenes(*name); };
    return command;
}

}  // namespace throng
