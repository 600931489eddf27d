throng_tests(traffic throng_traffic)
