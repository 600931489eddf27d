throng_tests(cli throng_api)
add_dependencies(test_cli throng driver_quirks)
target_compile_definitions(test_cli PRIVATE
    THRONG_PROGRAM="$<TARGET_FILE:throng>" THRONG_QUIRKS="$<TARGET_FILE:driver_quirks>"
    THRONG_SOURCE="${PROJECT_SOURCE_DIR}" $<$<BOOL:${THRONG_MPI}>:THRONG_MPI>)
