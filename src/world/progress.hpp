#pragma once

#include <functional>
#include <string_view>

namespace throng {

/// Told now and then, on the loading thread, what is being done and what share of the load is over. May be
/// empty.
using LoadProgress = std::function<void(std::string_view doing, double share)>;

}  // namespace throng
