throng_module(measure PUBLIC throng_io)
