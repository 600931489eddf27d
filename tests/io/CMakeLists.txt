throng_tests(io throng_io)
