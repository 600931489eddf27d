// What became of an input's contents, for `throng check`.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/archive.hpp"

namespace throng {

enum class Outcome : uint8_t { Read, Guessed, Repaired, LeftOut };

constexpr std::array<std::string_view, 4> kOutcomeNames{"read", "guessed", "repaired", "left out"};

struct ImportNote {
    Outcome outcome = Outcome::Read;
    std::string what;  ///< says whether the ids are of nodes, ways or relations: "ways with missing nodes"
    uint64_t count = 0;
    std::vector<int64_t> ids;  ///< OSM ids; may be empty

    void transfer(Archive& archive) { archive("outcome", outcome, "what", what, "count", count, "ids", ids); }
};

struct ImportReport {
    std::vector<ImportNote> notes;
    /// What the user should hear of even without asking: whole sentences. A snapshot keeps them, so they name
    /// a file without its path.
    std::vector<std::string> warnings;

    /// Counts the object with that id under `what`. An id of 0 is counted but not listed.
    void add(Outcome outcome, std::string_view what, int64_t id);
    void add_count(Outcome outcome, std::string_view what, uint64_t count);
    /// Sorts the ids of each note, and counts each of them once.
    void tidy();
    /// Keeps one of each.
    void warn(std::string sentence);
    /// The first note whose `what` holds `words`; null if there is none.
    const ImportNote* find(std::string_view words) const;
    /// A line for each note, grouped by outcome, with up to `most_ids` of its ids.
    std::string to_text(size_t most_ids) const;

    void transfer(Archive& archive) { archive("notes", notes, "warnings", warnings); }

private:
    ImportNote& note_for(Outcome outcome, std::string_view what);
};

}  // namespace throng
