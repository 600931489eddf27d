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

expect("written" ${CMAKE_COMMAND} -S ${SOURCE}/examples/game -B game -G ${GENERATOR}
    -DCMAKE_PREFIX_PATH=${scratch}/prefix -DCMAKE_CXX_COMPILER=${COMPILER} "-DCMAKE_CXX_FLAGS=${FLAGS}")
expect("game" ${CMAKE_COMMAND} --build game)
expect("6 of 6 vehicles stand behind the game's car, the first [5-9]\\.[0-9] m" game/game)

file(REMOVE_RECURSE ${scratch})
