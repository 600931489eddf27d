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

# throng_tests(NAME libraries...): this folder as the program test_NAME, which CTest runs.
function(throng_tests name)
    add_executable(test_${name})
    throng_sources(test_${name} ${CMAKE_CURRENT_SOURCE_DIR})
    # Catch2's macros take several times longer to compile when fully optimised.
    target_compile_options(test_${name} PRIVATE -Og)
    target_link_libraries(test_${name} PRIVATE throng_test_support ${ARGN})
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_test(NAME ${name} COMMAND test_${name})
    # Lavapipe and its LLVM leak, and are unloaded before a suppression could name them. The
    # driver's quirks are preloaded, and so come before the sanitizer's library.
    if(name MATCHES "^(gpu|waves|sim|view|window|cli)$")
        set_tests_properties(${name} PROPERTIES ENVIRONMENT
            ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0)
    endif()
    if(THRONG_LONG_TESTS)
        add_test(NAME ${name}_long COMMAND test_${name} [long])
        set_tests_properties(${name}_long PROPERTIES TIMEOUT 7200)
    endif()
endfunction()

foreach(layer IN LISTS THRONG_LAYERS)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt)
        add_subdirectory(${layer})
    endif()
endforeach()

if(THRONG_LIBRARY)
    add_test(NAME install COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
        -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} "-DFLAGS=${CMAKE_CXX_FLAGS}"
        -P ${CMAKE_CURRENT_SOURCE_DIR}/install.cmake)
    # Here too, so that the compiler's warnings and the linter see it.
    add_executable(example_game)
    throng_sources(example_game ${PROJECT_SOURCE_DIR}/examples/game)
    target_link_libraries(example_game PRIVATE throng::throng)
endif()
