#include "api/c/handles.hpp"

#include <atomic>
#include <mutex>

namespace throng::c {
namespace {

struct Registry {
    std::mutex mutex;
    std::map<uint64_t, std::shared_ptr<OpenSimulator>> simulators;
};

/// It is never destroyed: at exit, the devices of simulators that were left open may be gone already.
Registry& registry() {
    static Registry& all = *new Registry;
    return all;
}

std::shared_ptr<OpenSimulator> simulator_with(ThrongSimulator simulator) {
    const std::scoped_lock lock(registry().mutex);
    const auto found = registry().simulators.find(simulator.handle);
    if (found == registry().simulators.end()) throw BadHandle("the simulator is closed, or was never opened");
    return found->second;
}

/// Fixed in size, so that to report a lack of memory needs none.
thread_local std::array<char, 4096> last_error{};

ThrongStatus note_error(ThrongStatus status, std::string_view message) {
    last_error[message.copy(last_error.data(), last_error.size() - 1)] = 0;
    return status;
}

}  // namespace

uint64_t new_handle() {
    static std::atomic<uint64_t> handles = 0;
    return ++handles;
}

ThrongSimulator add_simulator(Simulator simulator) {
    auto open = std::make_shared<OpenSimulator>(OpenSimulator{std::move(simulator)});
    const std::scoped_lock lock(registry().mutex);
    return {registry().simulators.emplace(new_handle(), std::move(open)).first->first};
}

void drop_simulator(ThrongSimulator simulator) {
    const std::scoped_lock lock(registry().mutex);
    registry().simulators.erase(simulator.handle);
}

ThrongStatus attempt(FunctionRef<void()> work) noexcept {
    try {
        work();
        return THRONG_OK;
    } catch (const BadHandle& error) {
        return note_error(THRONG_BAD_HANDLE, error.what());
    } catch (const InputError& error) {
        return note_error(THRONG_REFUSED, error.what());
    } catch (const std::exception& error) {
        return note_error(THRONG_FAILED, error.what());
    }
}

ThrongStatus with(ThrongSimulator simulator, FunctionRef<void(OpenSimulator&)> work) noexcept {
    return attempt([&] { work(*simulator_with(simulator)); });
}

}  // namespace throng::c

const char* throng_last_error() {
    return throng::c::last_error.data();
}
