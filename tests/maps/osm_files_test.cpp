#include <bzlib.h>
#include <fmt/core.h>

#include "core/parallel.hpp"
#include "crowd/town/trails.hpp"
#include "io/file_kind.hpp"
#include "io/osm/read_osm.hpp"
#include "maps/osm_scene.hpp"
#include "support/files.hpp"
#include "world/network_oracle.hpp"

namespace throng::test {
namespace {

OsmScene named_crossroads(LatLon origin = {48, 11}) {
    OsmScene scene(origin);
    scene.crossroads("highway=tertiary,name=Mühlweg");
    return scene;
}

std::string replaced(std::string text, std::string_view old_part, std::string_view new_part) {
    for (size_t at = text.find(old_part); at != std::string::npos;
         at = text.find(old_part, at + new_part.size()))
        text.replace(at, old_part.size(), new_part);
    return text;
}

std::string bzipped(std::string bytes) {
    std::string packed(bytes.size() + 1000, '\0');
    auto size = static_cast<unsigned>(packed.size());
    BZ2_bzBuffToBuffCompress(packed.data(), &size, bytes.data(), static_cast<unsigned>(bytes.size()), 1, 0,
                             0);
    return packed.substr(0, size);
}

/// The names, and the ends of all lanes to the millimetre.
std::string layout_of(const World& world) {
    const RoadNetwork& network = world.map->network;
    std::multiset<std::string> lanes;
    for (const Lane& lane : network.lanes) {
        lanes.insert(fmt::format("{} {:.3f} {:.3f} {:.3f}\n", network.texts[network.roads[lane.road].name],
                                 lane.path.origin.x, lane.path.origin.y, lane.path.length));
    }
    std::string text;
    for (const std::string& lane : lanes) text += lane;
    return text;
}

}  // namespace

TEST_CASE("A map is the same however it was saved") {
    const OsmScene scene = named_crossroads();
    const std::string xml = scene.xml();
    const std::string latin = replaced(xml, "ü", "\xfc");
    std::string wide = "\xff\xfe";
    for (const char letter : latin) wide += {letter, '\0'};
    const std::map<std::string, std::string> forms{
        {"gzip", gzipped(xml)},
        {"bzip2", bzipped(xml)},
        {"bzip2 in two streams", bzipped(xml.substr(0, 200)) + bzipped(xml.substr(200))},
        {"byte-order mark", "\xef\xbb\xbf" + xml},
        {"CRLF after a blank line", replaced("\n" + xml, "\n", "\r\n")},
        {"Latin-1", replaced(latin, "UTF-8", "ISO-8859-1")},
        {"Latin-1 that claims to be UTF-8", latin},
        {"UTF-16 that claims to be UTF-8", wide},
        {"ways before nodes", "<osm>" + scene.objects_xml() + scene.nodes_xml() + "</osm>"},
        {"JOSM", replaced(replaced(replaced(xml, "id='", "id='-"), "ref='", "ref='-"), "</osm>",
                          "<way id='9' action='delete'><nd ref='-103'/><nd ref='-105'/><tag k='highway' "
                          "v='primary'/></way></osm>")}};
    const std::string expected = layout_of(read_osm_bytes(xml));
    CHECK_THAT(expected, mentions("Mühlweg"));
    for (const auto& [form, bytes] : forms) {
        CAPTURE(form);
        CHECK(layout_of(read_osm_bytes(bytes)) == expected);
    }
}

TEST_CASE("Overpass's inline geometry needs no nodes") {
    const World world = read_osm_bytes(R"(<osm><note>From a server</note>
        <way id="1"><nd lat="48" lon="11"/><nd lat="48" lon="11.002"/><nd lat="48" lon="11.004"/><tag k="highway" v="primary"/></way>
        <way id="2"><nd lat="48" lon="11.002"/><nd lat="48.002" lon="11.002"/><tag k="highway" v="primary"/></way>
        <relation id="3"><member type="way" ref="4" role="outer"><nd lat="48.001" lon="11"/><nd lat="48.001" lon="11.001"/>
          <nd lat="48.002" lon="11"/><nd lat="48.001" lon="11"/></member><tag k="type" v="multipolygon"/><tag k="building" v="yes"/></relation>
        </osm>)");
    CHECK(ways_after(world, 2) == std::set<int64_t>{1});
    CHECK(world.obstacles.buildings().size() == 1);
}

TEST_CASE("Lengths hold on the 180th meridian and far north") {
    const double usual = named_crossroads().read().map->network.lane_kilometres();
    for (const LatLon origin : {LatLon{-16.8, 180}, {78.2, 15.6}, {89, 0}, {0, 0}}) {
        CHECK(named_crossroads(origin).read().map->network.lane_kilometres() == Approx(usual).epsilon(1e-3));
    }
}

TEST_CASE("A height may have a decimal comma, and a lake that reaches round the Earth is left out") {
    const World world = read_osm_bytes(R"(<osm>
        <way id="1"><nd lat="0" lon="0"/><nd lat="0" lon="0.001"/><nd lat="0.001" lon="0"/><nd lat="0" lon="0"/>
          <tag k="building" v="yes"/><tag k="height" v="12,5 m"/></way>
        <way id="2"><nd lat="0" lon="0"/><nd lat="0" lon="89.9"/><nd lat="0.001" lon="0"/><nd lat="0" lon="0"/>
          <tag k="natural" v="water"/></way></osm>)");
    CHECK(world.obstacles.buildings()[0].height == 12.5F);
    CHECK(world.map->areas.empty());
}

TEST_CASE("Strollers keep off a square that a stray node has stretched") {
    const World world = read_osm_bytes(R"(<osm>
        <way id="1"><nd lat="0" lon="0"/><nd lat="0" lon="0.001"/><tag k="highway" v="residential"/></way>
        <way id="2"><nd lat="0" lon="0"/><nd lat="0.02" lon="0.02"/><nd lat="0.001" lon="0"/><nd lat="0" lon="0"/>
          <tag k="highway" v="pedestrian"/><tag k="area" v="yes"/></way></osm>)");
    REQUIRE(world.map->areas.size() == 1);
    CHECK(crowd::trails_of(*world.map).size() < 20);
}

TEST_CASE("A packed file is told by what it holds") {
    const ScratchFolder folder;
    for (const std::string& net : {gzipped("<net/>"), bzipped("<net/>")})
        CHECK(kind_of_file(folder.write("a", net)) == FileKind::SumoNetwork);
    CHECK_THROWS_WITH(kind_of_file(folder.write("a", bzipped("<routes/>"))), mentions("need a network"));
    CHECK_THROWS_WITH(kind_of_file(folder.write("a", bzipped("seed = 1"))), mentions("unpack it first"));
    CHECK_THROWS_WITH(kind_of_file(folder.write("a",
                                                "\xfd"
                                                "7zXZ")),
                      mentions("is an xz archive"));
    CHECK_THROWS_WITH(kind_of_file(folder.write("a", "PK\x03\x04")), mentions("is a zip archive"));
}

TEST_CASE("A bad map file is refused with its name, its line and the cause") {
    const std::string xml = named_crossroads().xml();
    const std::string packed = gzipped(xml);
    std::string nested = "<osm>";
    for (int i = 0; i < 100; ++i) nested += "<a>";
    std::string crowded = "<osm><way>";
    for (int i = 0; i < 500'001; ++i) crowded += "<a/>";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "map.osm: the file is empty"},
        {xml.substr(0, xml.find("<node id='103'") + 9), "map.osm:5: the XML is cut short"},
        {"<osm>\n</osm>\n\x1a", "map.osm:3: something follows the end of the XML"},
        {"<osm/>\n<osm/>", "map.osm:2: something follows the end of the XML"},
        {replaced(xml, "</way>", "</node>"), "map.osm:12: the XML is damaged"},
        {packed.substr(0, packed.size() / 2), "gzip file is damaged or cut short"},
        {bzipped(xml).substr(0, 100), "bzip2 file is damaged or cut short"},
        {std::string("\0\0\0\x0d\x0a\x09OSMHeader\x18\x50", 17), "PBF file is damaged or cut short"},
        {"<!DOCTYPE html>\n<html><body>Too many requests</body></html>", "map.osm:2: is a web page"},
        {"<!doctype html><html></html>", "map.osm:1: is a web page"},
        {"<osm><error>Timeout</error></osm>", "the server broke off its answer: Timeout"},
        {"<gpx/>", "map.osm:1: is no OpenStreetMap file"},
        {"<osm><way id='1' version='1'/>\n<way id='1' version='2'/></osm>",
         "map.osm:2: holds two versions of way 1"},
        {"<osm/>", "the map is empty"},
        {"<osm>\n<remark> runtime error: Query timed out </remark></osm>",
         "map.osm:2: the server broke off its answer: runtime error"},
        {"<osm><way id='1'><nd ref='2'/></way></osm>", "has ways but not their nodes"},
        {"<osm>\n\n<node id='1' lat='91' lon='0'/></osm>", "map.osm:3: lat=\"91\""},
        {"<osm><node id='1' lat='48,1' lon='11,5'/></osm>", "no place on Earth"},
        {"<osm><node id='1' lat='1' lon='1'/></osm>", "no roads, buildings or footways"},
        {replaced(xml, "UTF-8", "Shift_JIS"), "save the file as UTF-8"},
        {crowded, "holds more than the limit"},
        {nested, "nested deeper than the limit"}};
    for (const auto& [bytes, message] : cases) CHECK_THROWS_WITH(read_osm_bytes(bytes), mentions(message));
    const ScratchFolder folder;
    const std::filesystem::path huge = folder.write("huge.osm", xml);
    std::filesystem::resize_file(huge, uintmax_t{5} << 30U);
    CHECK_THROWS_WITH(read_osm(huge, {}), mentions("limit of 4096 MiB"));
    CHECK_THROWS_WITH(read_osm("/no/such/map.osm", {}), mentions("/no/such/map.osm: cannot open it"));
}

TEST_CASE("Real maps are sound and free of overlaps", "[real]") {
    const auto path =
        real_input("maps/" + GENERATE(as<std::string>(), "arizona_highways.osm", "helsinki.osm.pbf"));
    if (!path) return;
    std::array<World, 2> worlds;
    with_threads(1, [&] { worlds[0] = read_osm(path->string(), {}); });
    with_threads(7, [&] { worlds[1] = read_osm(path->string(), {}); });
    CHECK(layout_of(worlds[0]) == layout_of(worlds[1]));
    CHECK(structure_faults(worlds[0].map->network) == kNoFaults);
    CHECK(overlap_faults(worlds[0].map->network, 1) == kNoFaults);
    const std::string bytes = contents_of(*path);
    CHECK_THROWS_WITH(read_osm_bytes(bytes.substr(0, bytes.size() / 2)), mentions("cut short"));
}

TEST_CASE("Large real maps are sound and free of overlaps", "[.long][real]") {
    const auto path = real_input(
        "maps/" + GENERATE(as<std::string>(), "baltimore", "newport", "portland", "porto") + ".osm.pbf");
    if (!path) return;
    const World world = read_osm(path->string(), {});
    CHECK(structure_faults(world.map->network) == kNoFaults);
    CHECK(overlap_faults(world.map->network, 2) == kNoFaults);
}

}  // namespace throng::test
