throng_tests(cli throng_api)
add_dependencies(test_cli throng)
target_compile_definitions(test_cli PRIVATE
    THRONG_PROGRAM="$<TARGET_FILE:throng>" THRONG_SOURCE="${PROJECT_SOURCE_DIR}" $<$<BOOL:${THRONG_MPI}>:THRONG_MPI>)
