#include "view/panel/editor.hpp"

#include <algorithm>

namespace throng::ui {
namespace {

/// Keeps the brake distance above the stop distance by moving whichever of the two was left alone.
void push_distances(const Params& before, Params& after) {
    constexpr float kLeastGap = 0.1F;  // m
    TrafficParams& traffic = after.traffic;
    if (traffic.brake_distance > traffic.stop_distance) return;
    const auto tidy = [](float distance) { return std::round(distance * 1000) / 1000; };
    if (traffic.stop_distance == before.traffic.stop_distance) {
        traffic.stop_distance = tidy(traffic.brake_distance - kLeastGap);
    } else {
        traffic.brake_distance = tidy(traffic.stop_distance + kLeastGap);
    }
}

}  // namespace

std::vector<std::string> copy_params(Params from, Params& to, bool restart_only) {
    const ParamTable source = table_of(from);
    const ParamTable target = table_of(to);
    std::vector<std::string> changed;
    for (size_t i = 0; i < source.all().size(); ++i) {
        const Param& param = source.all()[i];
        if (param.info().restart != restart_only || param.get() == target.all()[i].get()) continue;
        target.all()[i].set(param.get());
        changed.push_back(param.key());
    }
    return changed;
}

void Editor::open(const Params& params) {
    params_ = params;
    forget_edits();
    mark_saved();
}

void Editor::follow(Params running) {
    copy_params(std::move(running), params_, false);
}

void Editor::restarted(const Params& params, bool new_world) {
    params_ = params;
    if (new_world) forget_edits();
}

void Editor::forget_edits() {
    placed_ = unsaved();
    history_ = {};
    saved_version_ = 0;
}

ParamValue Editor::saved_value(const Param& param) const {
    return saved_table_.all()[&param - table_.all().data()].get();
}

void Editor::set(const std::string& label, const SetParams& values) {
    Params trial = params_;
    const ParamTable trial_table = table_of(trial);
    for (const SetParam& value : values.changes) trial_table.at(value.key).set(value.value);
    push_distances(params_, trial);
    // The world's keys may contradict each other on the way from one world to the next; a restart checks
    // them.
    validate(trial.traffic);

    SetParams forward;
    SetParams backward;
    for (size_t i = 0; i < table_.all().size(); ++i) {
        const Param& param = table_.all()[i];
        const ParamValue value = trial_table.all()[i].get();
        if (value == param.get()) continue;
        forward.changes.push_back({param.key(), value});
        backward.changes.push_back({param.key(), param.get()});
    }
    if (!forward.changes.empty()) edit(label, forward, backward);
}

void Editor::edit(const std::string& label, Command command, Command inverse) {
    history_.add({label, {command}, {std::move(inverse)}}, gesture_);
    send(std::move(command));
}

void Editor::place(Command command) {
    placed_ = true;
    send(std::move(command));
}

void Editor::undo() {
    end_gesture();
    for (Command& command : history_.undo()) send(std::move(command));
}

void Editor::redo() {
    end_gesture();
    for (Command& command : history_.redo()) send(std::move(command));
}

void Editor::mark_saved() {
    saved_ = params_;
    saved_version_ = history_.version();
    placed_ = false;
}

void Editor::send(Command command) {
    if (auto* values = std::get_if<SetParams>(&command)) {
        for (const SetParam& value : values->changes) table_.at(value.key).set(value.value);
        // These wait here for the next restart or save.
        std::erase_if(values->changes,
                      [&](const SetParam& value) { return table_.at(value.key).info().restart; });
        if (values->changes.empty()) return;
    }
    ask(std::move(command));
}

}  // namespace throng::ui
