throng_tests(crowd throng_crowd)
