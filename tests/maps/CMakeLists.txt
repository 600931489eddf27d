find_package(BZip2 REQUIRED)
find_package(ZLIB REQUIRED)

throng_tests(maps REAL throng_io BZip2::BZip2 ZLIB::ZLIB)
target_sources(test_maps PRIVATE ../world/network_oracle.cpp)
target_compile_definitions(test_maps PRIVATE THRONG_SOURCE="${PROJECT_SOURCE_DIR}")
