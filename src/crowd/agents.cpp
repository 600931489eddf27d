#include "crowd/agents.hpp"

namespace throng::crowd {
namespace {

/// Leaves room in 32 bits to add a world's width and a range to any position.
constexpr double kMostUnits = 0x1p29;
constexpr double kFinestUnit = 0x1p-20;

}  // namespace

Frame::Frame(const Box& bounds, bool wraps) : wrap(wraps) {
    if (bounds.empty()) return;
    const Point metres = bounds.size();
    origin = bounds.min;
    unit = kFinestUnit;
    while (std::max(metres.x, metres.y) > unit * kMostUnits) unit *= 2;
    size = glm::max(Spot(metres / unit), Spot(1));
}

int32_t packed(const Traits& traits) {
    const auto code = [](float factor) {
        const float held = factor > 0 ? std::min(factor, Traits::kLargestFactor) : 0;
        return static_cast<int32_t>(std::lround(held / kTraitUnit));
    };
    int32_t word = 0;
    kSpeedTrait.set(word, code(traits.speed));
    kReactionTrait.set(word, code(traits.reaction));
    return word;
}

void Agents::resize(size_t new_count) {
    count = new_count;
    const auto pad = [&](auto& column) {
        column.resize(count + kPadding);
        std::fill_n(column.data() + count, kPadding, 0);
    };
    for_each_column(pad, *this);
}

void Agents::transfer(Archive& archive) {
    archive("count", count);
    const auto column = [&](std::string_view name, auto& values) {
        archive.column(name, values, count + kPadding);
    };
    column("x", x);
    column("y", y);
    column("vx", vx);
    column("vy", vy);
    column("id", id);
    column("timers", timers);
    column("traits", traits);
    for (size_t n = 0; n < extra.size(); ++n) column(extra_names[n], extra[n]);
}

}  // namespace throng::crowd
