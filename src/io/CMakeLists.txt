find_package(BZip2 REQUIRED)
find_package(EXPAT REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_path(OSMIUM_INCLUDE_DIR osmium/version.hpp REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

throng_module(io
    PUBLIC throng_sim nlohmann_json::nlohmann_json
    PRIVATE BZip2::BZip2 EXPAT::EXPAT PkgConfig::ZSTD Threads::Threads
            tomlplusplus::tomlplusplus ZLIB::ZLIB)
target_include_directories(throng_io SYSTEM PRIVATE ${OSMIUM_INCLUDE_DIR})

file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/scenes/*.toml)
file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/presets/*.toml)
throng_embed(throng_io scene_files ${scenes})
throng_embed(throng_io preset_files ${presets})
