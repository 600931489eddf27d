# Puts files and compiled shaders inside the program, so that it runs away from the checkout.

# throng_embed(TARGET FUNCTION files...) defines `std::span<const EmbeddedFile> throng::FUNCTION()`.
function(throng_embed target function)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake)
    add_custom_command(OUTPUT ${output} DEPENDS ${ARGN} ${script} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DOUTPUT=${output} "-DFILES=${ARGN}" -P ${script})
    target_sources(${target} PRIVATE ${output})
endfunction()

# throng_shaders(TARGET FUNCTION FOLDER) compiles shaders/FOLDER and embeds the SPIR-V, named "x.comp.spv".
function(throng_shaders target function folder)
    find_package(Vulkan REQUIRED COMPONENTS glslc)
    set(root ${PROJECT_SOURCE_DIR}/shaders)
    file(GLOB sources CONFIGURE_DEPENDS ${root}/${folder}/*.comp ${root}/${folder}/*.vert ${root}/${folder}/*.frag)
    foreach(source IN LISTS sources)
        cmake_path(GET source FILENAME name)
        set(spirv ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv)
        add_custom_command(OUTPUT ${spirv} DEPENDS ${source} DEPFILE ${spirv}.d VERBATIM
            COMMAND Vulkan::glslc --target-env=vulkan1.1 -O -Werror -I ${root} -MD -MF ${spirv}.d
                    -o ${spirv} ${source})
        list(APPEND compiled ${spirv})
    endforeach()
    throng_embed(${target} ${function} ${compiled})
    # Headers there hold the constants that C++ and GLSL share.
    target_include_directories(${target} PUBLIC ${root})
endfunction()
