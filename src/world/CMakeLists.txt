find_package(PkgConfig REQUIRED)
pkg_check_modules(CLIPPER REQUIRED IMPORTED_TARGET polyclipping)

throng_module(world PUBLIC throng_core PRIVATE PkgConfig::CLIPPER)
