// The names of files, as SUMO's files give them.
#pragma once

#include <map>

#include "io/xml.hpp"

namespace throng::sumo {

/// With each ${NAME} replaced by that variable of the environment. One that is not set stays as it is.
std::string with_variables(std::string_view text);

/// The files that an attribute lists, from the folder of the file that it is in. Throws InputError if one is
/// missing.
std::vector<std::string> files_named(const XmlElement& element, std::string_view attribute);

/// All results go into one folder, so outputs lose theirs. Files that were distinct stay so.
class OutputNames {
public:
    /// Empty where the attribute asks for no file.
    std::string name_in(const XmlElement& element, std::string_view attribute);

private:
    std::map<std::string, std::string> names_;  ///< by path
    std::map<std::string, size_t> uses_;        ///< by name, in lower case
};

}  // namespace throng::sumo
