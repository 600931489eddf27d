throng_tests(traffic throng_traffic)
target_sources(test_traffic PRIVATE ../world/network_oracle.cpp)
