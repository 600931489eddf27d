// Finding and opening Vulkan devices. This header needs no Vulkan header.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace throng::gpu {

/// A Vulkan call failed: the device was lost, say, or its memory ran out.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The machine has no device that will do. The message says what to install.
class NoDeviceError : public Error {
public:
    using Error::Error;
};

/// Best first.
enum class DeviceKind : uint8_t { Discrete, Integrated, Virtual, Other, Software };

std::string_view name_of(DeviceKind kind);

struct DeviceInfo {
    std::string name;
    DeviceKind kind = DeviceKind::Other;
    std::string vulkan_version;
    uint64_t memory_bytes = 0;  ///< of its largest device-local heap
};

/// The devices that Throng can use, best first. Throws NoDeviceError if there is none.
std::vector<DeviceInfo> list_devices();

class Device;

/// A device that needs no display. `choice` is a place in list_devices() or a part of a name, in any letter
/// case; empty takes the best. Throws NoDeviceError, or InputError if `choice` fits no device.
/// Drivers allow only a few open devices, so all who ask for the same one share it, until it is lost.
std::shared_ptr<Device> open_device(std::string_view choice = {});

const DeviceInfo& info_of(const Device& device);

/// Devices opened from now on run under the validation layer, with synchronisation validation, as they do
/// with THRONG_VALIDATE=1 in the environment. Its messages go to standard error.
void enable_validation();

/// How many warnings and errors the validation layer has given in this process.
uint64_t validation_messages();

}  // namespace throng::gpu
