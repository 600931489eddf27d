# How a folder of sources becomes a target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(THRONG_LIBRARY OR THRONG_PYTHON)
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    set(CMAKE_CXX_VISIBILITY_PRESET hidden)
endif()

# The kernels keep vectors in structs, which instruction sets of scalable width forbid. SSSE3 would be one
# more copy to compile, for hardly any processor that SSE4 does not serve.
set(THRONG_SIMD_TARGETS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

# Gives TARGET the project's flags and every source below FOLDER. In a unity build each directory is one
# unit, except *_simd.cpp (Highway includes those once per instruction set) and *_impl.cpp (the bodies of
# header-only libraries).
function(throng_sources target folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS sources)
        if(NOT source MATCHES "_(simd|impl)\\.cpp$")
            cmake_path(GET source PARENT_PATH directory)
            cmake_path(GET directory FILENAME group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
    # Without contraction, a result does not depend on where the compiler chose to fuse a multiply and add.
    target_compile_options(${target} PRIVATE
        -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wno-missing-field-initializers
        $<$<BOOL:${THRONG_WERROR}>:-Werror>)
    # Clang takes libstdc++ 12's own stable_sort for a use of something deprecated.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endfunction()

# throng_module(NAME [PUBLIC libraries...] [PRIVATE libraries...]): this folder as library throng_NAME.
function(throng_module name)
    add_library(throng_${name} STATIC)
    throng_sources(throng_${name} ${CMAKE_CURRENT_SOURCE_DIR})
    target_include_directories(throng_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(throng_${name} ${ARGN})
endfunction()
