find_package(hwy REQUIRED)
find_package(Threads REQUIRED)

throng_module(crowd PUBLIC throng_world PRIVATE hwy::hwy Threads::Threads)
# Each instruction set is one more copy of every kernel to compile; SSE4 serves nearly all that SSSE3 would.
target_compile_definitions(throng_crowd PRIVATE HWY_DISABLED_TARGETS=HWY_SSSE3)
