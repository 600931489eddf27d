throng_module(player PUBLIC throng_world)
