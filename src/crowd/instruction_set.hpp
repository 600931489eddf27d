// The vector instructions that the crowd's kernels run on. The choice holds for the whole process.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace throng {

/// Those that this build and this processor both have, best first: "avx512", "avx2", "sse4", "scalar"…
std::vector<std::string> instruction_sets();

/// Takes one of them, or "auto" for the best; otherwise throws InputError. Not during a step.
void pin_instruction_set(std::string_view name);

std::string instruction_set_in_use();

}  // namespace throng
