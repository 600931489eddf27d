#include "view/panel/panel_state.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace throng::ui {

Body body_at(const MovingBody& moving, double lag) {
    Body body = moving.body;
    body.centre = moving.centre_at(lag);
    body.heading = static_cast<float>(moving.heading_at(lag));
    return body;
}

const MovingBody* PanelState::find(AgentPick agent) const {
    const auto& bodies = report.frame.of(agent.kind);
    const auto found =
        std::ranges::find(bodies, agent.id, [](const MovingBody& moving) { return moving.body.id; });
    return found == bodies.end() ? nullptr : &*found;
}

std::optional<Body> PanelState::selected_body() const {
    const auto* agent = std::get_if<AgentPick>(&selection);
    if (!agent) return std::nullopt;
    if (const MovingBody* moving = find(*agent)) return body_at(*moving, lag);
    if (report.inspected != selection) return std::nullopt;
    if (const auto* body = std::get_if<Body>(&report.inspection)) return *body;
    return std::visit(
        [](const auto& inspected) -> std::optional<Body> {
            if constexpr (requires { inspected.body; }) return inspected.body;
            return std::nullopt;
        },
        report.inspection);
}

void PanelState::select(const Selection& chosen) {
    selection = chosen;
    following = following && std::holds_alternative<AgentPick>(chosen);
}

void PanelState::tell(std::string text, bool bad) {
    constexpr size_t kMostShown = 3;
    std::erase_if(notices, [&](const Notice& notice) { return notice.text == text; });
    notices.push_back({std::move(text), bad});
    if (notices.size() > kMostShown) notices.erase(notices.begin());
}

bool PanelState::attempt(FunctionRef<void()> edit) {
    try {
        edit();
        return true;
    } catch (const InputError& error) {
        tell(error.what(), true);
        return false;
    }
}

void PanelState::set(const std::string& label, const SetParams& values) {
    attempt([&] { editor.set(label, values); });
}

const DocumentEntry* PanelState::selected_entry() const {
    const auto* pick = std::get_if<EntryPick>(&selection);
    return pick && pick->index < editor.entries().size() ? &editor.entries()[pick->index] : nullptr;
}

void PanelState::leave_for(Request request) {
    if (editor.unsaved()) {
        dialog = {.kind = DialogKind::Unsaved, .then = std::move(request)};
    } else {
        editor.ask(std::move(request));
    }
}

void PanelState::refresh_presets() {
    Messages problems;
    presets = list_presets(problems);
    for (std::string& text : problems) tell(std::move(text), true);
}

}  // namespace throng::ui
