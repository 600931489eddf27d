// A file may hold several geometries, one after another. GEOS reads one, and would pass over the rest.
#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/plan/geos.hpp"
#include "io/scenario/scenario_file.hpp"

namespace throng {
namespace {

/// The length of the geometry that `text` begins with.
size_t length_of_geometry(std::string_view text) {
    constexpr int kDeepest = 16;  // GEOS recurses with no limit of its own
    int depth = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '(' && ++depth > kDeepest)
            throw InputError("brackets are nested more than {} deep", kDeepest);
        if (text[i] == ')' && --depth < 0) throw InputError("a bracket is closed that was not opened");
        if (text[i] == ')' && depth == 0) return i + 1;
        if (depth == 0 && lower_case(text.substr(i, 5)) == "empty") return i + 5;
    }
    if (depth > 0) throw InputError("a bracket is not closed; the file may be cut short");
    throw InputError("'{}' is no WKT, such as POLYGON ((0 0, 9 0, 9 9, 0 0))",
                     text.substr(0, std::min<size_t>(text.find('\n'), 40)));
}

}  // namespace

Drawing read_wkt(std::string_view text, const std::string& path) {
    if (std::cmp_greater(std::ranges::count(text, ',') + std::ranges::count(text, '('), 2 * kMostPlanPoints))
        throw InputError("{}: the plan has more than the limit of {} points", path, kMostPlanPoints);
    Drawing drawing;
    ptrdiff_t line = 1;
    const auto pass = [&](size_t length) {
        line += std::ranges::count(text.substr(0, length), '\n');
        text.remove_prefix(std::min(length, text.size()));
    };
    // Spreadsheets put quotes round a geometry, and PostGIS its reference system before it.
    for (constexpr std::string_view kBetween = " \t\n\",;";
         pass(text.find_first_not_of(kBetween)), !text.empty();) {
        if (lower_case(text.substr(0, 5)) == "srid=") {
            if (text.substr(5).starts_with("4326"))
                throw InputError("{}:{}: SRID 4326 is in degrees, and a floor plan must be in metres", path,
                                 line);
            pass(text.find(';'));
            continue;
        }
        size_t length = 0;
        blame(fmt::format("{}:{}", path, line), [&] {
            length = length_of_geometry(text);
            add_wkt(std::string(text.substr(0, length)), drawing.lines);
        });
        pass(length);
    }
    return drawing;
}

}  // namespace throng
