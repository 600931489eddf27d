cmake_minimum_required(VERSION 3.25)
project(throng VERSION 0.1.0 DESCRIPTION "A real-time simulator of a living city" LANGUAGES CXX)

option(THRONG_WINDOW "Build the window, which needs GLFW and Dear ImGui" ON)
option(THRONG_IMPORTERS "Build the readers of OpenStreetMap and SUMO files" ON)
option(THRONG_LIBRARY "Build and install the library throng::throng" ON)
option(THRONG_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(THRONG_LONG_TESTS "Let CTest run the long acceptance tests too" OFF)
option(THRONG_BENCH "Build the benchmarks, which need the peers' packages" OFF)
option(THRONG_MPI "Let sweeps spread over the ranks of mpirun" OFF)
option(THRONG_WERROR "Treat the compiler's warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Modules.cmake)
include(cmake/Embed.cmake)

# In order of dependence: a folder includes only those listed before it.
set(THRONG_LAYERS core world gpu traffic crowd waves player sim io api view cli)
foreach(layer IN LISTS THRONG_LAYERS)
    add_subdirectory(src/${layer})
endforeach()
include(cmake/Install.cmake)

if(THRONG_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(THRONG_BENCH)
    add_subdirectory(bench)
endif()
