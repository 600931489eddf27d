throng_tests(waves REAL throng_io throng_gpu ${CMAKE_DL_LIBS})
