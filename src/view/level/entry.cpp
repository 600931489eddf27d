#include "view/level/entry.hpp"

#include <fmt/format.h>

#include <array>

#include "core/error.hpp"
#include "core/text.hpp"

namespace throng::ui {
namespace {

constexpr std::array<std::string_view, 3> kKeysOfOnePlace{"at", "from", "to"};

bool is_one_place(const DocumentField& field) {
    const auto* pair = std::get_if<std::vector<double>>(&field.value);
    return pair && pair->size() == 2 && std::ranges::count(kKeysOfOnePlace, field.key) > 0;
}

/// A list may be typed without its brackets, and a number with its unit without quotes.
DocumentValue parsed_value(std::string_view typed) {
    for (const std::string& text : {std::string(typed), fmt::format("[{}]", typed)}) {
        try {
            const Document document = parse_document("value = " + text, "");
            if (document.keys.size() == 1) return document.keys.front().value;
        } catch (const InputError&) {
            continue;
        }
    }
    return std::string(typed);
}

}  // namespace

double number_of(const DocumentEntry& entry, std::string_view key, double otherwise) {
    const auto* number = value_of<double>(entry, key);
    return number ? *number : otherwise;
}

std::string name_of(const DocumentEntry& entry) {
    const auto* name = value_of<std::string>(entry, "name");
    return name ? *name : "";
}

std::vector<std::string> words_of(const DocumentEntry& entry, std::string_view key) {
    if (const auto* word = value_of<std::string>(entry, key)) return {*word};
    const auto* words = value_of<std::vector<std::string>>(entry, key);
    return words ? *words : std::vector<std::string>();
}

void set_key(DocumentEntry& entry, std::string_view key, DocumentValue value) {
    const auto field = std::ranges::find(entry.fields, key, &DocumentField::key);
    DocumentField fresh{std::string(key), std::move(value)};
    if (field != entry.fields.end()) {
        *field = std::move(fresh);
    } else {
        entry.fields.insert(key == "name" ? entry.fields.begin() : field, std::move(fresh));
    }
}

void set_words(DocumentEntry& entry, std::string_view key, std::vector<std::string> words) {
    if (words.empty()) {
        remove_key(entry, key);
        return;
    }
    set_key(entry, key, words.size() == 1 ? DocumentValue(words.front()) : DocumentValue(std::move(words)));
}

void remove_key(DocumentEntry& entry, std::string_view key) {
    std::erase_if(entry.fields, [&](const DocumentField& field) { return field.key == key; });
}

std::string typed_key(const DocumentEntry& entry, const KeyInfo& key) {
    if (key.value) {
        if (const auto* text = std::get_if<std::string>(&*key.value)) return *text;
    }
    const std::vector<std::string> words = words_of(entry, key.key);
    const auto has_comma = [](const std::string& word) { return word.find(',') != std::string::npos; };
    if (key.kind == KeyInfo::Kind::Words && std::ranges::none_of(words, has_comma))
        return fmt::format("{}", fmt::join(words, ", "));
    const auto field = std::ranges::find(entry.fields, key.key, &DocumentField::key);
    if (field != entry.fields.end()) return print_value(field->value);
    // A default outside the key's range stands for none.
    const double* usual = key.value ? std::get_if<double>(&*key.value) : nullptr;
    return usual && *usual >= key.info.min && *usual <= key.info.max ? to_text(*usual) : "";
}

void type_key(DocumentEntry& entry, const KeyInfo& key, std::string_view typed) {
    typed = trimmed(typed);
    if (typed.empty()) {
        remove_key(entry, key.key);
        return;
    }
    if (key.kind == KeyInfo::Kind::Words && !typed.starts_with('[') && !typed.starts_with('"')) {
        std::vector<std::string> words;
        for (const std::string_view word : split_at(typed, ',')) words.emplace_back(trimmed(word));
        std::erase(words, "");
        set_words(entry, key.key, std::move(words));
        return;
    }
    const bool is_text = key.kind == KeyInfo::Kind::Text || key.kind == KeyInfo::Kind::Number;
    set_key(entry, key.key, is_text ? DocumentValue(std::string(typed)) : parsed_value(typed));
}

Form form_of(const DocumentEntry& entry) {
    if (value_of<Places>(entry, "area") || entry.table == "building") return Form::Area;
    if (entry.table == "road" || entry.table == "wall") return Form::Path;
    const size_t count = points_of(entry).size();
    if (count == 0) return Form::None;
    return count == 1 ? Form::Point : Form::Segment;
}

Line points_of(const DocumentEntry& entry) {
    Line points;
    for (const DocumentField& field : entry.fields) {
        if (const auto* places = std::get_if<Places>(&field.value)) return places->points;
        if (is_one_place(field)) points.push_back(std::get<Point>(to_param_value(field)));
    }
    return points;
}

void set_points(DocumentEntry& entry, Line points) {
    std::ranges::transform(points, points.begin(), to_millimetres);
    auto next = points.begin();
    for (DocumentField& field : entry.fields) {
        if (std::holds_alternative<Places>(field.value)) {
            field.value = Places{std::move(points)};
            return;
        }
        if (is_one_place(field) && next != points.end()) field.value = to_document_value(*next++);
    }
}

Line outline_of(Form form, Line points) {
    if (form != Form::Area || points.size() < 2) return points;
    if (points.size() == 2) points = rectangle_between(points[0], points[1]);
    points.push_back(points.front());
    return points;
}

double distance_to(const DocumentEntry& entry, Point place) {
    constexpr double kLaneWidth = 3.2;  // m
    const Form form = form_of(entry);
    const Line line = outline_of(form, points_of(entry));
    if (line.empty()) return INFINITY;
    if (form == Form::Area && polygon_contains(line, place)) return 0;
    double least = glm::distance(line.front(), place);
    for (size_t i = 1; i < line.size(); ++i)
        least = std::min(least, distance_to_segment(place, line[i - 1], line[i]));
    if (entry.table == "road") least -= kLaneWidth * number_of(entry, "lanes", 1);
    if (entry.table == "rock") least -= number_of(entry, "radius");
    return std::max(least, 0.0);
}

bool lies_on_floor(const DocumentEntry& entry, int floor) {
    const double own = number_of(entry, "floor");
    return entry.table == "picture" || own == floor || (entry.table == "stair" && own + 1 == floor);
}

DocumentEntry moved(DocumentEntry entry, Point offset) {
    Line points = points_of(entry);
    for (Point& point : points) point += offset;
    set_points(entry, std::move(points));
    return entry;
}

DocumentEntry with_point_at(DocumentEntry entry, size_t index, Point place) {
    Line points = points_of(entry);
    const Form form = form_of(entry);
    const bool is_end = index == 0 || index + 1 == points.size();
    if (form == Form::Path && is_end && points.front() == points.back())
        points.front() = points.back() = place;
    points.at(index) = place;
    if (points.size() > (form == Form::Area ? 3 : 2)) {
        points.erase(std::ranges::unique(points).begin(), points.end());
        if (form == Form::Area && points.front() == points.back()) points.pop_back();
    }
    set_points(entry, std::move(points));
    return entry;
}

DocumentEntry with_point_before(DocumentEntry entry, size_t index, Point place) {
    Line points = outline_of(form_of(entry), points_of(entry));
    points.insert(points.begin() + static_cast<ptrdiff_t>(index), place);
    if (form_of(entry) == Form::Area) points.pop_back();
    set_points(entry, std::move(points));
    return entry;
}

std::string text_of(const DocumentEntry& entry) {
    return print_document({.entries = {entry}});
}

DocumentEntry as_parsed(const DocumentEntry& entry) {
    return parse_document(text_of(entry), entry.table).entries.at(0);
}

}  // namespace throng::ui
