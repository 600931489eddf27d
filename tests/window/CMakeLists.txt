find_package(nlohmann_json REQUIRED)

throng_tests(window throng_window nlohmann_json::nlohmann_json)
# Most of these tests work the real program from outside.
add_dependencies(test_window throng driver_quirks)
target_compile_definitions(test_window PRIVATE
    THRONG_PROGRAM="$<TARGET_FILE:throng>" THRONG_QUIRKS="$<TARGET_FILE:driver_quirks>")
