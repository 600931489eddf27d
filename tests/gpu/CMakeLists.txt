throng_tests(gpu throng_gpu)
throng_shaders(test_gpu test_shaders test)
