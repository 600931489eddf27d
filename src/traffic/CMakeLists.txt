find_package(hwy REQUIRED)

throng_module(traffic PUBLIC throng_world PRIVATE hwy::hwy)
target_compile_definitions(throng_traffic PRIVATE ${THRONG_SIMD_TARGETS})

# The work on one vehicle is dozens of short functions from these folders. It is a tenth quicker if they are
# compiled together and inlined freely.
file(GLOB driving demand/*.cpp follow/*.cpp junction/*.cpp lane_change/*.cpp)
list(FILTER driving EXCLUDE REGEX "_simd\\.cpp$")
set_source_files_properties(${driving} PROPERTIES UNITY_GROUP driving)
# CMake leaves a file with options of its own out of a unity build, so these go to the whole target.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
    target_compile_options(throng_traffic PRIVATE --param=max-inline-insns-auto=200 --param=inline-unit-growth=300
        --param=large-function-growth=1000 --param=large-function-insns=20000)
endif()
target_compile_options(throng_traffic PRIVATE -fno-trapping-math "$<$<CONFIG:Release>:-O3>")
