throng_tests(waves throng_waves throng_gpu ${CMAKE_DL_LIBS})
