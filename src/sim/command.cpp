#include "sim/command.hpp"

#include <algorithm>
#include <bit>
#include <filesystem>

#include "core/random.hpp"
#include "core/text.hpp"

namespace throng {

SetParam SetParam::as_stored() const {
    const auto* path = std::get_if<std::string>(&value);
    if (path == nullptr || lower_case(key) != "world.map") return *this;
    return {key, std::filesystem::path(*path).filename().string()};
}

void SetParam::transfer(Archive& archive) {
    if (archive.is_restoring() || !std::holds_alternative<std::string>(value)) {
        archive("key", key, "value", value);
    } else {
        SetParam stored = as_stored();
        archive("key", stored.key, "value", stored.value);
    }
}

std::span<const SetParam> param_changes_in(const Command& command) {
    if (const auto* one = std::get_if<SetParam>(&command)) return {one, 1};
    if (const auto* all = std::get_if<SetParams>(&command)) return all->changes;
    return {};
}

void change_params(Params& params, std::span<const SetParam> changes) {
    if (changes.empty()) return;
    Params changed = params;
    const ParamTable table = table_of(changed);
    for (const SetParam& change : changes) table.at(change.key).set(change.value);
    validate(changed);
    params = std::move(changed);
}

Rock random_rock(Point at, double extent, uint64_t seed) {
    Random random(seed, "rock", std::bit_cast<uint64_t>(at.x), std::bit_cast<uint64_t>(at.y));
    const double radius = std::max(1.0, extent * random.uniform(1, 2) / 50);
    return {at, radius, random.uniform(0, kTau)};
}

}  // namespace throng
