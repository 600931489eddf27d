throng_module(world PUBLIC throng_core)
