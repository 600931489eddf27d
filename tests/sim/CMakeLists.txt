throng_tests(sim throng_io)
