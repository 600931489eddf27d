#include "view/level/history.hpp"

#include <utility>

namespace throng::ui {

void History::add(Revision revision) {
    const bool goes_on = to_undo() && now_->gesture == revision.gesture && now_->label == revision.label;
    revision.before = goes_on ? now_->before : now_;
    revision.erases_agents = revision.erases_agents || (goes_on && now_->erases_agents);
    now_ = std::make_shared<const Revision>(std::move(revision));
    undone_.clear();
}

void History::undo() {
    if (to_undo()) undone_.push_back(std::exchange(now_, std::shared_ptr(now_->before)));
}

void History::redo() {
    if (!to_redo()) return;
    now_ = undone_.back();
    undone_.pop_back();
}

}  // namespace throng::ui
