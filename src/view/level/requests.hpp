// What the panel asks of the window that holds it.
#pragma once

#include <string>
#include <variant>

#include "measure/stress.hpp"
#include "view/level/history.hpp"

namespace throng::ui {

enum class SaveKind : uint8_t { Scenario, Snapshot, Recording, Plots, StressTable };

struct StepOn {};
struct StepBack {};
struct Seek {
    uint64_t step = 0;
};
/// Puts the player's car where there is room.
struct SeatPlayer {
    Point near{};
};
/// Brings the run to the history's level without starting it again.
struct Amend {
    History history;
    SetParams params;
    bool is_done = false;  ///< the run is to get no commands for the entries
};
/// The run says afterwards whose agents those were.
struct EraseAgentsAt {
    Point at{};
    double radius = 0;
    uint64_t gesture = 0;
};
struct Restart {};
struct Reload {};
struct OpenInput {
    std::string input;
};
struct SaveFile {
    SaveKind kind = SaveKind::Scenario;
    std::string path;
};
struct StartStress {
    Population population = Population::Boids;
    double hertz = 60;
    int most = StressPlan{}.most;
    StressJudge judge = StressJudge::Median;
    bool here = false;  ///< on the open map, and not in a world that grows with the count
};
/// Leaves the present trial running.
struct EndStress {};
struct TakeScreenshot {};
struct Quit {};

using Request = std::variant<Command, Amend, EraseAgentsAt, StepOn, StepBack, Seek, SeatPlayer, Restart,
                             Reload, OpenInput, SaveFile, StartStress, EndStress, TakeScreenshot, Quit>;

}  // namespace throng::ui
