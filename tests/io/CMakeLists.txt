throng_tests(io REAL throng_io)
target_compile_definitions(test_io PRIVATE THRONG_SOURCE="${PROJECT_SOURCE_DIR}")
