// Copies columns in a new order that is mostly the old one. Most agents end up beside those that they were
// beside, so a vector's worth of them is picked from two vectors of the old column. The few from elsewhere
// are copied one by one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace throng::crowd {

class Shuffle {
public:
    /// `order` holds the old index of each new place, and must last until the copies are made.
    void plan(std::span<const int32_t> order);
    /// `from` needs the padding of Agents.
    void copy(const int32_t* from, int32_t* to) const;
    void copy(const float* from, float* to) const;

    /// For vectors of the width in use.
    struct Plan {
        std::span<const int32_t> order;
        std::vector<int32_t> bases;   ///< by new vector: where its two old ones begin
        std::vector<int32_t> strays;  ///< the new places that those do not serve, and room for more
        size_t stray_count = 0;
    };

private:
    Plan plan_;
};

}  // namespace throng::crowd
