add_library(file_faults MODULE ../driver/file_faults.cpp)
target_link_libraries(file_faults PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(file_faults PROPERTIES CXX_VISIBILITY_PRESET default)

throng_tests(cli throng_api)
add_dependencies(test_cli throng driver_quirks file_faults)
target_compile_definitions(test_cli PRIVATE
    THRONG_PROGRAM="$<TARGET_FILE:throng>" THRONG_QUIRKS="$<TARGET_FILE:driver_quirks>"
    THRONG_FILE_FAULTS="$<TARGET_FILE:file_faults>"
    THRONG_SOURCE="${PROJECT_SOURCE_DIR}" $<$<BOOL:${THRONG_MPI}>:THRONG_MPI>)
