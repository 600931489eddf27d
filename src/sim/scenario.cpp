#include "sim/scenario.hpp"

#include "sim/validate.hpp"

namespace throng {
namespace {

void transfer_world(Archive& archive, World& world) {
    Map map = *world.map;
    std::vector<Building> buildings(world.obstacles.buildings().begin(), world.obstacles.buildings().end());
    archive("bounds", world.bounds, "wrap", world.wrap, "map", map, "buildings", buildings);
    if (archive.is_restoring()) {
        Expect("the world").flag(world.wrap);
        validate(map, world.bounds);
        validate_each(buildings);
        world.map = std::make_shared<const Map>(std::move(map));
        world.obstacles = Obstacles(std::move(buildings));
    }
    archive("obstacles", world.obstacles);
}

}  // namespace

void Scenario::transfer(Archive& archive) {
    archive("name", name, "params", params, "map_defaults", map_defaults);
    transfer_world(archive, world);
    archive("rocks", rocks, "walls", walls, "traffic", traffic, "boids", boids, "walkers", walkers, "waves",
            waves, "events", events, "own_traffic", own_traffic);
    archive("roads", roads, "own_buildings", buildings, "left_out", left_out);
    if (archive.is_restoring()) validate_setup(*this);
}

World furnished_world(const Scenario& scenario) {
    World world = scenario.world;
    if (scenario.params.generated_rocks) {
        world.obstacles.add(scenario.rocks, scenario.walls);
    } else {
        world.obstacles.replace(scenario.rocks, scenario.walls);
    }
    return world;
}

}  // namespace throng
