throng_tests(player throng_player)
