cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

find_package(throng REQUIRED)

add_executable(game game.cpp)
target_link_libraries(game PRIVATE throng::throng)
