#include "crowd/instruction_set.hpp"

#include <hwy/targets.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace throng {
namespace {

std::string name_of_target(int64_t target) {
    if (target == HWY_AVX3) return "avx512";
    if (target == HWY_EMU128) return "scalar";
    return lower_case(hwy::TargetName(target));
}

/// Taken before the first pin, which hides the others.
const std::vector<int64_t>& usable_targets() {
    static const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
    return targets;
}

}  // namespace

std::vector<std::string> instruction_sets() {
    std::vector<std::string> names;
    for (const int64_t target : usable_targets()) names.push_back(name_of_target(target));
    return names;
}

void pin_instruction_set(std::string_view name) {
    const std::string wanted = lower_case(name);
    std::string choices = "auto";
    for (const int64_t target : usable_targets()) {
        if (wanted == "auto" || wanted == name_of_target(target)) {
            hwy::SetSupportedTargetsForTest(target);
            return;
        }
        choices += ", " + name_of_target(target);
    }
    throw InputError("this machine has no instruction set '{}'; choose from {}", name, choices);
}

std::string instruction_set_in_use() {
    return name_of_target(hwy::SupportedAndGeneratedTargets().front());
}

}  // namespace throng
