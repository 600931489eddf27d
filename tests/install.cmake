# Installs the build into a scratch prefix, and uses it there as a stranger would.
set(scratch ${BUILD}/install-test)
file(REMOVE_RECURSE ${scratch})
file(MAKE_DIRECTORY ${scratch})

# expect(PATTERN command...): the command succeeds, and prints something that matches.
function(expect pattern)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${scratch}
        RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
    if(NOT status EQUAL 0 OR NOT output MATCHES "${pattern}")
        message(FATAL_ERROR "'${ARGN}' gave ${status}, and should print '${pattern}':\n${output}")
    endif()
endfunction()

expect("man1/throng.1" ${CMAKE_COMMAND} --install ${BUILD} --prefix prefix)
expect("^throng [0-9]" prefix/bin/throng --version)
expect("traffic" prefix/bin/throng run town --steps 20 --check)

function(build_against_prefix source build)
    expect("written" ${CMAKE_COMMAND} -S ${source} -B ${build} -G ${GENERATOR}
        -DCMAKE_PREFIX_PATH=${scratch}/prefix -DCMAKE_CXX_COMPILER=${COMPILER} "-DCMAKE_CXX_FLAGS=${FLAGS}"
        "-DCMAKE_C_FLAGS=${FLAGS} -std=c99 -pedantic -Wall -Wextra -Werror")
    expect("Linking" ${CMAKE_COMMAND} --build ${build})
endfunction()

build_against_prefix(${SOURCE}/examples/game game)
expect("6 of 6 vehicles stand behind the game's car, the first [5-9]\\.[0-9] m" game/game)

# A program that was written against the first release's header, built by the example's CMake file.
configure_file(${SOURCE}/examples/game/CMakeLists.txt ${scratch}/first/CMakeLists.txt COPYONLY)
configure_file(${SOURCE}/tests/fixtures/format-1/program.cpp ${scratch}/first/game.cpp COPYONLY)
build_against_prefix(${scratch}/first first/build)
expect("the first header's calls all work" first/build/game)

set(examples ${scratch}/prefix/share/throng/examples)
build_against_prefix(${examples}/map map)
expect("<g id='buildings'.*<polygon.*<g id='lanes'.*<polyline.*stroke='#d33'.*<rect.*<circle.*</svg>" map/map)

if(PYTHON)
    expect("max pressure: " ${CMAKE_COMMAND} -E env PYTHONPATH=${scratch}/prefix/${PYTHON_DIR}
        ${PYTHON} ${examples}/python/max_pressure.py)
endif()

file(REMOVE_RECURSE ${scratch})
