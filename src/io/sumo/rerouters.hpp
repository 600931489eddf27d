// Rerouters that close roads.
#pragma once

#include "io/sumo/reading.hpp"

namespace throng::sumo {

class RerouterReader {
public:
    explicit RerouterReader(Reading& reading) : in_(reading) {}

    /// Adds a diversion for each interval of a <rerouter> that closes an edge. Appends the files that it
    /// read.
    void take(const XmlElement& element, std::vector<std::string>& files);
    /// Once all vehicles are read. A road can only be barred to all, so one that some may use stays open.
    void bar_roads();

private:
    void take_interval(const XmlElement& interval, Diversion diversion);

    Reading& in_;
    std::vector<ClassMask> banned_;  ///< for each closed road of each diversion
    size_t files_read_ = 0;
};

}  // namespace throng::sumo
