#include "io/plan/dxf_groups.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace throng {
namespace {

constexpr std::array<std::string_view, 13> kTypesRead{"LINE",   "LWPOLYLINE", "POLYLINE", "VERTEX", "SEQEND",
                                                      "ARC",    "CIRCLE",     "ELLIPSE",  "INSERT", "BLOCK",
                                                      "ENDBLK", "LAYER",      "$INSUNITS"};
constexpr std::array<std::string_view, 5> kShapesNotRead{"SPLINE", "MLINE", "3DFACE", "REGION", "3DSOLID"};
/// Names, and then numbers.
constexpr std::array kNameCodes{2, 8};
constexpr std::array kNumberCodes{10, 11, 20, 21, 40, 41, 42, 44, 45, 50, 51, 62, 67, 70, 71, 230};

/// An entity, a table's record or a variable: a group with code 0 or 9, and those up to the next.
struct DxfRecord {
    std::string type;
    size_t line = 0;
    std::string groups;
    size_t xs = 0;
    size_t ys = 0;
};

void add_group(DxfRecord& record, int code, std::string_view value) {
    constexpr size_t kLongestName = 255;
    constexpr double kLargest = 1e12;
    if (std::ranges::count(kTypesRead, record.type) == 0) return;
    if (std::ranges::count(kNameCodes, code) > 0) {
        record.groups += fmt::format("{}\n{}\n", code, value.empty() ? "0" : value.substr(0, kLongestName));
    } else if (std::ranges::count(kNumberCodes, code) > 0) {
        // No mark parts thousands in DXF, so a comma is a decimal one.
        std::string digits(value);
        std::ranges::replace(digits, ',', '.');
        const std::optional<double> number = parse_number(digits);
        if (!number || std::abs(*number) > kLargest)
            throw InputError("group {} of a {} takes a number, not '{}'", code, record.type,
                             value.substr(0, 40));
        record.groups += fmt::format("{}\n{}\n", code, *number);
        record.xs += code == 10 ? 1 : 0;
        record.ys += code == 20 ? 1 : 0;
    }
}

void finish(const DxfRecord& record, CheckedDxf& checked) {
    if (std::ranges::count(kShapesNotRead, record.type) > 0) ++checked.passed_over[record.type];
    if (std::ranges::count(kTypesRead, record.type) == 0) return;
    if (record.xs != record.ys)
        throw InputError("the {} at line {} has {} x and {} y coordinates", record.type, record.line,
                         record.xs, record.ys);
    if (record.type == "LWPOLYLINE" && record.xs == 0) return;
    checked.text += fmt::format("{}\n{}\n", record.type.starts_with('$') ? 9 : 0, record.type);
    if (record.type == "LWPOLYLINE") checked.text += fmt::format("90\n{}\n", record.xs);
    checked.text += record.groups;
}

}  // namespace

CheckedDxf check_dxf(std::string_view text, const std::string& path) {
    CheckedDxf checked;
    DxfRecord record;
    size_t line = 0;
    const auto next_line = [&] {
        const std::string_view taken = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(taken.size() + 1, text.size()));
        ++line;
        return trimmed(taken);
    };
    try {
        while (record.type != "EOF") {
            if (text.empty()) throw InputError("the drawing has no EOF; the file may be cut short");
            const std::string_view word = next_line();
            if (word.empty()) continue;
            const double code = parse_number(word).value_or(-1);
            if (code < 0 || code > 1071 || code != std::floor(code))
                throw InputError("'{}' stands where a group's code should", word.substr(0, 40));
            const std::string_view value = next_line();
            if (code != 0 && code != 9) {
                add_group(record, static_cast<int>(code), value);
                continue;
            }
            finish(record, checked);
            record = {std::string(value), line};
            for (char& letter : record.type)
                letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
        }
    } catch (const InputError& error) {
        throw InputError("{}:{}: {}", path, line, error.what());
    }
    checked.text += "0\nEOF\n";
    return checked;
}

}  // namespace throng
