throng_tests(waves throng_io throng_gpu ${CMAKE_DL_LIBS})
