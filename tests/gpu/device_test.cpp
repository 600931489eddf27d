#include <link.h>

#include <cstdlib>
#include <future>
#include <numeric>

#include "core/embedded.hpp"
#include "core/error.hpp"
#include "gpu/buffer.hpp"
#include "gpu/commands.hpp"
#include "gpu/pipeline.hpp"
#include "support/catch.hpp"

namespace throng {

std::span<const EmbeddedFile> test_shaders();

namespace {

std::shared_ptr<gpu::Device> validated_device() {
    gpu::enable_validation();
    return gpu::open_device();
}

/// Takes 0, 1, 2 … through x → 3x + offset twice.
std::vector<uint32_t> scale_twice(const gpu::Device& device, uint32_t offset) {
    std::vector<uint32_t> values(1000);
    std::iota(values.begin(), values.end(), 0);
    const gpu::Buffer buffer = gpu::upload(device, std::as_bytes(std::span(values)));
    const gpu::Layout layout(device, 1);
    const gpu::ComputePipeline scale(device, layout, find_embedded(test_shaders(), "scale.comp.spv"),
                                     std::array{3U});
    gpu::Bindings bindings(device, layout);
    bindings.set(0, buffer);
    gpu::run_now(device, [&](VkCommandBuffer commands) {
        bindings.bind(commands);
        layout.push(commands, offset);
        scale.dispatch(commands, 16);
        gpu::barrier(commands);
        scale.dispatch(commands, 16);
    });
    gpu::download(device, buffer, std::as_writable_bytes(std::span(values)));
    return values;
}

TEST_CASE("two threads compute on one device with no validation message") {
    const uint64_t before = gpu::validation_messages();
    {
        const auto device = validated_device();
        auto other = std::async(std::launch::async, [&] { return scale_twice(*device, 1); });
        CHECK(scale_twice(*device, 5)[999] == 9 * 999 + 20);
        CHECK(other.get()[10] == 94);
    }
    CHECK(gpu::validation_messages() == before);
}

TEST_CASE("validation counts a missing barrier") {
    const auto device = validated_device();
    const gpu::Buffer from(*device, 64, gpu::Memory::Device);
    const gpu::Buffer to(*device, 64, gpu::Memory::Device);
    const uint64_t before = gpu::validation_messages();
    gpu::run_now(*device, [&](VkCommandBuffer commands) {
        vkCmdFillBuffer(commands, from, 0, 64, 7);
        gpu::copy(commands, from, to, 64);
    });
    CHECK(gpu::validation_messages() > before);
}

TEST_CASE("timestamps give one length a pass") {
    const auto device = validated_device();
    const gpu::Buffer buffer(*device, 1 << 22, gpu::Memory::Device);
    gpu::Timestamps clock(*device, 2);
    CHECK(clock.seconds().empty());
    gpu::run_now(*device, [&](VkCommandBuffer commands) {
        clock.start(commands);
        vkCmdFillBuffer(commands, buffer, 0, buffer.size(), 7);
        clock.mark(commands);
    });
    REQUIRE(clock.seconds().size() == 1);
    CHECK(clock.seconds()[0] > 0);
}

TEST_CASE("a device is picked by its place or by a part of its name") {
    const std::vector<gpu::DeviceInfo> devices = gpu::list_devices();
    CHECK(gpu::Device("0").info().name == devices[0].name);
    CHECK(gpu::Device(devices.back().name.substr(1)).info().name == devices.back().name);
    CHECK_THROWS_AS(gpu::open_device("abacus"), InputError);
    CHECK_THROWS_WITH(gpu::open_device("99"), mentions(devices[0].name));
}

TEST_CASE("failures are named") {
    CHECK_THROWS_WITH(gpu::check(VK_ERROR_DEVICE_LOST, "drawing"), mentions("lost while drawing"));
    const auto device = validated_device();
    CHECK_THROWS_WITH(device->allocate({1ULL << 50U, 16, ~0U}, 0), mentions("ran out of memory"));
}

TEST_CASE("the devices can be listed again and again, and their drivers are loaded once") {
    const auto libraries_loaded = [] {
        uint64_t count = 0;
        dl_iterate_phdr(
            [](dl_phdr_info* library, size_t /*size*/, void* out) {
                *static_cast<uint64_t*>(out) = library->dlpi_adds;
                return 1;
            },
            &count);
        return count;
    };
    constexpr uint64_t kTimes = 50;
    const size_t devices = gpu::list_devices().size();
    const uint64_t before = libraries_loaded();
    for (uint64_t n = 0; n < kTimes; ++n) REQUIRE(gpu::list_devices().size() == devices);
    // The validation layer is loaded each time. A driver would bring some 20 libraries with it.
    CHECK(libraries_loaded() - before < 5 * kTimes);
}

TEST_CASE("with no driver, the error says what to install") {
    const char* const variable = "VK_DRIVER_FILES";
    const char* const setting = std::getenv(variable);
    const std::string kept = setting != nullptr ? setting : "";
    setenv(variable, "/no/such/driver.json", 1);
    CHECK_THROWS_AS(gpu::list_devices(), gpu::NoDeviceError);
    CHECK_THROWS_WITH(gpu::open_device(), mentions("mesa-vulkan-drivers"));
    unsetenv(variable);
    if (!kept.empty()) setenv(variable, kept.c_str(), 1);
}

}  // namespace
}  // namespace throng
