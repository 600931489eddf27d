// For tests that define a Vulkan function themselves, in the place of the loader's.
#pragma once

#include <dlfcn.h>
#include <vulkan/vulkan.h>

/// The loader's function of that name.
#define THRONG_REAL(name) reinterpret_cast<PFN_##name>(dlsym(RTLD_NEXT, #name))
