// Writes a Document as TOML, and converts its values.
#include "io/scenario/document.hpp"

#include "core/error.hpp"
#include "core/overloaded.hpp"

namespace throng {
namespace {

template <class Item>
std::string list_text(const std::vector<Item>& items) {
    std::string text;
    for (const Item& item : items) text += (text.empty() ? "" : ", ") + to_text(item);
    return "[" + text + "]";
}

std::string places_text(const Places& places) {
    if (!places.geographic) return list_text(places.points);
    std::string text;
    for (const Point place : places.points)
        text += fmt::format("{}{{lat = {}, lon = {}}}", text.empty() ? "" : ", ", place.y, place.x);
    return "[" + text + "]";
}

std::string entry_text(const DocumentEntry& entry, const std::string& prefix) {
    std::string text = fmt::format("\n[[{}{}]]\n", prefix, entry.table);
    for (const DocumentField& field : entry.fields)
        text += fmt::format("{} = {}\n", field.key, print_value(field.value));
    for (const DocumentEntry& part : entry.parts) text += entry_text(part, prefix + entry.table + ".");
    return text;
}

}  // namespace

std::string print_value(const DocumentValue& value) {
    return std::visit(Overloaded{[](const Places& places) { return places_text(places); },
                                 []<class Item>(const std::vector<Item>& items) { return list_text(items); },
                                 [](const auto& single) { return to_text(single); }},
                      value);
}

std::string print_document(const Document& document) {
    std::string text;
    std::string_view section;
    for (const DocumentField& field : document.keys) {
        const std::string_view key = field.key;
        const size_t dot = key.rfind('.');
        if (dot != std::string_view::npos && key.substr(0, dot) != section) {
            section = key.substr(0, dot);
            text += fmt::format("\n[{}]\n", section);
        }
        text += fmt::format("{} = {}\n", key.substr(dot + 1), print_value(field.value));
    }
    for (const DocumentEntry& entry : document.entries) text += entry_text(entry, "");
    return text;
}

ParamValue to_param_value(const DocumentField& field) {
    if (const auto* number = std::get_if<double>(&field.value)) return *number;
    if (const auto* flag = std::get_if<bool>(&field.value)) return *flag;
    if (const auto* text = std::get_if<std::string>(&field.value)) return *text;
    const auto* numbers = std::get_if<std::vector<double>>(&field.value);
    if (numbers && numbers->size() == 2) return Point{(*numbers)[0], (*numbers)[1]};
    throw InputError("{} cannot be the list {}", field.key, print_value(field.value).substr(0, 60));
}

DocumentValue to_document_value(const ParamValue& value) {
    return std::visit(Overloaded{[](Point pair) { return DocumentValue(std::vector{pair.x, pair.y}); },
                                 [](const auto& single) { return DocumentValue(single); }},
                      value);
}

}  // namespace throng
