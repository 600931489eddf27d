find_package(Vulkan REQUIRED)

throng_module(gpu PUBLIC throng_core Vulkan::Vulkan)
