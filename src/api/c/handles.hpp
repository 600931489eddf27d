// What the C interface's handles stand for, and how its calls fail.
#pragma once

#include <map>

#include "api/internals.hpp"
#include "core/error.hpp"
#include "throng/throng.h"

namespace throng::c {

/// A table as C sees it: its count, and then its columns.
struct ShownTable {
    std::shared_ptr<void> members;
    std::vector<std::vector<const char*>> texts;
};

struct ShownTexts {
    std::vector<std::string> strings;
    std::vector<const char*> pointers;
    ThrongTexts texts{};
};

struct OpenSimulator {
    Simulator simulator;
    std::map<uint64_t, std::shared_ptr<const Simulator::Checkpoint>> checkpoints{};
    std::map<std::string_view, ShownTable> tables{};
    ShownTexts warnings{};
    ShownTexts violations{};
    std::string value{};
};

class BadHandle : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

uint64_t new_handle();
ThrongSimulator add_simulator(Simulator simulator);
void drop_simulator(ThrongSimulator simulator);

/// Turns whatever `work` throws into a status and this thread's last error.
ThrongStatus attempt(FunctionRef<void()> work) noexcept;
/// The same with the simulator, which lasts meanwhile even if another thread closes it.
ThrongStatus with(ThrongSimulator simulator, FunctionRef<void(OpenSimulator&)> work) noexcept;

/// Throws InputError, naming the argument, if it is null.
template <class T>
T* given(T* pointer, std::string_view name) {
    if (pointer == nullptr) throw InputError("the argument '{}' is null", name);
    return pointer;
}

template <class T>
std::span<const T> given(const T* first, size_t count, std::string_view name) {
    return {count > 0 ? given(first, name) : first, count};
}

}  // namespace throng::c
