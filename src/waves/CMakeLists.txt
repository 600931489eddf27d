find_package(TBB REQUIRED)

throng_module(waves PUBLIC throng_world PRIVATE throng_gpu TBB::tbb)
throng_shaders(throng_waves wave_shaders waves)
