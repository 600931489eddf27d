find_path(DETOUR_INCLUDE_DIR DetourCrowd.h REQUIRED PATH_SUFFIXES recastnavigation)
find_library(DETOUR_LIBRARY Detour REQUIRED)
find_library(DETOUR_CROWD_LIBRARY DetourCrowd REQUIRED)

add_executable(throng_peers)
throng_sources(throng_peers ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(throng_peers SYSTEM PRIVATE ${DETOUR_INCLUDE_DIR})
target_link_libraries(throng_peers PRIVATE throng_io ${DETOUR_CROWD_LIBRARY} ${DETOUR_LIBRARY})
set_target_properties(throng_peers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
