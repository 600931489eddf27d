find_package(CLI11 REQUIRED)

add_executable(throng)
throng_sources(throng ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(throng PRIVATE THRONG_VERSION="${PROJECT_VERSION}")
target_link_libraries(throng PRIVATE throng_io throng_render throng_window CLI11::CLI11)
set_target_properties(throng PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Parsing the command line takes no time, and optimising the parser takes a lot.
set_source_files_properties(parser_impl.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(THRONG_MPI)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI REQUIRED COMPONENTS CXX)
    target_link_libraries(throng PRIVATE MPI::MPI_CXX)
    target_compile_definitions(throng PRIVATE THRONG_MPI)
endif()
