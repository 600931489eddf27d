// A machine without a device, and a device that fails or is too small.

#include <dlfcn.h>
#include <vulkan/vulkan.h>

#include <cstdlib>

#include "core/random.hpp"
#include "gpu/buffer.hpp"
#include "support/catch.hpp"
#include "waves/field.hpp"

namespace throng::test {
namespace {

/// While one exists, the Vulkan call that it stands for succeeds so many times more, and then fails.
class Fault {
public:
    Fault(VkResult result, int successes) {
        pending = result;
        successes_left = successes;
    }
    ~Fault() { pending = VK_SUCCESS; }

    static bool strikes(VkResult result) { return pending == result && successes_left-- <= 0; }

private:
    static inline VkResult pending = VK_SUCCESS;
    static inline int successes_left = 0;
};

/// Hides all drivers from the Vulkan loader.
class NoDrivers {
public:
    NoDrivers() {
        if (const char* files = std::getenv(kVariable)) earlier_ = files;
        setenv(kVariable, "/no/such/driver.json", 1);
    }
    ~NoDrivers() { earlier_ ? setenv(kVariable, earlier_->c_str(), 1) : unsetenv(kVariable); }

private:
    static constexpr const char* kVariable = "VK_DRIVER_FILES";
    std::optional<std::string> earlier_;
};

World gravel_world() {
    World world = open_world();
    std::vector<Rock> rocks(300);
    for (int i = 0; i < 300; ++i) rocks[i] = {direction(kTau * i / 300) * (30.0 + i % 7), 0.1};
    world.obstacles.add(rocks, {});
    return world;
}

}  // namespace

TEST_CASE("with no Vulkan device the waves run on the CPU, and say so") {
    const NoDrivers hidden;
    Field field(WaveHardware{}, open_world());
    field.emit({0, 0});
    field.step(1);
    CHECK(field.only_wave().radius == Approx(51));
    CHECK(field.waves.device() == nullptr);
    const Messages warnings = field.waves.take_warnings();
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], mentions("run on the CPU") && mentions("install"));
    CHECK_THROWS_WITH(Waves({}, {WaveBackend::Vulkan}), mentions("no Vulkan 1.1 device"));
}

TEST_CASE("a lost device or exhausted memory ends in a message wherever it strikes, never in wrong arcs") {
    const VkResult result = GENERATE(VK_ERROR_DEVICE_LOST, VK_ERROR_OUT_OF_DEVICE_MEMORY);
    const auto names_the_cause = mentions(result == VK_ERROR_DEVICE_LOST ? "was lost" : "ran out of memory");
    const std::vector<Emission> emissions(30);
    int successes = 0;
    for (bool struck = true; struck; ++successes) {
        CAPTURE(successes);
        Field field(WaveBackend::Vulkan, gravel_world());
        field.step(0.1, {emissions});
        try {
            const Fault fault(result, successes);
            field.step(1, {emissions});
            struck = false;
        } catch (const gpu::Error& error) {
            CHECK_THAT(error.what(), names_the_cause && mentions("--waves cpu"));
            CHECK_THROWS_WITH(field.waves.live_waves(), names_the_cause);
            CHECK_THROWS_WITH(field.step(0.1), names_the_cause);
        }
        if (!struck) CHECK(field.waves.live_waves().back().arcs.size() == 300);
    }
    CHECK(successes > 2);
}

TEST_CASE("the first half of a step does not wait for the device") {
    Field field(WaveBackend::Vulkan, gravel_world(), {.listeners = {{"", {5, 5}}}});
    const std::vector<Emission> emissions(3);
    field.step(0.1, {emissions});
    const Fault any_wait(VK_ERROR_DEVICE_LOST, 0);
    StageTimes times;
    CHECK_NOTHROW(field.waves.begin_step(field.world, field.params, field.tick, {emissions}, times));
    CHECK_THROWS(field.waves.finish_step(times));
}

TEST_CASE("waves whose arcs outgrow one buffer are spread over more") {
    WaveHardware small = hardware_for(WaveBackend::Vulkan);
    small.buffer_limit = 65536;  // 4,096 arcs
    Field split(small, gravel_world());
    Field whole(WaveBackend::Vulkan, gravel_world());
    Random random(1, "origins");
    for (int step = 0; step < 6; ++step) {
        std::vector<Emission> emissions(12);
        for (Emission& emission : emissions) emission = {random.inside(Box::around({}, 3)), split.tick.time};
        split.step(0.5, {emissions});
        whole.step(0.5, {emissions});
    }
    CHECK(hash_of(split.waves) == hash_of(whole.waves));
}

TEST_CASE("one wave that outgrows a buffer by itself is refused by name") {
    World world = open_world();
    std::vector<Rock> rocks(5000);
    for (int i = 0; i < 5000; ++i) rocks[i] = {direction(kTau * i / 5000) * 40.0, 0.005};
    world.obstacles.add(rocks, {});
    WaveHardware small = hardware_for(WaveBackend::Vulkan);
    small.buffer_limit = 65536;
    Field field(small, world);
    field.emit({0, 0});
    CHECK_THROWS_WITH(field.step(1), mentions("in one buffer") && mentions("--waves cpu"));
}

TEST_CASE("the arcs to draw are those in view") {
    Field field(each_backend(), open_world());
    field.add(Wall{{50, -20}, {50, 20}});
    field.emit({0, 0});
    field.emit({1000, 0});
    field.step(2);
    ArcList list;
    field.waves.draw_arcs(Box::around({10, 0}, 200), list);
    REQUIRE(list.count == 1);
    if (list.on_host.empty()) {
        list.on_host.resize(1);
        gpu::download(*field.waves.device(), *list.on_device,
                      std::as_writable_bytes(std::span(list.on_host)));
    }
    CHECK(list.on_host[0].origin == Vec2(-10, 0));
    CHECK(list.on_host[0].radius == Approx(101));
    CHECK(list.on_host[0].intensity == Approx(0.573933));
    CHECK(list.on_host[0].start == Approx(0.380506).margin(1e-4));
    CHECK(list.on_host[0].end == Approx(kTau - 0.380506).margin(1e-4));
}

}  // namespace throng::test

// These take the place of the loader's functions in this program. Their names are Vulkan's.
// NOLINTBEGIN(readability-identifier-naming)
VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* pAllocateInfo,
                          const VkAllocationCallbacks* pAllocator, VkDeviceMemory* pMemory) {
    static const auto real = reinterpret_cast<PFN_vkAllocateMemory>(dlsym(RTLD_NEXT, "vkAllocateMemory"));
    if (throng::test::Fault::strikes(VK_ERROR_OUT_OF_DEVICE_MEMORY)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return real(device, pAllocateInfo, pAllocator, pMemory);
}

VkResult vkWaitForFences(VkDevice device, uint32_t fenceCount, const VkFence* pFences, VkBool32 waitAll,
                         uint64_t timeout) {
    static const auto real = reinterpret_cast<PFN_vkWaitForFences>(dlsym(RTLD_NEXT, "vkWaitForFences"));
    const VkResult result = real(device, fenceCount, pFences, waitAll, timeout);
    return throng::test::Fault::strikes(VK_ERROR_DEVICE_LOST) ? VK_ERROR_DEVICE_LOST : result;
}
// NOLINTEND(readability-identifier-naming)
