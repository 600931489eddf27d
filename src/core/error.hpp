#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace throng {

/// The user's input is at fault (exit status 2). The message names the cause and the place. Any other
/// exception means that the run failed (exit status 1).
class InputError : public std::runtime_error {
public:
    template <class... Args>
    explicit InputError(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace throng
