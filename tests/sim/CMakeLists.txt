throng_tests(sim REAL throng_io)
