// The state that the panels show and change. It knows nothing of GLFW, of Vulkan or of threads.
#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "io/presets.hpp"
#include "view/level/editor.hpp"
#include "view/panel/report.hpp"
#include "view/panel/street_names.hpp"
#include "view/panel/theme.hpp"

namespace throng::ui {

/// Simulated seconds a second; the last is flat out.
constexpr std::array<double, 10> kSpeeds{0.1, 0.25, 0.5,  1.0,  2.0,
                                         4.0, 8.0,  16.0, 32.0, std::numeric_limits<double>::infinity()};
constexpr size_t kRealTime = 3;

enum class Tool : uint8_t {
    Wave,
    Inspect,
    Rock,
    Wall,
    Boids,
    Lizard,
    Emitter,
    Crash,
    Car,
    Erase,
    Road,
    Building,
    Door,
    Crowd,
    Source,
    Goal,
    Stair,
    Listener,
    Detector,
    Line,
    Area,
    Scale
};

enum class Tab : uint8_t { Traffic, Boids, Walkers, Waves, Player, World };

/// A passing message.
struct Notice {
    std::string text;
    bool bad = false;
    double age = 0;  ///< s
};

struct Progress {
    std::string doing;
    double share = 0;
};

enum class DialogKind : uint8_t {
    None,
    Keys,
    Open,
    Save,
    Unsaved,
    PresetName,
    DeletePreset,
    Stress,
    Picture,
    TrueLength
};

struct FolderEntry {
    std::string name;
    bool is_folder = false;
};

/// ImGui measures a dialog in its first frame, and shows it in the next.
constexpr int kFrameToFocus = 2;

struct Dialog {
    DialogKind kind = DialogKind::None;
    SaveKind file = SaveKind::Scenario;  ///< what to save
    std::string text;                    ///< a path or a name
    std::optional<Request> then;         ///< what waits for the unsaved changes
    int frames_open = 0;
    std::optional<std::string> folder;  ///< the one that `entries` lists
    std::vector<FolderEntry> entries;
    StartStress stress;
    double drawn_length = 0;  ///< of the line whose true length is asked for
};

struct StressView {
    StartStress wish;
    std::string earlier_input;  ///< what was open before the test
    StressResult result;
    std::optional<int> trying;  ///< nothing once the search is over
};

/// The selected entry while it is dragged.
struct Grab {
    enum class Part : uint8_t { Whole, Point, Side };

    Part part = Part::Whole;
    size_t entry = 0;
    size_t point = 0;  ///< of a side, the one at its end
};

/// The keys of one entry of one level.
struct EntryKeys {
    std::shared_ptr<const Entries> entries;
    size_t index = 0;
    std::vector<KeyInfo> keys;
};

struct Layout {
    Rect top;
    Rect side;
    Rect bottom;
    Rect map;
};

struct PanelState {
    std::string name;
    std::string path;  ///< of the scenario file, if it has one
    Editor editor;
    Report report;
    bool saved_here = false;  ///< Ctrl+S replaces `path` without asking only once the user has agreed to it
    bool paused = false;
    bool settled = true;  ///< the report shows the effect of all that was asked
    double lag = 0;       ///< s by which the picture is behind the report

    size_t speed = kRealTime;  ///< in kSpeeds

    Layout layout;
    Camera camera;
    ViewOptions view;
    bool exposure_for_map = false;  ///< `waves.exposure` is on only because its heat map is shown
    bool fit_wanted = false;        ///< once the size of the map's part of the window is known
    bool street = false;
    bool from_behind = true;
    float volume = 80;  ///< %
    bool show_panel = true;
    bool show_plots = true;
    bool show_stages = false;
    bool show_names = true;
    bool show_evacuation = true;
    std::string large_plot;  ///< the name of the one that is enlarged
    StreetNames street_names;
    double look_up = 0;  ///< rad, on foot

    Tool tool = Tool::Wave;
    Point drag_start{};  ///< where the left button went down on the map
    Selection selection;
    bool following = false;
    std::optional<size_t> open_stage;  ///< of the selected junction's lights

    bool building = false;  ///< the tools that build a level are out
    Line sketch;            ///< the points that have been clicked of what is being drawn
    std::optional<Grab> grab;
    EntryKeys entry_keys;
    double grid = 0;  ///< m; 0 for none
    double door_width = 1.2;
    std::string traced_file;  ///< the one that `view.underlay` was last read from

    Tab tab = Tab::Traffic;
    std::string search;
    bool focus_search = false;
    std::vector<Preset> presets;
    Dialog dialog;
    std::optional<Request> after_saving;
    std::vector<Notice> notices;
    std::string problem;  ///< a title, and below it the cause; shown until it is mended or dismissed
    std::optional<Progress> loading;
    std::optional<StressView> stress;

    std::string device;
    bool waves_on_cpu = false;
    bool lacks_sound_device = false;
    uint64_t sounds_played = 0;
    double frame_rate = 0;
    std::vector<StageTimes::Stage> passes;  ///< of the last picture, by the device's clock

    const World& world() const { return report.frame.world; }
    const RoadNetwork& network() const { return world().map->network; }

    /// Between window coordinates and the ground.
    Vec2 to_pixel(Vec2 position) const { return (position - layout.map.min) * density(); }
    Point to_world(Vec2 position) const { return camera.to_world(to_pixel(position)); }
    Vec2 to_window(Point place) const { return camera.to_screen(place) / density() + layout.map.min; }
    /// Metres in the overview for a length in window units.
    double metres_in(float length) const { return length * density() * camera.metres_per_pixel; }
    float density() const { return static_cast<float>(camera.size.x) / std::max(layout.map.size().x, 1.0F); }

    /// Null if the agent is not in the picture.
    const MovingBody* find(AgentPick agent) const;
    /// The selected agent as it is drawn, or else as last inspected.
    std::optional<Body> selected_body() const;
    /// Null if something else is selected.
    const DocumentEntry* selected_entry() const;

    void select(const Selection& chosen);

    void tell(std::string text, bool bad = false);
    /// A refusal becomes a notice. Returns whether there was none.
    bool attempt(FunctionRef<void()> edit);
    /// Sets parameters likewise.
    void set(const std::string& label, const SetParams& values);
    /// Asks about unsaved changes first, if there are any.
    void leave_for(Request request);
    void refresh_presets();
};

/// A body at the moment that the picture shows.
Body body_at(const MovingBody& moving, double lag);

}  // namespace throng::ui
