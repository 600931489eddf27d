// Reads TOML into a Document.
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/scenario/document.hpp"

namespace throng {
namespace {

constexpr int kDeepestKey = 8;

/// The parser recurses once for each part of a dotted key, with no limit of its own.
void refuse_deep_keys(std::string_view text, const std::string& file) {
    constexpr int kMostDots = 200;
    int line = 1;
    int dots = 0;
    bool in_comment = false;
    for (const char letter : text) {
        in_comment = letter != '\n' && (in_comment || letter == '#');
        line += letter == '\n' ? 1 : 0;
        if (letter == '\n' || letter == ',' || letter == '=') dots = 0;
        if (letter == '.' && !in_comment && ++dots > kMostDots)
            throw InputError("{}:{}: keys are nested too deeply", file, line);
    }
}

/// What people most often get wrong, for which the parser's own words are no help.
std::string_view syntax_hint(std::string_view line) {
    if (line.find("\u00a0") != std::string_view::npos) return "; the line holds a no-break space";
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos) return "";
    const std::string_view value = trimmed(line.substr(equals + 1, line.find('#') - equals - 1));
    if (value.empty()) return "; the value is missing";
    if (value.find('\\') != std::string_view::npos) return "; write a path with /, also on Windows";
    const auto first = static_cast<unsigned char>(value[0]);
    if (std::isdigit(first) && value.find(',') != std::string_view::npos)
        return "; write a point for decimals, and no mark between thousands";
    if (std::isalpha(first) || first >= 0x80)
        return "; text takes straight quotes, and true and false are in lower case";
    if (std::isdigit(first)) return "; a number with a unit takes quotes, as in \"50 km/h\"";
    return "";
}

toml::table parse_toml(std::string_view text, const std::string& file) {
    refuse_deep_keys(text, file);
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        const std::vector<std::string_view> lines = split_at(text, '\n');
        const size_t number = std::clamp<size_t>(error.source().begin.line, 1, lines.size());
        const std::string_view line = trimmed(lines[number - 1]);
        throw InputError("{}:{}: not valid TOML: {}{}\n    {}", file, number, error.description(),
                         syntax_hint(line), line.substr(0, 100));
    }
}

std::optional<double> number_in(const toml::node& node) {
    if (const auto* text = node.as_string()) return parse_number(text->get());
    if (const auto* integer = node.as_integer()) return static_cast<double>(integer->get());
    return node.value_exact<double>();
}

std::optional<Point> pair_in(const toml::node& node) {
    const toml::array* pair = node.as_array();
    if (!pair || pair->size() != 2) return std::nullopt;
    const std::optional<double> x = number_in((*pair)[0]);
    const std::optional<double> y = number_in((*pair)[1]);
    return x && y ? std::optional(Point{*x, *y}) : std::nullopt;
}

std::optional<Point> coordinates_in(const toml::node& node) {
    const toml::table* table = node.as_table();
    if (!table || table->size() != 2) return std::nullopt;
    std::optional<double> longitude;
    std::optional<double> latitude;
    for (const auto& [key, value] : *table) {
        if (lower_case(key.str()) == "lon") longitude = number_in(value);
        if (lower_case(key.str()) == "lat") latitude = number_in(value);
    }
    return longitude && latitude ? std::optional(Point{*longitude, *latitude}) : std::nullopt;
}

/// What `read` makes of each element, if it can read them all.
template <class Read>
auto each_of(const toml::array& array, const Read& read) {
    using Item = typename std::invoke_result_t<Read, const toml::node&>::value_type;
    std::optional<std::vector<Item>> items{std::in_place};
    for (const toml::node& element : array) {
        const std::optional<Item> item = read(element);
        if (!item) return decltype(items)();
        items->push_back(*item);
    }
    return items;
}

std::optional<std::string> word_in(const toml::node& node) {
    if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
    return node.value_exact<std::string>();
}

std::vector<std::string> words_in(const toml::node& node) {
    if (std::optional<std::string> word = word_in(node)) return {std::move(*word)};
    return (node.is_array() ? each_of(*node.as_array(), word_in) : std::nullopt)
        .value_or(std::vector<std::string>());
}

std::optional<DocumentValue> value_in(const toml::node& node) {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* flag = node.as_boolean()) return flag->get();
    if (const auto number = number_in(node)) return *number;
    if (const auto place = coordinates_in(node)) return Places{{*place}, true};
    const toml::array* array = node.as_array();
    if (!array) return std::nullopt;
    if (auto numbers = each_of(*array, number_in)) return *numbers;
    if (auto words = each_of(*array, word_in)) return *words;
    if (auto points = each_of(*array, pair_in)) return Places{*points, false};
    if (auto points = each_of(*array, coordinates_in)) return Places{*points, true};
    return std::nullopt;
}

int line_of(const toml::node& node) {
    return static_cast<int>(node.source().begin.line);
}

/// Where each ".000" ends. The parser counts columns in letters, not in bytes.
std::vector<toml::source_position> ends_of_three_zeros(std::string_view text) {
    std::vector<toml::source_position> ends;
    toml::source_position place{1, 1};
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '.' && text.substr(i, 4) == ".000") ends.push_back({place.line, place.column + 4});
        if ((static_cast<unsigned char>(text[i]) & 0xc0U) != 0x80) ++place.column;
        if (text[i] == '\n') place = {place.line + 1, 1};
    }
    return ends;
}

class Flattener {
public:
    Flattener(std::string_view text, const std::string& file)
        : three_zeros_(ends_of_three_zeros(text)), file_(file) {}

    Document flatten(const toml::table& root) const {
        DocumentEntry all = entry_of("", root, 0);
        return {std::move(all.fields), std::move(all.parts)};
    }

private:
    /// The file has depth 0, its entries 1 and their parts 2.
    DocumentEntry entry_of(const std::string& name, const toml::table& table, int depth) const {
        DocumentEntry entry{.table = name, .line = line_of(table)};
        collect(table, "", depth, entry);
        std::ranges::stable_sort(entry.fields, {}, &DocumentField::line);
        std::ranges::stable_sort(entry.parts, {}, &DocumentEntry::line);
        std::set<std::string_view> seen;
        for (const DocumentField& field : entry.fields) {
            if (!seen.insert(field.key).second)
                throw InputError("{}:{}: {} is given twice", file_, field.line, field.key);
        }
        return entry;
    }

    /// 1.000 stays text, which a count refuses and any other number takes for 1.
    std::optional<DocumentValue> as_typed(const toml::node& node) const {
        const double number = node.value_exact<double>().value_or(0);
        const toml::source_region& place = node.source();
        if (number < 1 || number > 999 || number != std::floor(number)) return value_in(node);
        std::string text = fmt::format("{:.3f}", number);
        const bool is_typed_so = place.end.column - place.begin.column == text.size() &&
                                 std::ranges::binary_search(three_zeros_, place.end);
        return is_typed_so ? DocumentValue(std::move(text)) : value_in(node);
    }

    void collect(const toml::table& table, const std::string& prefix, int depth, DocumentEntry& entry) const {
        for (const auto& [name, node] : table) {
            const std::string key = prefix + lower_case(name.str());
            if (std::optional<DocumentValue> value = as_typed(node)) {
                entry.fields.push_back({key, std::move(*value), line_of(node), words_in(node)});
            } else if (node.is_table() && std::ranges::count(key, '.') < kDeepestKey) {
                collect(*node.as_table(), key + ".", depth, entry);
            } else if (depth < 2 && node.is_array_of_tables()) {
                for (const toml::node& part : *node.as_array())
                    entry.parts.push_back(entry_of(key, *part.as_table(), depth + 1));
            } else {
                throw InputError(
                    "{}:{}: {} holds neither a number, text, true or false, nor a list of numbers or of "
                    "places [x, y]",
                    file_, line_of(node), key);
            }
        }
    }

    std::vector<toml::source_position> three_zeros_;
    const std::string& file_;
};

}  // namespace

Document parse_document(std::string_view text, const std::string& file) {
    return Flattener(text, file).flatten(parse_toml(text, file));
}

}  // namespace throng
