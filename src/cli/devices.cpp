// throng devices: what --device and --simd can name on this machine.
#include "gpu/devices.hpp"

#include <fmt/format.h>

#include "cli/subcommand.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "crowd/instruction_set.hpp"

namespace throng {
namespace {

ExitStatus print_devices() {
    fmt::print("Processor: {}, {} threads; --simd takes {}\n", processor_name(), thread_count(),
               fmt::join(instruction_sets(), ", "));
    try {
        const std::vector<gpu::DeviceInfo> devices = gpu::list_devices();
        fmt::print("Vulkan devices, best first; --device takes the number or a part of the name:\n");
        for (size_t i = 0; i < devices.size(); ++i) {
            const gpu::DeviceInfo& device = devices[i];
            fmt::print("  {}  {} ({}, Vulkan {}, {:.0f} MB)\n", i, device.name, gpu::name_of(device.kind),
                       device.vulkan_version, static_cast<double>(device.memory_bytes) / kBytesPerMegabyte);
        }
    } catch (const gpu::NoDeviceError& error) {
        fmt::print("{}\n", error.what());
    }
    return Success;
}

}  // namespace

Subcommand devices_command() {
    return {"devices", "List the Vulkan devices and the processor's instruction sets", {}, print_devices};
}

}  // namespace throng
