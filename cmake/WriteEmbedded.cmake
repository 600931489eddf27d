# Script mode: writes OUTPUT, a source file in which FUNCTION returns the contents of FILES.
set(index 0)
foreach(path IN LISTS FILES)
    cmake_path(GET path FILENAME name)
    file(READ ${path} hex HEX)
    file(SIZE ${path} size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND arrays "alignas(4) static const char kFile${index}[] = \"${escaped}\";\n")
    string(APPEND entries "        {\"${name}\", {kFile${index}, ${size}}},\n")
    math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"core/embedded.hpp\"
namespace throng {
${arrays}std::span<const EmbeddedFile> ${FUNCTION}() {
    static const EmbeddedFile kFiles[] = {
${entries}    };
    return kFiles;
}
}
")
