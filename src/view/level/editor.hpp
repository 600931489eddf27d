// The level as the user has made it, the edits that led there, and what has yet to be sent to the run.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "view/level/edits.hpp"
#include "view/level/requests.hpp"

namespace throng::ui {

/// Answers at once from its own copy, however long the simulation takes over a step. An edit that throws
/// InputError has changed nothing.
class Editor {
public:
    Editor() = default;
    Editor(const Editor&) = delete;
    Editor& operator=(const Editor&) = delete;

    /// Starts afresh, with nothing to undo or to save.
    void open(const LevelStart& start);
    /// Takes the values and the history that a run has, which a script or a rewind may have changed.
    void follow(Params running, const History& history);
    /// A new run has started from `history`. It is sent the edits that were made meanwhile.
    void restarted(const History& history, const LevelStart& start);
    /// The old run goes on, and lacks some edits.
    void restart_failed();

    /// As the run has them, with those that wait for a restart.
    const Params& params() const { return params_; }
    const ParamTable& table() const { return table_; }
    /// As opened or last saved. `param` is one of table().
    ParamValue saved_value(const Param& param) const;
    bool is_changed(const Param& param) const { return param.get() != saved_value(param); }
    const Params& opened_params() const { return opened_; }

    const Level& level() const { return history_.level(); }
    const Entries& entries() const { return *level().entries; }
    const std::shared_ptr<const Scenario>& world() const { return start_.world; }
    /// None while a restart is under way.
    const Faults& faults() const;
    /// All that an entry can have, with their values.
    std::vector<KeyInfo> keys_of(size_t index) const;

    void set(const std::string& label, const SetParams& values);
    /// These two return the new entry's index.
    size_t add(DocumentEntry entry);
    size_t duplicate(size_t index, Point offset);
    void replace(const std::string& label, size_t index, DocumentEntry entry);
    void type_key(size_t index, const KeyInfo& key, std::string_view typed);
    void remove(size_t index);
    void cut_door(const Doorway& doorway);
    /// Rocks, walls and emitters.
    void erase(int floor, Point centre, double radius);
    /// Boids, walkers and lizards. The run answers with note_erased().
    void erase_agents(Point centre, double radius) { ask(EraseAgentsAt{centre, radius, gesture_}); }
    void note_erased(const Scenario& left, uint64_t gesture);
    /// For a junction, a speed limit or a closure.
    void set_rule(const std::string& label, const TrafficCommand& command);
    /// Edits from now on are undone apart from those before.
    void end_gesture() { ++gesture_; }

    void undo();
    void redo();
    const History& history() const { return history_; }
    /// Whether the run was rewound to before the last edit.
    bool has_later_edits() const { return latest_ != history_; }
    /// Makes them at the present step.
    void keep_later_edits() { go_to(latest_); }
    void drop_later_edits() { latest_ = history_; }

    bool unsaved() const { return history_ != saved_history_ || latest_ != saved_history_; }
    void mark_saved(const History& history, const Faults& faults);

    void ask(Request request) { requests_.push_back(std::move(request)); }
    std::vector<Request> take_requests() { return std::exchange(requests_, {}); }

private:
    /// Throws InputError if it could not stand in the place of that index. Returns its keys.
    std::vector<KeyInfo> check(const DocumentEntry& entry, size_t index) const;
    std::optional<std::string> fault_of(const DocumentEntry& entry, size_t index,
                                        std::vector<KeyInfo>& keys) const;
    History with(const std::string& label, Level level) const;
    void edit_entries(const std::string& label, FunctionRef<void(Entries&)> edit);
    void go_to(History next, bool must_restart = false);
    void send(const Level& from, SetParams changes, bool must_restart);

    Params params_;
    Params saved_;
    Params opened_;
    ParamTable table_ = table_of(params_);
    ParamTable saved_table_ = table_of(saved_);
    History history_;
    History latest_;  ///< as the user last left it
    History saved_history_;
    LevelStart start_;
    bool run_lacks_entries_ = false;  ///< so any edit of them restarts it
    uint64_t gesture_ = 0;
    std::vector<Request> requests_;
};

/// Copies those parameters that need a restart, or else all the others. Returns the keys that this changed.
std::vector<std::string> copy_params(Params from, Params& to, bool restart_only);

}  // namespace throng::ui
