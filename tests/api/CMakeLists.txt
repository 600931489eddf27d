find_package(TBB REQUIRED)

throng_tests(api throng_api TBB::tbb)
target_compile_definitions(test_api PRIVATE THRONG_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
