throng_module(api PUBLIC throng_io)
target_include_directories(throng_api PUBLIC ${PROJECT_SOURCE_DIR}/include)

if(THRONG_LIBRARY)
    # Shared, so that its users need none of the headers and libraries that it is built from.
    add_library(throng_library SHARED $<TARGET_OBJECTS:throng_api>)
    add_library(throng::throng ALIAS throng_library)
    target_link_libraries(throng_library PRIVATE throng_io)
    target_link_options(throng_library PRIVATE LINKER:--exclude-libs,ALL)
    target_compile_features(throng_library PUBLIC cxx_std_20)
    target_include_directories(throng_library PUBLIC
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    set_target_properties(throng_library PROPERTIES
        OUTPUT_NAME throng EXPORT_NAME throng VERSION ${PROJECT_VERSION} SOVERSION 0 LINKER_LANGUAGE CXX)
endif()
