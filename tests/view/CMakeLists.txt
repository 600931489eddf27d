throng_tests(view throng_render)
add_subdirectory(../window ${PROJECT_BINARY_DIR}/tests/window)
