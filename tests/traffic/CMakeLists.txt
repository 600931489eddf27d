throng_tests(traffic throng_traffic throng_crowd)
target_sources(test_traffic PRIVATE ../world/network_oracle.cpp)
