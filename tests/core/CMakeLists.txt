throng_tests(core throng_core)
