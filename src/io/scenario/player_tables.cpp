// [[drive]], [[horn]] and [[on_foot]]: the player's script.
#include "core/error.hpp"
#include "io/scenario/tables.hpp"

namespace throng {
namespace {

void require_player(const Fields& fields) {
    if (fields.reading() && !fields.scenario().params.player.present) {
        throw InputError("[[{}]] needs a player: give its start as 'at' under [player]",
                         fields.entry().table);
    }
}

void declare_drive(Fields& fields, HoldControls& controls) {
    require_player(fields);
    fields.required("speed", controls.speed, {.unit = "m/s", .min = -100, .max = 100});
    fields.optional("steering", controls.steering, {.unit = "°", .min = -720, .max = 720});
}

template <class Kind>
void declare_bare(Fields& fields, Kind& /*command*/) {
    require_player(fields);
}

}  // namespace

void add_player_tables(std::vector<Table>& tables) {
    tables.push_back(event_table<PlayerCommand>("drive", declare_drive));
    tables.push_back(event_table<PlayerCommand>("horn", declare_bare<SoundHorn>));
    tables.push_back(event_table<PlayerCommand>("on_foot", declare_bare<ToggleOnFoot>));
}

}  // namespace throng
