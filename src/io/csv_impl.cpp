#include <boost/spirit/home/x3.hpp>

#include "core/error.hpp"
#include "io/csv.hpp"

namespace throng {

namespace x3 = boost::spirit::x3;

std::vector<std::string_view> csv_rows(std::string_view text) {
    std::vector<std::string_view> rows;
    const auto keep = [&](auto& row) { rows.emplace_back(x3::_attr(row).begin(), x3::_attr(row).end()); };
    const auto quoted = '"' >> *~x3::char_('"') >> -x3::lit('"');
    x3::parse(text.begin(), text.end(), x3::raw[*(quoted | ~x3::char_('\n'))][keep] % '\n');
    return rows;
}

std::vector<std::string> csv_cells(std::string_view row, char separator) {
    std::vector<std::string> cells(1);
    const auto keep = [&](auto& letter) { cells.back() += x3::_attr(letter); };
    const auto next = [&](auto& /*separator*/) { cells.emplace_back(); };
    const auto plain = (~x3::char_('"'))[keep];
    const auto quoted = '"' >> *(plain | ('"' >> x3::char_('"')[keep])) >> '"';
    if (!x3::parse(row.begin(), row.end(), *(x3::lit(separator)[next] | plain | quoted) >> x3::eoi))
        throw InputError("a quote is not closed");
    return cells;
}

}  // namespace throng
