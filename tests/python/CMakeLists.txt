# pytest, on the package in build/python. Gymnasium's tests are skipped where it cannot be imported.
find_package(Python REQUIRED COMPONENTS Interpreter)
set(pytest ${Python_EXECUTABLE} -B -m pytest -q -rs ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME python COMMAND ${pytest} -m "not real")
add_test(NAME python_real COMMAND ${pytest} -m real)
set_tests_properties(python python_real PROPERTIES
    ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
set_tests_properties(python_real PROPERTIES
    SKIP_RETURN_CODE ${skipped_status} ENVIRONMENT THRONG_SKIPPED_STATUS=${skipped_status})
