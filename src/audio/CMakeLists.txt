find_package(PkgConfig REQUIRED)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)

throng_module(audio PUBLIC throng_core PRIVATE PkgConfig::SNDFILE)
