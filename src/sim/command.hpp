// Every change from outside. The panel, a scenario's script and a replay all send these, between steps.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/params.hpp"
#include "crowd/setup.hpp"
#include "player/player.hpp"
#include "sim/params.hpp"
#include "traffic/setup.hpp"
#include "waves/setup.hpp"
#include "world/obstacles.hpp"

namespace throng {

struct SetParam {
    std::string key;
    ParamValue value;

    /// The change as a file keeps it. A file may be passed on, so it holds a map's name and not its path.
    SetParam as_stored() const;
    void transfer(Archive& archive);
};

/// Changes that hold only together, as when one slider pushes another.
struct SetParams {
    std::vector<SetParam> changes;

    void transfer(Archive& archive) { archive("changes", changes); }
};

struct AddRock {
    Rock rock;

    void transfer(Archive& archive) { archive("rock", rock); }
};

struct AddWall {
    std::vector<Point> points;  ///< a polyline
    WallSurface surface{};

    void transfer(Archive& archive) { archive("points", points, "surface", surface); }
};

/// Removes the rocks and placed walls that reach into a disc.
struct EraseObstacles {
    Point at{};
    double radius = 0;

    void transfer(Archive& archive) { archive("at", at, "radius", radius); }
};

/// Takes the place of all rocks and placed walls: how an edit is undone.
struct ReplaceObstacles {
    std::vector<Rock> rocks;
    std::vector<Wall> walls;

    void transfer(Archive& archive) { archive("rocks", rocks, "walls", walls); }
};

/// Bodies that the caller moves, such as a game's own vehicles. Agents keep clear of them until the next such
/// command replaces them.
struct SetOutsideBodies {
    std::vector<Body> bodies;

    void transfer(Archive& archive) { archive("bodies", bodies); }
};

/// Saved by its place in this list, as are the systems' own commands: add new kinds at the end.
using Command =
    std::variant<SetParam, SetParams, AddRock, AddWall, EraseObstacles, ReplaceObstacles, SetOutsideBodies,
                 TrafficCommand, BoidCommand, WalkerCommand, WaveCommand, LizardCommand, PlayerCommand>;

/// The command as a `Kind`, which may be one of a system's own; null if it is something else.
template <class Kind, class AnyCommand>
auto* command_as(AnyCommand& command) {
    using Result = std::conditional_t<std::is_const_v<AnyCommand>, const Kind*, Kind*>;
    if constexpr (std::is_same_v<std::remove_const_t<AnyCommand>, Kind>) {
        return &command;
    } else if constexpr (requires { command.valueless_by_exception(); }) {
        return std::visit([](auto& held) -> Result { return command_as<Kind>(held); }, command);
    } else {
        return Result{};
    }
}

/// None unless it is a SetParam or a SetParams.
std::span<const SetParam> param_changes_in(const Command& command);

/// Makes all the changes or, throwing InputError, none.
void change_params(Params& params, std::span<const SetParam> changes);

/// A rock of a size that suits a world or a view `extent` metres across, turned at random.
Rock random_rock(Point at, double extent, uint64_t seed);

}  // namespace throng
