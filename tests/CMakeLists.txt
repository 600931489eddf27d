find_package(Catch2 REQUIRED)

add_library(throng_test_support STATIC)
throng_sources(throng_test_support ${CMAKE_CURRENT_SOURCE_DIR}/support)
target_include_directories(throng_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(throng_test_support PRIVATE -O0)
target_link_libraries(throng_test_support PUBLIC Catch2::Catch2 throng_core)

find_package(Vulkan REQUIRED)
add_library(driver_quirks MODULE driver/quirks.cpp)
target_include_directories(driver_quirks PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(driver_quirks PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
set_target_properties(driver_quirks PROPERTIES CXX_VISIBILITY_PRESET default)

# The exit status of a test program that passed what it could run, but lacked a real input.
set(skipped_status 77)
target_compile_definitions(throng_test_support PRIVATE THRONG_SKIPPED_STATUS=${skipped_status})

# throng_tests(NAME [REAL] libraries...): this folder as the program test_NAME, which CTest runs. With REAL, its
# cases tagged [real] run as NAME_real, which alone may be skipped: any other case fails for want of an input.
function(throng_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 has REAL "" "")
    add_executable(test_${name})
    throng_sources(test_${name} ${CMAKE_CURRENT_SOURCE_DIR})
    # Catch2's macros take several times longer to compile when fully optimised.
    target_compile_options(test_${name} PRIVATE -Og)
    target_link_libraries(test_${name} PRIVATE throng_test_support ${has_UNPARSED_ARGUMENTS})
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    # Lavapipe and its LLVM leak, and are unloaded before a suppression could name them. The
    # driver's quirks are preloaded, and so come before the sanitizer's library.
    if(name MATCHES "^(gpu|waves|sim|view|window|cli)$")
        set(leaks ENVIRONMENT ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0)
    endif()
    throng_add_cases(${name} "~[.]" ${leaks})
    if(THRONG_LONG_TESTS)
        # Not every folder has long cases.
        throng_add_cases(${name}_long "[long]" ${leaks} TIMEOUT 7200 SKIP_REGULAR_EXPRESSION "No test cases matched")
    endif()
endfunction()

# For throng_tests: the cases that Catch2's `filter` picks as a CTest test, with the properties that follow.
function(throng_add_cases test filter)
    if(has_REAL)
        add_test(NAME ${test}_real COMMAND test_${name} "${filter}[real]")
        set_tests_properties(${test}_real PROPERTIES SKIP_RETURN_CODE ${skipped_status} ${ARGN})
        string(APPEND filter "~[real]")
    endif()
    add_test(NAME ${test} COMMAND test_${name} "${filter}")
    if(ARGN)
        set_tests_properties(${test} PROPERTIES ${ARGN})
    endif()
endfunction()

foreach(layer IN LISTS THRONG_LAYERS)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt)
        add_subdirectory(${layer})
    endif()
endforeach()

if(THRONG_PYTHON)
    add_subdirectory(python)
    get_directory_property(python DIRECTORY python DEFINITION Python_EXECUTABLE)
endif()

if(THRONG_LIBRARY)
    add_test(NAME install COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
        -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} "-DFLAGS=${CMAKE_CXX_FLAGS}"
        -DPYTHON=${python} -DPYTHON_DIR=${THRONG_PYTHON_DIR}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/install.cmake)
    # Here too, so that the compiler's warnings and the linter see it.
    add_executable(example_game)
    throng_sources(example_game ${PROJECT_SOURCE_DIR}/examples/game)
    target_link_libraries(example_game PRIVATE throng::throng)
endif()
