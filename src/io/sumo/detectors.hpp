// What a SUMO scenario asks to have measured.
#pragma once

#include "io/sumo/vehicle_types.hpp"

namespace throng::sumo {

bool is_detector(std::string_view element);

class DetectorReader {
public:
    explicit DetectorReader(Reading& reading) : in_(reading) {}

    /// Adds the detector, or else says why not.
    void take(const XmlElement& element);
    /// Once all types are read.
    void choose_types(const TypeTable& types);

private:
    void make_room_for(const XmlElement& element, const Detector& edge_data);

    Reading& in_;
    std::vector<std::string> type_lists_;  ///< by detector
    size_t edge_data_ = 0;
    size_t edge_data_lanes_ = 0;
};

}  // namespace throng::sumo
