// The search for the largest population that a machine can carry.
#pragma once

#include <algorithm>
#include <optional>

namespace throng {

/// Doubles the count while it holds, and then narrows down to within a twentieth.
class Ramp {
public:
    Ramp(int first, int most) : first_(std::min(first, most)), most_(most) {}

    /// The count to try; nothing once the search is over.
    std::optional<int> next() const {
        if (held_ == most_) return std::nullopt;
        if (failed_ == 0) return held_ == 0 ? first_ : held_ + std::min(held_, most_ - held_);
        if (failed_ - held_ <= std::max(1, held_ / 20)) return std::nullopt;
        return held_ + (failed_ - held_) / 2;
    }
    void report(int count, bool holds) { (holds ? held_ : failed_) = count; }
    /// 0 if none did.
    int largest_held() const { return held_; }

private:
    int first_;
    int most_;
    int held_ = 0;
    int failed_ = 0;
};

}  // namespace throng
