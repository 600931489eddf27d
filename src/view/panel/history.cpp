#include "view/panel/history.hpp"

#include <algorithm>

namespace throng::ui {
namespace {

/// Adds the changes of `from` to `into`. Where both have a key, `from` wins if it is to `overwrite`.
void merge_changes(SetParams& into, const SetParams& from, bool overwrite) {
    for (const SetParam& change : from.changes) {
        const auto found = std::ranges::find(into.changes, change.key, &SetParam::key);
        if (found == into.changes.end()) {
            into.changes.push_back(change);
        } else if (overwrite) {
            *found = change;
        }
    }
}

/// A drag may reach a second parameter part of the way, when one slider begins to push another.
void extend(Edit& edit, const Edit& next) {
    auto* params = std::get_if<SetParams>(&edit.redo.back());
    const auto* next_params = std::get_if<SetParams>(&next.redo.back());
    if (params && next_params) {
        merge_changes(*params, *next_params, true);
        merge_changes(std::get<SetParams>(edit.undo.back()), std::get<SetParams>(next.undo.back()), false);
    } else {
        edit.redo.insert(edit.redo.end(), next.redo.begin(), next.redo.end());
    }
}

}  // namespace

void History::add(Edit edit, uint64_t gesture) {
    entries_.resize(done_);
    if (done_ > 0 && entries_.back().gesture == gesture && entries_.back().edit.label == edit.label) {
        extend(entries_.back().edit, edit);
    } else {
        entries_.push_back({std::move(edit), gesture});
        ++done_;
    }
    entries_.back().version = ++versions_;
}

std::vector<Command> History::undo() {
    return to_undo() ? entries_[--done_].edit.undo : std::vector<Command>{};
}

std::vector<Command> History::redo() {
    return to_redo() ? entries_[done_++].edit.redo : std::vector<Command>{};
}

}  // namespace throng::ui
