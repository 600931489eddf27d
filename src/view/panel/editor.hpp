// The parameters as the user has set them, the edits that led there, and what has yet to be sent.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "sim/scenario.hpp"
#include "view/panel/history.hpp"
#include "view/panel/requests.hpp"

namespace throng::ui {

/// Answers at once from its own copy of the parameters, however long the simulation takes over a step.
class Editor {
public:
    Editor() = default;
    Editor(const Editor&) = delete;
    Editor& operator=(const Editor&) = delete;

    /// Starts afresh, with nothing to undo or to save.
    void open(const Params& params);
    /// Takes the values that a run has, which a script or a rewind may have changed.
    void follow(Params running);
    /// The run has started again, with these parameters. Edits of an old world mean nothing in a new one.
    void restarted(const Params& params, bool new_world);

    const Params& params() const { return params_; }
    const ParamTable& table() const { return table_; }
    /// As opened or last saved. `param` is one of table().
    ParamValue saved_value(const Param& param) const;
    bool is_changed(const Param& param) const { return param.get() != saved_value(param); }

    /// Throws InputError, and changes nothing, if the values are refused.
    void set(const std::string& label, const SetParams& values);
    void edit(const std::string& label, Command command, Command inverse);
    /// A command that cannot be undone, but that "Save scenario" keeps.
    void place(Command command);
    /// Edits from now on are undone apart from those before.
    void end_gesture() { ++gesture_; }
    void undo();
    void redo();
    const History& history() const { return history_; }

    bool unsaved() const { return placed_ || history_.version() != saved_version_; }
    void mark_saved();

    void ask(Request request) { requests_.push_back(std::move(request)); }
    std::vector<Request> take_requests() { return std::exchange(requests_, {}); }

private:
    void forget_edits();
    void send(Command command);

    Params params_;
    Params saved_;
    ParamTable table_ = table_of(params_);
    ParamTable saved_table_ = table_of(saved_);
    History history_;
    uint64_t gesture_ = 0;
    uint64_t saved_version_ = 0;
    bool placed_ = false;
    std::vector<Request> requests_;
};

/// Copies those parameters that need a restart, or else all the others. Returns the keys that this changed.
std::vector<std::string> copy_params(Params from, Params& to, bool restart_only);

}  // namespace throng::ui
