// What a SUMO scenario asks to have measured.
#pragma once

#include "io/sumo/net.hpp"
#include "traffic/detector.hpp"

namespace throng::sumo {

/// All results go into one folder, so outputs lose theirs. Files that were distinct stay so.
class OutputNames {
public:
    /// Empty where the attribute asks for no file.
    std::string name_in(const XmlElement& element, std::string_view attribute);

private:
    std::map<std::string, std::string> names_;  ///< by path
    std::map<std::string, size_t> uses_;        ///< by name, in lower case
};

bool is_detector(std::string_view element);

/// Adds the detector, or else says why not. Its intervals start at `begin` unless it has a time of its own.
void read_detector(const XmlElement& element, const Net& net, double begin, OutputNames& outputs,
                   std::vector<Detector>& detectors, Unsupported& unsupported);

}  // namespace throng::sumo
