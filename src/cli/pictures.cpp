#include "cli/pictures.hpp"

#include <filesystem>

#include "cli/console.hpp"
#include "core/error.hpp"
#include "io/files.hpp"
#include "io/results/output_folder.hpp"
#include "view/render/annotate.hpp"

namespace throng {
namespace {

constexpr std::array<std::string_view, 3> kViewpointNames{"overview", "street", "chase"};

template <class T>
void declare_optional(Subcommand& command, const char* name, const char* value, std::optional<T>& field,
                      const ParamInfo& range) {
    command.options.push_back(
        {name, value, std::string(range.help), [&field, name, range](const std::string& typed) {
             Param(name, &field.emplace(), range).set(typed);
         }});
}

void validate_pictures(const PictureOptions& options) {
    if (!options.wanted() && !options.first_setting.empty()) {
        throw InputError("{} shapes the pictures: ask for them with --png FILE or --frames DIR",
                         options.first_setting);
    }
    const bool overview = options.viewpoint == Viewpoint::Overview;
    if (overview && options.heading)
        throw InputError("--heading needs --view street or --view chase: the overview has north up");
    if (!overview && (options.width || options.view.heat_map != HeatMap::None))
        throw InputError("--width and --heat-map need --view overview");
}

/// Where to stand: as the options say, and else in the nearest lane, facing along it.
PlayerPose stand_for(const PictureOptions& options, const Simulation& simulation) {
    const Point centre = options.centre.value_or(simulation.world().bounds.centre());
    if (options.centre && options.heading) return {centre, radians(*options.heading)};
    PlayerPose pose = simulation.room_for_player(centre).value_or(PlayerPose{centre});
    if (options.heading) pose.heading = radians(*options.heading);
    return pose;
}

}  // namespace

void declare_picture_options(Subcommand& command, PictureOptions& options) {
    command.text("--png", "FILE", options.png,
                 "Write a picture of the last step; needs a Vulkan device, but no display");
    command.text("--frames", "DIR", options.frames, "Write numbered pictures into this folder, for a video");
    const size_t first_setting = command.options.size();
    command.number(
        "--frame-every", "S", &options.frame_seconds,
        {.unit = "s", .min = 0.001, .max = 1e7, .help = "Simulated time between two frames (default: 1/30)"});
    command.choice("--view", options.viewpoint, kViewpointNames,
                   "From above, through the player's eyes, or from behind the player");
    declare_optional(command, "--centre", "X,Y", options.centre,
                     {.unit = "m",
                      .min = -1e7,
                      .max = 1e7,
                      .help = "The middle of the overview, or where to stand at street level"});
    declare_optional(command, "--width", "M", options.width,
                     {.unit = "m",
                      .min = 1,
                      .max = 1e6,
                      .help = "How much ground the overview spans (default: the whole map)"});
    declare_optional(
        command, "--heading", "DEGREES", options.heading,
        {.min = -360, .max = 360, .help = "Which way to look at street level: 0 is east, 90 north"});
    command.number("--size", "W,H", &options.size,
                   {.min = 64, .max = 4096, .help = "Of the pictures, in pixels (default: 1280,720)"});
    command.choice("--colour", options.view.colouring, kColouringNames, "What the agents' colours show");
    command.choice("--heat-map", options.view.heat_map, kHeatMapNames, "Lay a heat map over the overview");
    command.note_first_use(first_setting, options.first_setting);
}

Pictures::Pictures(const PictureOptions& options, InputOptions& input, WaveHardware& hardware)
    : options_(options) {
    validate_pictures(options);
    if (!options.wanted()) return;
    if (options.view.heat_map == HeatMap::Exposure)
        input.overrides.push_back({{"waves.exposure", true}, "--heat-map exposure"});
    hardware.device = gpu::open_device(hardware.device_choice);
    offscreen_.emplace(hardware.device);
    options_.view.most_bodies = offscreen_->most_bodies();
}

void Pictures::start(Simulation& simulation) {
    if (!options_.wanted()) return;
    if (!options_.png.empty()) {
        require_writable(options_.png);
        refuse_to_replace(simulation.origin().input_files, options_.png);
        refuse_to_replace_other(options_.png, "PNG picture",
                                [](std::string_view start) { return start.starts_with("\x89PNG"); });
        PartFile(options_.png).clear_abandoned();
    }
    if (!options_.frames.empty()) {
        std::error_code error;
        std::filesystem::create_directories(options_.frames, error);
        if (error) throw InputError("cannot make the folder {}: {}", options_.frames, error.message());
        require_writable(frame_path());
        clear_part_files(options_.frames, [](const std::string& name) {
            return name.ends_with(".png") && name.find_first_not_of("0123456789") + 4 == name.size();
        });
    }
    if (options_.viewpoint != Viewpoint::Overview) stand_ = stand_for(options_, simulation);
    start_time_ = simulation.tick().time;
    player_before_ = simulation.player().pose();
    after_step(simulation);
}

void Pictures::after_step(Simulation& simulation) {
    if (options_.frames.empty()) return;
    const Tick& tick = simulation.tick();
    const auto lag = [&] {
        return tick.time - start_time_ - static_cast<double>(frames_written_) * options_.frame_seconds;
    };
    if (lag() >= -tick.dt) taker_.capture(simulation, camera_at(simulation, 0), options_.view, frame_);
    // A long step holds several frames, which show the agents on their way from the step before.
    for (; lag() >= -tick.dt * kClockTolerance; ++frames_written_)
        write(simulation, frame_path(), std::max(lag(), 0.0));
    player_before_ = simulation.player().pose();
}

void Pictures::finish(Simulation& simulation) {
    if (std::error_code error; !options_.frames.empty() && std::filesystem::exists(frame_path(), error))
        say_warnings({frame_path() + " and the frames after it are left from an earlier run"});
    if (options_.png.empty()) return;
    // A still has the time to pick a place that no vehicle has driven into since the start.
    if (options_.viewpoint != Viewpoint::Overview && options_.frames.empty())
        stand_ = stand_for(options_, simulation);
    taker_.capture(simulation, camera_at(simulation, 0), options_.view, frame_);
    write(simulation, options_.png, 0);
    say("wrote " + options_.png);
}

Camera Pictures::camera_at(const Simulation& simulation, double lag) const {
    Camera camera{glm::round(options_.size)};
    camera.fit(simulation.world().bounds);
    camera.centre = options_.centre.value_or(camera.centre);
    if (options_.width) camera.metres_per_pixel = *options_.width / camera.size.x;
    if (options_.viewpoint == Viewpoint::Overview) return camera;

    const Player& player = simulation.player();
    PlayerPose pose = stand_;
    if (player.present() && !options_.centre) {
        const double back = lag / simulation.tick().dt;
        const double heading =
            player.pose().heading + back * wrap_signed(player_before_.heading - player.pose().heading);
        pose = {glm::mix(player.pose().at, player_before_.at, back),
                options_.heading ? radians(*options_.heading) : heading};
    }
    const PlayerParams& params = simulation.params().player;
    camera.eye = options_.viewpoint == Viewpoint::Street
                     ? Eye::first_person(pose.at, pose.heading, params.eye_height)
                     : Eye::behind(simulation.world().obstacles, pose.at, pose.heading,
                                   player.on_foot() ? 1 : player_car_body(params, pose).length);
    return camera;
}

std::string Pictures::frame_path() const {
    return fmt::format("{}/{:06}.png", options_.frames, frames_written_);
}

void Pictures::write(const Simulation& simulation, const std::string& path, double lag) {
    refuse_to_replace(simulation.origin().input_files, path);
    const Camera camera = camera_at(simulation, lag);
    Picture picture = offscreen_->draw(frame_, camera, options_.view, lag);
    annotate(picture, frame_, camera, options_.view);
    PartFile(path).keep_with(encode_png(picture));
}

}  // namespace throng
