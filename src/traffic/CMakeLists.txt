find_package(hwy REQUIRED)

throng_module(traffic PUBLIC throng_world PRIVATE hwy::hwy)
target_compile_definitions(throng_traffic PRIVATE ${THRONG_SIMD_TARGETS})
target_compile_options(throng_traffic PRIVATE "$<$<CONFIG:Release>:-O3>")
