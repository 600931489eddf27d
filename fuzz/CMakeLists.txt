add_library(throng_fuzz_sources OBJECT)
throng_sources(throng_fuzz_sources ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(throng_fuzz_sources PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(throng_fuzz_sources PRIVATE THRONG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(throng_fuzz_sources PUBLIC throng_io)
if(NOT THRONG_FUZZ)
    return() # the sources are there only for the compiler's warnings and the linter
endif()

add_executable(throng_fuzz)
target_link_libraries(throng_fuzz PRIVATE throng_fuzz_sources)
target_link_options(throng_fuzz PRIVATE -fsanitize=fuzzer)
set_target_properties(throng_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Tracing comparisons helps to get past a reader's keywords, and would only slow the loops over geometry.
target_compile_options(throng_io PRIVATE -fsanitize=fuzzer-no-link)
foreach(layer world traffic crowd waves player sim)
    target_compile_options(throng_${layer} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
endforeach()
target_compile_options(throng_crowd PRIVATE -march=native -DHWY_COMPILE_ONLY_STATIC)

# No reader needs these, and under the sanitizers they take long to compile.
file(GLOB writers ${PROJECT_SOURCE_DIR}/src/io/results/*.cpp)
set_source_files_properties(${writers} TARGET_DIRECTORY throng_io PROPERTIES HEADER_FILE_ONLY ON)
