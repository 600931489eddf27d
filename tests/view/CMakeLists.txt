throng_tests(view throng_render)
if(THRONG_WINDOW)
    add_subdirectory(../window ${PROJECT_BINARY_DIR}/tests/window)
endif()
