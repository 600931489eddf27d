find_package(PkgConfig REQUIRED)
pkg_check_modules(CLIPPER REQUIRED IMPORTED_TARGET polyclipping)
pkg_check_modules(GEOGRAPHIC REQUIRED IMPORTED_TARGET geographiclib)

throng_module(world PUBLIC throng_core PRIVATE PkgConfig::CLIPPER PkgConfig::GEOGRAPHIC)
