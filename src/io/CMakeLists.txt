find_package(Boost CONFIG REQUIRED COMPONENTS iostreams)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

throng_module(io
    PUBLIC throng_sim nlohmann_json::nlohmann_json
    PRIVATE Boost::iostreams ICU::uc PkgConfig::ZSTD Threads::Threads tomlplusplus::tomlplusplus ZLIB::ZLIB)

if(THRONG_IMPORTERS)
    find_package(EXPAT REQUIRED)
    find_path(OSMIUM_INCLUDE_DIR osmium/version.hpp REQUIRED)
    pkg_check_modules(PLANS REQUIRED IMPORTED_TARGET dxflib geos)
    target_link_libraries(throng_io PRIVATE EXPAT::EXPAT PkgConfig::PLANS)
    target_include_directories(throng_io SYSTEM PRIVATE ${OSMIUM_INCLUDE_DIR})
else()
    file(GLOB importers osm/*.cpp plan/*.cpp sumo/*.cpp xml.cpp)
    set_source_files_properties(${importers} PROPERTIES HEADER_FILE_ONLY ON)
    target_compile_definitions(throng_io PRIVATE THRONG_NO_IMPORTERS)
endif()

file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/scenes/*.toml)
file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/presets/*.toml)
throng_embed(throng_io scene_files ${scenes})
throng_embed(throng_io preset_files ${presets})
