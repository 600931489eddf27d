// Undo and redo, as a chain of whole levels. It is cheap to copy, so a run keeps one for each step at which
// it was edited, and to rewind the run is to rewind the history too.
#pragma once

#include "view/level/level.hpp"

namespace throng::ui {

struct Revision {
    std::string label;
    Level level;
    uint64_t gesture = 0;
    bool erases_agents = false;  ///< of a population, which only a restart brings back
    std::shared_ptr<const Revision> before;
};

class History {
public:
    explicit History(Level first = {})
        : now_(std::make_shared<const Revision>(Revision{.level = std::move(first)})) {}

    const Level& level() const { return now_->level; }

    /// Edits with one label and one gesture, such as those of a drag, are undone as one.
    void add(Revision revision);

    /// The edit that undo() or redo() would take; null if there is none.
    const Revision* to_undo() const { return now_->before ? now_.get() : nullptr; }
    const Revision* to_redo() const { return undone_.empty() ? nullptr : undone_.back().get(); }
    void undo();
    void redo();

    /// Whether both have come through the same edits.
    bool operator==(const History& other) const {
        return now_ == other.now_ || (!to_undo() && !other.to_undo());
    }

private:
    std::shared_ptr<const Revision> now_;
    std::vector<std::shared_ptr<const Revision>> undone_;
};

}  // namespace throng::ui
