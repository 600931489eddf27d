// What SUMO's files ask for and do not get.
#pragma once

#include <map>
#include <set>

#include "io/xml.hpp"

namespace throng::sumo {

/// Gathers what the files ask for and Throng does not do, to name each thing once.
class Unsupported {
public:
    void add(const XmlElement& element, std::string_view what);
    void add_element(const XmlElement& element);
    /// Those that nothing has asked for, unless they only concern looks or outputs.
    void add_unread_attributes(const XmlElement& element);
    /// The first fault of each outcome is named, and the others are counted.
    void add_fault(std::string_view outcome, std::string_view fault);
    /// For what a scenario can run without: an InputError from `read` becomes a warning, which ends in
    /// `outcome`. Returns whether there was none.
    bool tolerate(std::string_view outcome, FunctionRef<void()> read);
    /// A sentence for each file, and one for each kind of fault.
    std::vector<std::string> warnings() const;

private:
    struct Faults {
        std::string first;
        size_t count = 0;
    };

    std::set<std::string, std::less<>> known_;
    std::map<std::string, std::string> lists_;  ///< by file
    std::map<std::string, Faults> faults_;      ///< by outcome
};

}  // namespace throng::sumo
