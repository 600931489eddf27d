throng_tests(view throng_render)
