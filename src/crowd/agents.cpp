#include "crowd/agents.hpp"

#include "core/error.hpp"

namespace throng::crowd {
namespace {

/// Leaves room in 32 bits to add a world's width and a range to any position.
constexpr double kMostUnits = 0x1p29;
constexpr double kFinestUnit = 0x1p-20;

template <class Visit>
void for_each_column(Agents& agents, const Visit& visit) {
    for (auto* column : {&agents.x, &agents.y, &agents.id, &agents.timers, &agents.traits}) visit(*column);
    visit(agents.vx);
    visit(agents.vy);
    for (auto& column : agents.extra) visit(column);
}

}  // namespace

Frame::Frame(const World& world) : wrap(world.wrap) {
    if (world.bounds.empty()) return;
    const Point metres = world.bounds.size();
    origin = world.bounds.min;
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
    for_each_column(*this, [&](auto& column) {
        column.resize(count + kPadding);
        std::fill_n(column.data() + count, kPadding, 0);
    });
}

void Agents::transfer(Archive& archive) {
    archive(count);
    for_each_column(*this, [&](auto& column) {
        archive(column);
        if (column.size() != count + kPadding) throw InputError("the saved crowd is damaged");
    });
}

}  // namespace throng::crowd
