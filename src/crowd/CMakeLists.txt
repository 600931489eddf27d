find_package(hwy REQUIRED)
find_package(Threads REQUIRED)

throng_module(crowd PUBLIC throng_world PRIVATE hwy::hwy Threads::Threads)
# The kernels keep vectors in structs, which instruction sets of scalable width forbid. SSSE3 would be one
# more copy to compile, for hardly any processor that SSE4 does not serve.
target_compile_definitions(throng_crowd PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# Many of the loops here do so little in a turn that counting the turns is a large part of their cost.
target_compile_options(throng_crowd PRIVATE "$<$<CONFIG:Release>:-O3>")
