find_package(PkgConfig REQUIRED)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
find_path(INTER_FONT_DIR Inter-Regular.otf REQUIRED
    PATHS /usr/share/fonts /usr/local/share/fonts PATH_SUFFIXES opentype/inter inter rsms-inter-fonts OTF)

# The renderer needs no display, and none of the window's libraries.
add_library(throng_render STATIC)
throng_sources(throng_render ${CMAKE_CURRENT_SOURCE_DIR}/render)
target_link_libraries(throng_render PUBLIC throng_sim throng_gpu PRIVATE PkgConfig::STB)
throng_shaders(throng_render view_shaders view)
throng_embed(throng_render view_fonts ${INTER_FONT_DIR}/Inter-Regular.otf ${INTER_FONT_DIR}/Inter-SemiBold.otf)

if(THRONG_WINDOW)
    find_package(glfw3 REQUIRED)
    find_package(Threads REQUIRED)
    pkg_check_modules(OPENAL REQUIRED IMPORTED_TARGET openal)
    find_package(imgui CONFIG QUIET)
    if(NOT TARGET imgui::imgui)
        pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
        find_path(IMGUI_BACKENDS_DIR imgui_impl_vulkan.h REQUIRED HINTS ${IMGUI_INCLUDE_DIRS} PATH_SUFFIXES backends)
        add_library(imgui::imgui INTERFACE IMPORTED)
        target_include_directories(imgui::imgui INTERFACE ${IMGUI_BACKENDS_DIR})
        target_link_libraries(imgui::imgui INTERFACE PkgConfig::IMGUI glfw Vulkan::Vulkan)
    endif()

    add_library(throng_window STATIC)
    throng_sources(throng_window ${CMAKE_CURRENT_SOURCE_DIR}/level)
    throng_sources(throng_window ${CMAKE_CURRENT_SOURCE_DIR}/panel)
    throng_sources(throng_window ${CMAKE_CURRENT_SOURCE_DIR}/window)
    # Its many small files all parse the same heavy headers, so one by one they take five times as long.
    set_target_properties(throng_window PROPERTIES UNITY_BUILD ON)
    target_compile_definitions(throng_window PUBLIC GLFW_INCLUDE_NONE)
    target_link_libraries(throng_window PUBLIC throng_render throng_measure throng_audio imgui::imgui glfw
        PkgConfig::OPENAL Threads::Threads)
endif()
