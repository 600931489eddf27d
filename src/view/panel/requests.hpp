// What the panel asks of the window that holds it.
#pragma once

#include <string>
#include <variant>

#include "measure/stress.hpp"
#include "sim/command.hpp"

namespace throng::ui {

enum class SaveKind : uint8_t { Scenario, Snapshot, Recording };

struct StepOn {};
struct StepBack {};
struct Seek {
    uint64_t step = 0;
};
/// Puts the player's car where there is room.
struct SeatPlayer {
    Point near{};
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
    bool here = false;  ///< on the open map, and not in a world that grows with the count
};
/// Leaves the present trial running.
struct EndStress {};
struct TakeScreenshot {};
struct Quit {};

using Request = std::variant<Command, StepOn, StepBack, Seek, SeatPlayer, Restart, Reload, OpenInput,
                             SaveFile, StartStress, EndStress, TakeScreenshot, Quit>;

}  // namespace throng::ui
