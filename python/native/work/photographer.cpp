#include "native/work/photographer.hpp"

#include "sim/simulation.hpp"
#include "view/render/annotate.hpp"

namespace throng::python {
namespace {

/// Param has the checks, and their words.
Camera camera_for(const Shot& shot, const Box& bounds) {
    Point size{};
    Param("size", &size, {.min = 64, .max = 4096}).set(Point(shot.size[0], shot.size[1]));
    Camera camera{size};
    camera.fit(bounds);
    if (shot.centre)
        Param("centre", &camera.centre, {.unit = "m", .min = -1e7, .max = 1e7})
            .set(Point((*shot.centre)[0], (*shot.centre)[1]));
    if (shot.width) {
        double width = 0;
        Param("width", &width, {.unit = "m", .min = 1, .max = 1e6}).set(*shot.width);
        camera.metres_per_pixel = width / size.x;
    }
    return camera;
}

ViewOptions view_for(const Shot& shot) {
    ViewOptions view;
    ParamTable table;
    table.add_choice("colour", view.colouring, {kColouringNames.begin(), kColouringNames.end()}, {});
    table.add_choice("heat_map", view.heat_map, {kHeatMapNames.begin(), kHeatMapNames.end()}, {});
    table.at("colour").set(shot.colour);
    table.at("heat_map").set(shot.heat_map);
    return view;
}

}  // namespace

Picture Photographer::take(Simulation& simulation, const Shot& shot) {
    const Camera camera = camera_for(shot, simulation.world().bounds);
    ViewOptions view = view_for(shot);
    if (view.heat_map == HeatMap::Exposure && !simulation.params().waves.exposure)
        throw InputError("the heat map of exposure needs the setting waves.exposure");
    if (!offscreen_) offscreen_.emplace(gpu::open_device());
    view.most_bodies = offscreen_->most_bodies();
    Frame frame;
    FrameTaker().capture(simulation, camera, view, frame);
    Picture picture = offscreen_->draw(frame, camera, view);
    annotate(picture, frame, camera, view);
    return picture;
}

}  // namespace throng::python
