throng_tests(crowd throng_crowd)

# One machine cannot show that another's hash differs, so this looks for the instructions that would make it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_test(NAME crowd_portable COMMAND sh -c
        "'${CMAKE_OBJDUMP}' -d '$<TARGET_FILE:throng_crowd>' | grep -oE '(rcp|rsqrt|sqrt)[ps]s' | sort -u")
    set_tests_properties(crowd_portable PROPERTIES PASS_REGULAR_EXPRESSION sqrtps FAIL_REGULAR_EXPRESSION "rcp|rsqrt")
endif()
