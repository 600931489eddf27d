// A machine without a device, and a device that fails, is too small or has the limits of a real card.

#include <cstdlib>

#include "core/random.hpp"
#include "driver/interpose.hpp"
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

/// While one exists, the driver has these traits.
struct Quirks {
    std::optional<VkPhysicalDeviceType> type;
    VkDeviceSize largest_allocation = 0;   ///< 0 leaves the driver's own
    uint64_t groups_in_time = UINT64_MAX;  ///< a submission with more work groups is reset for its slowness
    bool lost = false;

    Quirks() { present = this; }
    ~Quirks() { present = nullptr; }

    static inline Quirks* present = nullptr;
    static inline uint64_t groups_recorded = 0;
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

TEST_CASE("auto takes a graphics card or a device that is named, and else the CPU without a word") {
    Quirks quirks;
    quirks.type = GENERATE(VK_PHYSICAL_DEVICE_TYPE_CPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU);
    const bool named = GENERATE(false, true);
    Field field(WaveHardware{.device_choice = named ? "0" : ""}, open_world());
    field.emit({0, 0});
    field.step(1);
    CHECK((field.waves.device() != nullptr) == (named || quirks.type != VK_PHYSICAL_DEVICE_TYPE_CPU));
    CHECK(field.waves.take_warnings().empty());
}

TEST_CASE("simulations in one process share a device, until it is lost") {
    const Waves first({}, {WaveBackend::Vulkan});
    CHECK(Waves({}, {WaveBackend::Vulkan, "0"}).device() == first.device());
    Quirks quirks;
    quirks.lost = true;
    CHECK(gpu::open_device() != first.device());
}

TEST_CASE("no allocation is larger than the driver allows") {
    gpu::enable_validation();
    Field whole(WaveBackend::Vulkan, gravel_world());
    const std::vector<Emission> emissions(40);
    whole.step(1, {emissions});
    const uint64_t expected = hash_of(whole.waves);
    Quirks quirks;
    quirks.largest_allocation = 131072;  // 8,192 arcs
    Field split({.backend = WaveBackend::Vulkan, .device = std::make_shared<gpu::Device>()}, gravel_world());
    split.step(1, {emissions});
    CHECK(hash_of(split.waves) == expected);
    CHECK_THROWS_WITH(gpu::Buffer(*split.waves.device(), 200'000, gpu::Memory::Device),
                      mentions("of which it allows 0.1 MB"));
}

TEST_CASE("a step too long for the driver's timeout goes in several submissions") {
    WaveHardware small = hardware_for(WaveBackend::Vulkan);
    small.buffer_limit = 65536;  // 32 waves to a bank
    Field field(small, open_world());
    Quirks quirks;
    quirks.groups_in_time = 8;
    const std::vector<Emission> emissions(640);
    field.step(1, {emissions});
    CHECK(field.waves.live_waves().size() == 640);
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

TEST_CASE("a wave that ends in a step with more hearings than there was room for is heard by all") {
    Field field(WaveBackend::Vulkan, open_world());
    const std::vector<Ear> ears(5000, Ear{{30, 0}});
    field.emit({0, 0}, Source::Siren);
    field.step(10, {.groups = std::array{EarGroup{ears}}});
    CHECK(field.waves.alive() == 0);
    CHECK(field.waves.hearings(0).size() == ears.size());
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

using throng::test::Fault;
using throng::test::Quirks;

// These take the place of the loader's functions in this program. Their names are Vulkan's.
// NOLINTBEGIN(readability-identifier-naming)
VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* pAllocateInfo,
                          const VkAllocationCallbacks* pAllocator, VkDeviceMemory* pMemory) {
    const VkDeviceSize largest = Quirks::present ? Quirks::present->largest_allocation : 0;
    if (Fault::strikes(VK_ERROR_OUT_OF_DEVICE_MEMORY) ||
        (largest > 0 && pAllocateInfo->allocationSize > largest))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return THRONG_REAL(vkAllocateMemory)(device, pAllocateInfo, pAllocator, pMemory);
}

VkResult vkWaitForFences(VkDevice device, uint32_t fenceCount, const VkFence* pFences, VkBool32 waitAll,
                         uint64_t timeout) {
    const VkResult result = THRONG_REAL(vkWaitForFences)(device, fenceCount, pFences, waitAll, timeout);
    return Fault::strikes(VK_ERROR_DEVICE_LOST) ? VK_ERROR_DEVICE_LOST : result;
}

VkResult vkQueueWaitIdle(VkQueue queue) {
    const VkResult result = THRONG_REAL(vkQueueWaitIdle)(queue);
    return Quirks::present && Quirks::present->lost ? VK_ERROR_DEVICE_LOST : result;
}

void vkGetPhysicalDeviceProperties(VkPhysicalDevice physicalDevice, VkPhysicalDeviceProperties* pProperties) {
    THRONG_REAL(vkGetPhysicalDeviceProperties)(physicalDevice, pProperties);
    if (Quirks::present) pProperties->deviceType = Quirks::present->type.value_or(pProperties->deviceType);
}

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice physicalDevice,
                                    VkPhysicalDeviceProperties2* pProperties) {
    THRONG_REAL(vkGetPhysicalDeviceProperties2)(physicalDevice, pProperties);
    auto* sizes = static_cast<VkPhysicalDeviceMaintenance3Properties*>(pProperties->pNext);
    if (Quirks::present && Quirks::present->largest_allocation > 0 && sizes != nullptr &&
        sizes->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES) {
        sizes->maxMemoryAllocationSize = Quirks::present->largest_allocation;
    }
}

void vkCmdDispatch(VkCommandBuffer commandBuffer, uint32_t groupCountX, uint32_t groupCountY,
                   uint32_t groupCountZ) {
    Quirks::groups_recorded += groupCountX;
    THRONG_REAL(vkCmdDispatch)(commandBuffer, groupCountX, groupCountY, groupCountZ);
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t submitCount, const VkSubmitInfo* pSubmits, VkFence fence) {
    const uint64_t groups = std::exchange(Quirks::groups_recorded, 0);
    if (Quirks::present && groups > Quirks::present->groups_in_time) return VK_ERROR_DEVICE_LOST;
    return THRONG_REAL(vkQueueSubmit)(queue, submitCount, pSubmits, fence);
}
// NOLINTEND(readability-identifier-naming)
