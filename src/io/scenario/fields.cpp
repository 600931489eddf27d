#include "io/scenario/fields.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace throng {
namespace {

constexpr double kFarthestPlace = 1e7;  // m

Point projected(const DocumentField& field, Point coordinates, const World& world) {
    if (!world.map->projection)
        throw InputError("{} is given by latitude and longitude, which needs a real map", field.key);
    const bool on_earth = std::abs(coordinates.y) <= 90 && std::abs(coordinates.x) <= 180;
    const Point place =
        on_earth ? world.map->projection->to_world({coordinates.y, coordinates.x}) : Point(NAN);
    constexpr double kMargin = 20'000;
    if (world.bounds.grown(kMargin).contains(place)) return place;
    throw InputError("{}: lat = {}, lon = {} lies far outside the map", field.key, coordinates.y,
                     coordinates.x);
}

}  // namespace

Polygon rectangle_between(Point a, Point b) {
    const Box box = Box::spanning(a, b);
    return {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
}

std::vector<Point> places_in(const DocumentField& field, const World& world) {
    Places places;
    const auto* pair = std::get_if<std::vector<double>>(&field.value);
    if (pair && pair->size() == 2) places.points = {{(*pair)[0], (*pair)[1]}};
    if (const auto* given = std::get_if<Places>(&field.value)) places = *given;
    if (places.points.empty())
        throw InputError("{} takes places written as [x, y], or as {{lat = 60.17, lon = 24.94}}", field.key);
    for (Point& place : places.points) {
        if (places.geographic) place = projected(field, place, world);
        if (!Box::around({}, kFarthestPlace).contains(place)) {
            throw InputError("{}: [{}, {}] is out of range: x and y take -{} to {} m", field.key, place.x,
                             place.y, kFarthestPlace, kFarthestPlace);
        }
    }
    return places.points;
}

DocumentField* Fields::open(std::string_view key) {
    if (!reading()) return &entry_.fields.emplace_back(DocumentField{.key = std::string(key)});
    declared_.emplace_back(key);
    const auto found = std::ranges::find(entry_.fields, key, &DocumentField::key);
    if (found == entry_.fields.end()) return nullptr;
    line_ = found->line;
    return &*found;
}

void Fields::report_missing(std::string_view key) {
    line_ = entry_.line;
    for (const DocumentField& field : entry_.fields) {
        const std::string hint = suggestion(field.key, {&key, 1});
        if (hint.empty() || std::ranges::count(declared_, field.key) > 0) continue;
        line_ = field.line;
        throw InputError("[[{}]] needs the key '{}', and has '{}'{}", entry_.table, key, field.key, hint);
    }
    throw InputError("[[{}]] needs the key '{}'", entry_.table, key);
}

void Fields::refuse_undeclared() {
    const std::vector<std::string_view> known(declared_.begin(), declared_.end());
    for (const DocumentField& field : entry_.fields) {
        if (std::ranges::count(known, field.key) > 0) continue;
        line_ = field.line;
        throw InputError("unknown key '{}' in [[{}]]{}", field.key, entry_.table,
                         suggestion(field.key, known));
    }
    for (const DocumentEntry& part : entry_.parts) {
        if (std::ranges::count(declared_parts_, part.table) > 0) continue;
        line_ = part.line;
        throw InputError("[[{}]] takes no list of tables '{}'{}", entry_.table, part.table,
                         suggestion(part.table, declared_parts_));
    }
}

void Fields::parts(std::string_view key, size_t count, FunctionRef<void(Fields&, size_t)> declare) {
    declared_parts_.push_back(key);
    if (!reading()) entry_.parts.insert(entry_.parts.end(), count, DocumentEntry{std::string(key)});
    size_t index = 0;
    for (DocumentEntry& part : entry_.parts) {
        if (part.table != key) continue;
        Fields fields(part, scenario_);
        fields.roads_ = roads_;
        fields.point_at_entry();
        try {
            declare(fields, index++);
            if (reading()) fields.refuse_undeclared();
        } catch (const InputError&) {
            line_ = fields.line_;
            throw;
        }
    }
}

void Fields::exchange_param(DocumentField& text, const Param& param) const {
    if (reading()) {
        param.set(to_param_value(text));
    } else {
        text.value = to_document_value(param.get());
    }
}

double Fields::exchange_whole_number(DocumentField& text, double number, const ParamInfo& info) const {
    exchange_param(text, Param(text.key, &number, info));
    if (number != std::floor(number)) throw InputError("{} takes a whole number, not {}", text.key, number);
    return number;
}

void Fields::exchange(DocumentField& text, ParamValue& value, const ParamInfo& /*info*/) const {
    if (!reading()) text.value = to_document_value(value);
    value = to_param_value(text);
}

void Fields::exchange(DocumentField& text, Point& place, const ParamInfo& /*info*/) {
    if (!reading()) text.value = to_document_value(place);
    const std::vector<Point> places = places_in(text, scenario_.world);
    if (places.size() != 1) throw InputError("{} takes one place, not {}", text.key, places.size());
    place = places.front();
}

void Fields::exchange(DocumentField& text, std::vector<Point>& line, const ParamInfo& /*info*/) {
    if (!reading()) text.value = Places{line};
    line = places_in(text, scenario_.world);
    if (walls_along(line).empty())
        throw InputError("{} takes two different places or more, as in [[0, 0], [10, 5]]", text.key);
}

void Fields::exchange(DocumentField& text, AreaField& area, const ParamInfo& info) {
    Polygon& polygon = area.polygon;
    if (!reading() && polygon.size() == 4 && polygon == rectangle_between(polygon[0], polygon[2]))
        polygon = {polygon[0], polygon[2]};
    exchange(text, polygon, info);
    if (polygon.size() == 2) polygon = rectangle_between(polygon[0], polygon[1]);
    if (polygon.front() == polygon.back()) polygon.pop_back();
    if (signed_area(polygon) == 0)
        throw InputError("{} encloses nothing: give two opposite corners, or a polygon", text.key);
}

void Fields::exchange(DocumentField& text, IdField& field, const ParamInfo& info) const {
    if (std::holds_alternative<double>(text.value) && text.words.size() == 1) text.value = text.words.front();
    exchange_param(text, Param(text.key, &field.id, info));
}

void Fields::exchange(DocumentField& text, std::vector<std::string>& words, const ParamInfo& /*info*/) const {
    if (!reading()) {
        text.value = words.size() == 1 ? DocumentValue(words.front()) : DocumentValue(words);
        return;
    }
    if (text.words.empty()) throw InputError("{} takes text in quotes, or a list of such", text.key);
    words = text.words;
}

void Fields::exchange(DocumentField& text, std::vector<double>& numbers, const ParamInfo& info) const {
    if (!reading()) text.value = numbers;
    const auto* list = std::get_if<std::vector<double>>(&text.value);
    const std::vector<ParamValue> given =
        list ? std::vector<ParamValue>(list->begin(), list->end()) : std::vector{to_param_value(text)};
    numbers.resize(given.size());
    for (size_t i = 0; i < given.size(); ++i) Param(text.key, &numbers[i], info).set(given[i]);
}

}  // namespace throng
