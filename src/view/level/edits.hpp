// What the editor's tools do to a level's entries.
#pragma once

#include "view/level/level.hpp"

namespace throng::ui {

/// An entry of that table with a free name and the keys that it needs. A crowd heads for all the goals.
DocumentEntry new_entry(std::string_view table, Line points, int floor, const Entries& others);
/// A copy with a free name.
DocumentEntry copy_of(DocumentEntry entry, const Entries& others);

/// These keep the crowds' lists of goals true. A new goal joins the list of each crowd that heads for all.
void add_entry(Entries& entries, DocumentEntry entry);
void replace_entry(Entries& entries, size_t index, DocumentEntry entry);
void remove_entry(Entries& entries, size_t index);

/// Where a door would be cut: in the nearest wall, or the side of a building.
struct Doorway {
    size_t entry = 0;
    Line gap;
    std::vector<Line> rest;
};
std::optional<Doorway> doorway_near(const Entries& entries, int floor, Point place, double reach,
                                    double width);
/// A building becomes a hall, which is a wall that one can stand inside.
void cut_door(Entries& entries, const Doorway& doorway);

/// Removes the rocks, emitters and pieces of wall that reach into the disc. Returns whether there were any.
bool erase_in_disc(Entries& entries, int floor, Point centre, double radius);

/// Makes `command` the rule for its junction or road, in place of any other.
void set_traffic_rule(Entries& entries, const TrafficCommand& command, const Scenario& world);

/// Keeps of the flocks and lizards only those that `left` still has.
void keep_agents(Entries& entries, const Scenario& left);

}  // namespace throng::ui
