throng_tests(world throng_world)
