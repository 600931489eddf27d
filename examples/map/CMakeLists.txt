cmake_minimum_required(VERSION 3.25)
project(map LANGUAGES C)

find_package(throng REQUIRED)

add_executable(map map.c)
target_link_libraries(map PRIVATE throng::throng)
