find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(TBB REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

throng_module(core PUBLIC fmt::fmt glm::glm PRIVATE TBB::tbb ${XXHASH_LIBRARY})
target_include_directories(throng_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
