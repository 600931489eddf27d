// One [[entry]] of a scenario as the editor sees it: keys, and a shape on the map.
#pragma once

#include <optional>

#include "core/polyline.hpp"
#include "io/scenario/fields.hpp"

namespace throng::ui {

enum class Form : uint8_t {
    None,  ///< it has no place
    Point,
    Segment,  ///< two ends
    Path,     ///< two points or more
    Area      ///< two opposite corners, or a polygon
};

/// Null if the entry lacks the key, or holds something else there.
template <class Value>
const Value* value_of(const DocumentEntry& entry, std::string_view key) {
    const auto field = std::ranges::find(entry.fields, key, &DocumentField::key);
    return field == entry.fields.end() ? nullptr : std::get_if<Value>(&field->value);
}
double number_of(const DocumentEntry& entry, std::string_view key, double otherwise = 0);
std::string name_of(const DocumentEntry& entry);
/// One word counts as a list of one.
std::vector<std::string> words_of(const DocumentEntry& entry, std::string_view key);

void set_key(DocumentEntry& entry, std::string_view key, DocumentValue value);
/// With no words it removes the key.
void set_words(DocumentEntry& entry, std::string_view key, std::vector<std::string> words);
void remove_key(DocumentEntry& entry, std::string_view key);
/// As a user would type the value, and from what was typed. Nothing typed removes the key. The latter throws
/// InputError if the text is no value at all.
std::string typed_key(const DocumentEntry& entry, const KeyInfo& key);
void type_key(DocumentEntry& entry, const KeyInfo& key, std::string_view typed);

Form form_of(const DocumentEntry& entry);
Line points_of(const DocumentEntry& entry);
/// Rounds them to the millimetre.
void set_points(DocumentEntry& entry, Line points);
/// The line round an area, or else the points themselves.
Line outline_of(Form form, Line points);
/// 0 on an area, a rock or a road.
double distance_to(const DocumentEntry& entry, Point place);
/// A stair lies on two.
bool lies_on_floor(const DocumentEntry& entry, int floor);

DocumentEntry moved(DocumentEntry entry, Point offset);
/// A point that lands on its neighbour becomes one with it. The two ends of a closed line move together.
DocumentEntry with_point_at(DocumentEntry entry, size_t index, Point place);
DocumentEntry with_point_before(DocumentEntry entry, size_t index, Point place);

/// As it stands in a file.
std::string text_of(const DocumentEntry& entry);
/// As the reader gets it from there.
DocumentEntry as_parsed(const DocumentEntry& entry);

}  // namespace throng::ui
