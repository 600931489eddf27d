throng_tests(world throng_world)

add_subdirectory(../maps maps)
