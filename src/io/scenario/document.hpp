// A scenario file as written: keys, [[entries]] and the line of each, before they are given any meaning.
#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/params.hpp"

namespace throng {

struct Places {
    std::vector<Point> points;
    bool geographic = false;  ///< x is longitude and y latitude, in degrees

    bool operator==(const Places&) const = default;
};

inline Point to_millimetres(Point place) {
    return glm::round(place * 1000.0) / 1000.0 + 0.0;  // the sum turns −0 into 0
}

using DocumentValue =
    std::variant<double, bool, std::string, std::vector<double>, std::vector<std::string>, Places>;

struct DocumentField {
    std::string key;  ///< in lower case, after the names of its sections: "traffic.length"
    DocumentValue value;
    int line = 0;
    /// If it is text or a whole number, or a list of such: as typed, for ids that only look like numbers.
    std::vector<std::string> words{};
};

struct DocumentEntry {
    std::string table;  ///< "rock" for a [[rock]]
    std::vector<DocumentField> fields;
    int line = 0;
    std::vector<DocumentEntry> parts{};  ///< each [[junction.stage]] of a [[junction]], as table "stage"
};

/// Both lists are in the order of the file.
struct Document {
    std::vector<DocumentField> keys;
    std::vector<DocumentEntry> entries;
};

/// Throws InputError with `file` and the line if `text` is not TOML, or holds what no scenario can.
Document parse_document(std::string_view text, const std::string& file);

std::string print_value(const DocumentValue& value);
std::string print_document(const Document& document);

/// Throws InputError if the value is a list that no parameter takes.
ParamValue to_param_value(const DocumentField& field);
DocumentValue to_document_value(const ParamValue& value);

}  // namespace throng
