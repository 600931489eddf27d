#include "io/file_kind.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/files.hpp"
#include "io/snapshot.hpp"
#include "io/unpack.hpp"

namespace throng {
namespace {

constexpr size_t kSniffedBytes = size_t{1} << 16U;

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kUnreadArchives{
    {{"PK\x03\x04", "a zip"},
     {"\3757zXZ", "an xz"},
     {"7z\xbc\xaf", "a 7z"},
     {"Rar!\x1a", "a RAR"},
     {"\x28\xb5\x2f\xfd", "a zstd"}}};

/// The name of the first element, past any declarations and comments; empty if the text ends before it.
std::string root_element(std::string_view xml) {
    for (size_t open = xml.find('<'); open != std::string_view::npos; open = xml.find('<', open + 1)) {
        const std::string_view tag = xml.substr(open + 1);
        if (tag.starts_with("!--")) open = std::min(xml.find("-->", open), xml.size());
        if (!tag.starts_with('!') && !tag.starts_with('?'))
            return lower_case(tag.substr(0, tag.find_first_of(" \t\r\n/>")));
    }
    return "";
}

FileKind kind_of_xml(std::string_view xml, const std::string& path) {
    const std::string root = root_element(xml);
    if (root == "net") return FileKind::SumoNetwork;
    if (root.ends_with("configuration")) return FileKind::SumoScenario;
    if (root == "routes" || root == "additional") {
        throw InputError("{}: holds SUMO's <{}>, which need a network: open the .sumocfg that names both",
                         path, root);
    }
    return FileKind::Osm;  // its reader says what else this is
}

/// A DXF begins with the code of a section or a comment, and WKT with the type of a geometry. One whose start
/// is damaged is told by its name, so that its own reader says what is wrong.
std::optional<FileKind> kind_of_plan(std::string_view content, const std::string& name) {
    const std::string first_line = lower_case(trimmed(content.substr(0, content.find_first_of("\r\n"))));
    if (first_line == "0" || first_line == "999") return FileKind::Dxf;
    const std::string word = first_line.substr(first_line.starts_with('"') ? 1 : 0);
    const bool is_key = first_line.find('=') != std::string::npos;
    for (const char* type :
         {"polygon", "multipolygon", "linestring", "multilinestring", "geometrycollection"}) {
        if (word.starts_with("srid=") || (word.starts_with(type) && !is_key)) return FileKind::Wkt;
    }
    if (content.find('=') != std::string_view::npos) return std::nullopt;
    if (name.ends_with(".dxf")) return FileKind::Dxf;
    return name.ends_with(".wkt") ? std::optional(FileKind::Wkt) : std::nullopt;
}

}  // namespace

FileKind kind_of_file(const std::string& path) {
    std::string start = read_start(path, kSniffedBytes);
    if (is_snapshot(start)) return FileKind::Snapshot;
    if (start.substr(0, 32).find("OSMHeader") != std::string::npos) return FileKind::Osm;
    for (const auto& [magic, kind] : kUnreadArchives) {
        if (start.starts_with(magic)) throw InputError("{}: is {} archive: unpack it first", path, kind);
    }
    if (start.starts_with("AutoCAD Binary DXF") || (start.starts_with("AC10") && start.find('\0') < 8))
        throw InputError("{}: is a binary drawing: save it as a DXF in ASCII", path);
    const bool packed = start.starts_with("\x1f\x8b") || start.starts_with("BZh");
    if (packed) start = unpacked_start(path);
    const std::string text = as_utf8(start);
    const std::string_view content = trimmed(text);
    if (content.starts_with('<')) return kind_of_xml(content, path);

    const std::string name = lower_case(path);
    const bool named_as_map = name.ends_with(".pbf") || name.ends_with(".osm");
    const bool is_text =
        std::ranges::none_of(content, [](char letter) { return letter >= 0 && letter < '\t'; });
    if (content.empty()) throw InputError("{}: the file is empty", path);
    if (content.starts_with('{'))
        throw InputError("{}: is JSON, which Throng does not read: save a map as OSM XML or PBF", path);
    if (packed) throw InputError("{}: is packed, and only XML is read that way: unpack it first", path);
    if (const std::optional<FileKind> plan = kind_of_plan(content, name)) return *plan;
    if (is_text && (!named_as_map || content.find('=') != std::string_view::npos)) return FileKind::Scenario;
    if (is_text) {
        throw InputError("{}: is text and no map; the download probably failed. It begins: {}", path,
                         as_utf8(content.substr(0, std::min<size_t>(content.find_first_of("\r\n"), 120))));
    }
    throw InputError(
        "{}: is no scenario, OpenStreetMap file, SUMO file, floor plan or snapshot, or its start is damaged",
        path);
}

}  // namespace throng
