find_package(TBB REQUIRED)

throng_module(waves PUBLIC throng_world PRIVATE throng_gpu TBB::tbb)
throng_shaders(throng_waves wave_shaders waves)
# Lets the compiler make vectors of the loops that choose between two floats.
target_compile_options(throng_waves PRIVATE -fno-trapping-math "$<$<CONFIG:Release>:-O3>")
