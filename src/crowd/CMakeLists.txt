find_package(hwy REQUIRED)
find_package(Threads REQUIRED)

throng_module(crowd PUBLIC throng_world PRIVATE hwy::hwy Threads::Threads)
target_compile_definitions(throng_crowd PRIVATE ${THRONG_SIMD_TARGETS})
# Many of the loops here do so little in a turn that counting the turns is a large part of their cost.
target_compile_options(throng_crowd PRIVATE -fno-trapping-math "$<$<CONFIG:Release>:-O3>")
