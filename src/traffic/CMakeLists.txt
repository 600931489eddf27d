throng_module(traffic PUBLIC throng_world)
