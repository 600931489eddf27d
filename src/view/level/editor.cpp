#include "view/level/editor.hpp"

#include <algorithm>

#include "core/error.hpp"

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

SetParams changes_between(Params from, Params to) {
    const ParamTable before = table_of(from);
    const ParamTable after = table_of(to);
    SetParams changed;
    for (size_t i = 0; i < after.all().size(); ++i) {
        const Param& param = after.all()[i];
        if (param.get() != before.all()[i].get()) changed.changes.push_back({param.key(), param.get()});
    }
    return changed;
}

Params with_values(const Params& params, const SetParams& values) {
    Params changed = params;
    const ParamTable table = table_of(changed);
    for (const SetParam& value : values.changes) table.at(value.key).set(value.value);
    push_distances(params, changed);
    // The world's keys may contradict each other on the way from one world to the next; a restart checks
    // them.
    validate(changed.traffic);
    return changed;
}

std::string words_for(const DocumentEntry& entry) {
    std::string words = entry.table;
    std::ranges::replace(words, '_', ' ');
    return words;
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

void Editor::open(const LevelStart& start) {
    start_ = start;
    saved_history_ = latest_ = history_ = History(start.level);
    params_ = saved_ = opened_ = start.level.params;
    run_lacks_entries_ = !start.faults.empty();
}

void Editor::follow(Params running, const History& history) {
    if (!requests_.empty()) return;
    history_ = history;
    copy_params(std::move(running), params_, false);
    copy_params(level().params, params_, true);
}

void Editor::restarted(const History& history, const LevelStart& start) {
    start_ = start;
    run_lacks_entries_ = !start.faults.empty();
    params_ = level().params;
    if (history != history_) send(start.level, changes_between(start.level.params, params_), false);
}

void Editor::restart_failed() {
    run_lacks_entries_ = true;
    ask(Amend{history_, {}, true});
}

ParamValue Editor::saved_value(const Param& param) const {
    return saved_table_.all()[&param - table_.all().data()].get();
}

const Faults& Editor::faults() const {
    static const Faults kNone;
    return start_.level.entries == level().entries ? start_.faults : kNone;
}

void Editor::mark_saved(const History& history, const Faults& faults) {
    saved_ = history.level().params;
    saved_history_ = history;
    if (history != history_) return;
    latest_ = history;
    start_.level = history.level();
    start_.faults = faults;
    run_lacks_entries_ = run_lacks_entries_ || !faults.empty();
}

std::optional<std::string> Editor::fault_of(const DocumentEntry& entry, size_t index,
                                            std::vector<KeyInfo>& keys) const {
    EntryChecker checker(*world(), level().params);
    const std::string name = name_of(entry);
    for (size_t i = 0; i < entries().size(); ++i) {
        const DocumentEntry& other = entries()[i];
        const bool is_namesake = !name.empty() && other.table == entry.table && name_of(other) == name;
        if (i != index && (is_namesake || other.table == "vehicle_type")) checker.add(other);
    }
    return checker.add(entry, &keys);
}

std::vector<KeyInfo> Editor::check(const DocumentEntry& entry, size_t index) const {
    std::vector<KeyInfo> keys;
    if (const std::optional<std::string> fault = fault_of(entry, index, keys)) throw InputError("{}", *fault);
    return keys;
}

std::vector<KeyInfo> Editor::keys_of(size_t index) const {
    const DocumentEntry& entry = entries().at(index);
    std::vector<KeyInfo> keys;
    fault_of(entry, index, keys);
    // The reader stops at a fault, before the key that would mend it.
    for (const DocumentField& field : entry.fields) {
        if (std::ranges::count(keys, field.key, &KeyInfo::key) == 0) keys.push_back({field.key});
    }
    return keys;
}

History Editor::with(const std::string& label, Level level) const {
    History next = history_;
    next.add({label, std::move(level), gesture_});
    return next;
}

void Editor::send(const Level& from, SetParams changes, bool must_restart) {
    if (must_restart ||
        (from.entries != level().entries && (run_lacks_entries_ || needs_restart(from, level())))) {
        ask(Restart{});
        return;
    }
    std::erase_if(changes.changes,
                  [&](const SetParam& value) { return table_.at(value.key).info().restart; });
    ask(Amend{history_, std::move(changes)});
}

void Editor::go_to(History next, bool must_restart) {
    const Level from = level();
    const Params before = params_;
    params_ = with_values(params_, changes_between(from.params, next.level().params));
    latest_ = history_ = std::move(next);
    send(from, changes_between(before, params_), must_restart);
}

void Editor::set(const std::string& label, const SetParams& values) {
    const Params tuned = with_values(params_, values);
    const SetParams changes = changes_between(params_, tuned);
    if (changes.changes.empty()) return;
    // A script may have taken the run's values away from the level's.
    latest_ = history_ = with(label, {with_values(level().params, changes), level().entries});
    params_ = tuned;
    send(level(), changes, false);
}

void Editor::edit_entries(const std::string& label, FunctionRef<void(Entries&)> edit) {
    Entries edited = entries();
    edit(edited);
    go_to(with(label, {level().params, std::make_shared<const Entries>(std::move(edited))}));
}

size_t Editor::add(DocumentEntry entry) {
    check(entry, entries().size());
    end_gesture();
    edit_entries("Add " + words_for(entry), [&](Entries& all) { add_entry(all, std::move(entry)); });
    return entries().size() - 1;
}

size_t Editor::duplicate(size_t index, Point offset) {
    return add(moved(copy_of(entries().at(index), entries()), offset));
}

void Editor::replace(const std::string& label, size_t index, DocumentEntry entry) {
    if (text_of(entry) == text_of(entries().at(index))) return;
    check(entry, index);
    end_gesture();
    edit_entries(fmt::format("{} {}", label, words_for(entry)),
                 [&](Entries& all) { replace_entry(all, index, std::move(entry)); });
}

void Editor::type_key(size_t index, const KeyInfo& key, std::string_view typed) {
    DocumentEntry entry = entries().at(index);
    ui::type_key(entry, key, typed);
    const std::vector<KeyInfo> keys = check(entry, index);
    // "30 km/h" is kept as the number that it stands for, and a latitude as metres.
    const auto read = std::ranges::find(keys, key.key, &KeyInfo::key);
    const auto field = std::ranges::find(entry.fields, key.key, &DocumentField::key);
    if (field != entry.fields.end() && read != keys.end() && read->value)
        field->value = to_document_value(*read->value);
    if (field != entry.fields.end() && std::holds_alternative<Places>(field->value)) {
        const Line places = places_in(*field, world()->world);
        field->value = places.size() == 1 ? to_document_value(places.front()) : Places{places};
    }
    set_points(entry, points_of(entry));
    replace("Edit", index, std::move(entry));
}

void Editor::remove(size_t index) {
    end_gesture();
    edit_entries("Delete " + words_for(entries().at(index)), [&](Entries& all) { remove_entry(all, index); });
}

void Editor::cut_door(const Doorway& doorway) {
    end_gesture();
    edit_entries("Door", [&](Entries& all) { ui::cut_door(all, doorway); });
}

void Editor::erase(int floor, Point centre, double radius) {
    Level next = level();
    Entries edited = entries();
    const std::span<const Rock> generated = world()->world.obstacles.rocks();
    const auto is_touched = [&](const Rock& rock) {
        return glm::distance(rock.at, centre) < radius + rock.radius;
    };
    if (floor == 0 && next.params.generated_rocks && std::ranges::any_of(generated, is_touched)) {
        next.params.generated_rocks = false;
        for (const Rock& rock : generated) {
            edited.push_back(new_entry("rock", {rock.at}, 0, {}));
            set_key(edited.back(), "radius", to_millimetres(Point(rock.radius)).x);
        }
    }
    if (!erase_in_disc(edited, floor, centre, radius)) return;
    next.entries = std::make_shared<const Entries>(std::move(edited));
    go_to(with("Erase", std::move(next)));
}

void Editor::note_erased(const Scenario& left, uint64_t gesture) {
    Entries kept = entries();
    keep_agents(kept, left);
    Revision revision{"Erase", {level().params, std::make_shared<const Entries>(std::move(kept))}, gesture};
    Params& params = revision.level.params;
    params.boids.count = left.params.boids.count;
    params.lizards.count = left.params.lizards.count;
    revision.erases_agents = !changes_between(level().params, params).changes.empty();
    const bool is_same = std::ranges::equal(entries(), *revision.level.entries, {}, text_of, text_of);
    if (is_same && !revision.erases_agents) return;
    history_.add(std::move(revision));
    latest_ = history_;
    ask(Amend{history_, {}, true});
}

void Editor::set_rule(const std::string& label, const TrafficCommand& command) {
    edit_entries(label, [&](Entries& all) { set_traffic_rule(all, command, *world()); });
}

void Editor::undo() {
    if (!history_.to_undo()) return;
    end_gesture();
    History next = history_;
    next.undo();
    go_to(std::move(next), history_.to_undo()->erases_agents);
}

void Editor::redo() {
    if (!history_.to_redo()) return;
    end_gesture();
    History next = history_;
    next.redo();
    go_to(std::move(next), history_.to_redo()->erases_agents);
}

}  // namespace throng::ui
