// Undo and redo.
#pragma once

#include <string>
#include <vector>

#include "sim/command.hpp"

namespace throng::ui {

struct Edit {
    std::string label;
    std::vector<Command> redo;
    std::vector<Command> undo;
};

class History {
public:
    /// Edits with one label and one `gesture`, such as those of a drag, are undone as one.
    void add(Edit edit, uint64_t gesture);
    /// The edit that undo() or redo() would take; null if there is none.
    const Edit* to_undo() const { return done_ > 0 ? &entries_[done_ - 1].edit : nullptr; }
    const Edit* to_redo() const { return done_ < entries_.size() ? &entries_[done_].edit : nullptr; }
    /// Each returns the commands to apply.
    std::vector<Command> undo();
    std::vector<Command> redo();

    /// Names the present state: equal again once all later edits are undone.
    uint64_t version() const { return done_ > 0 ? entries_[done_ - 1].version : 0; }

private:
    struct Entry {
        Edit edit;
        uint64_t gesture = 0;
        uint64_t version = 0;
    };

    std::vector<Entry> entries_;
    size_t done_ = 0;
    uint64_t versions_ = 0;
};

}  // namespace throng::ui
