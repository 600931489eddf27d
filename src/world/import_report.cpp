#include "world/import_report.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace throng {

ImportNote& ImportReport::note_for(Outcome outcome, std::string_view what) {
    const auto found = std::ranges::find_if(
        notes, [&](const ImportNote& note) { return note.outcome == outcome && note.what == what; });
    return found != notes.end() ? *found : notes.emplace_back(ImportNote{outcome, std::string(what)});
}

void ImportReport::add(Outcome outcome, std::string_view what, int64_t id) {
    ImportNote& note = note_for(outcome, what);
    ++note.count;
    if (id != 0) note.ids.push_back(id);
}

void ImportReport::add_count(Outcome outcome, std::string_view what, uint64_t count) {
    if (count > 0) note_for(outcome, what).count += count;
}

void ImportReport::tidy() {
    for (ImportNote& note : notes) {
        std::ranges::sort(note.ids);
        const auto repeats = std::ranges::unique(note.ids);
        note.count -= repeats.size();
        note.ids.erase(repeats.begin(), repeats.end());
    }
}

void ImportReport::warn(std::string sentence) {
    if (std::ranges::find(warnings, sentence) == warnings.end()) warnings.push_back(std::move(sentence));
}

const ImportNote* ImportReport::find(std::string_view words) const {
    const auto found = std::ranges::find_if(
        notes, [&](const ImportNote& note) { return note.what.find(words) != std::string::npos; });
    return found != notes.end() ? &*found : nullptr;
}

std::string ImportReport::to_text(size_t most_ids) const {
    std::string text;
    for (size_t outcome = 0; outcome < kOutcomeNames.size(); ++outcome) {
        std::string lines;
        for (const ImportNote& note : notes) {
            if (static_cast<size_t>(note.outcome) != outcome) continue;
            lines += fmt::format("{:>9}  {}", note.count, note.what);
            const size_t shown = std::min(most_ids, note.ids.size());
            for (size_t i = 0; i < shown; ++i)
                lines += fmt::format("{}{}", i == 0 ? ": " : ", ", note.ids[i]);
            lines += shown > 0 && shown < note.ids.size() ? ", ...\n" : "\n";
        }
        if (!lines.empty()) text += fmt::format("{}\n{}", kOutcomeNames[outcome], lines);
    }
    return text;
}

}  // namespace throng
