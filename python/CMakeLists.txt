# The package throng, laid out in build/python so that it can be imported from there.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
find_package(TBB REQUIRED)

Python_add_library(throng_python MODULE WITH_SOABI)
throng_sources(throng_python ${CMAKE_CURRENT_SOURCE_DIR}/native)
target_include_directories(throng_python PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(throng_python PRIVATE THRONG_VERSION="${PROJECT_VERSION}")
target_link_libraries(throng_python PRIVATE throng_api throng_render pybind11::headers TBB::tbb)
target_link_options(throng_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(throng_python PROPERTIES
    OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/throng)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} throng/*.py throng/*.pyi throng/py.typed)
foreach(source IN LISTS sources)
    add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${source} DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${source}
        COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source} VERBATIM)
    list(APPEND copies ${CMAKE_CURRENT_BINARY_DIR}/${source})
endforeach()
add_custom_target(throng_python_sources DEPENDS ${copies})
add_dependencies(throng_python throng_python_sources)

set(THRONG_PYTHON_DIR lib/python3/dist-packages CACHE STRING "Where the Python package goes, below the prefix")
install(TARGETS throng_python LIBRARY DESTINATION ${THRONG_PYTHON_DIR}/throng COMPONENT python)
install(DIRECTORY throng DESTINATION ${THRONG_PYTHON_DIR} COMPONENT python PATTERN __pycache__ EXCLUDE)
set(THRONG_PYTHON_VERSION ${Python_VERSION_MAJOR}.${Python_VERSION_MINOR} PARENT_SCOPE)
