// OpenStreetMap XML, on Expat. libosmium's own XML reader would keep the objects that JOSM marks as deleted,
// and refuses the geometry that Overpass writes into relations.
#include <expat.h>

#include <charconv>
#include <cmath>
#include <exception>
#include <memory>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/osm/osm_data.hpp"
#include "io/unpack.hpp"

namespace throng {
namespace {

constexpr size_t kMostOsmXmlBytes = size_t{4} << 30U;
constexpr int kDeepestOsmXml = 32;

class OsmXmlReader {
public:
    explicit OsmXmlReader(const std::string& path) : path_(path) {
        XML_SetUserData(parser_.get(), this);
        XML_SetElementHandler(parser_.get(), on_start, on_end);
        XML_SetCharacterDataHandler(parser_.get(), on_text);
    }

    OsmData read() {
        read_unpacked(path_, kMostOsmXmlBytes, [this](std::string_view piece) { parse(piece, false); });
        parse({}, true);
        if (remark_.find("error") != std::string::npos) {
            throw InputError("{}: the server broke off its answer: {}", path_, trimmed(remark_));
        }
        return std::move(data_);
    }

private:
    enum class Object : uint8_t { None, Node, Way, Relation, Remark };

    static void on_start(void* self, const char* name, const char** attributes) {
        auto& reader = *static_cast<OsmXmlReader*>(self);
        try {
            reader.attributes_ = attributes;
            reader.start(name);
        } catch (...) {  // it must not unwind through Expat
            reader.failure_ = std::current_exception();
            XML_StopParser(reader.parser_.get(), XML_FALSE);
        }
    }
    static void on_end(void* self, const char* /*name*/) {
        auto& reader = *static_cast<OsmXmlReader*>(self);
        if (--reader.depth_ == 1) reader.object_ = Object::None;
    }
    static void on_text(void* self, const char* text, int size) {
        constexpr size_t kLongestRemark = 300;
        auto& reader = *static_cast<OsmXmlReader*>(self);
        if (reader.object_ == Object::Remark && reader.remark_.size() < kLongestRemark)
            reader.remark_.append(text, size);
    }

    void parse(std::string_view piece, bool last) {
        if (XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), last ? 1 : 0) ==
            XML_STATUS_OK)
            return;
        if (failure_) std::rethrow_exception(failure_);
        if (!rooted_ && !last) fail("is no OpenStreetMap file: it is neither XML nor PBF");
        if (last) fail("the XML is cut short");
        fail(fmt::format("the XML is damaged: {}", XML_ErrorString(XML_GetErrorCode(parser_.get()))));
    }

    [[noreturn]] void fail(std::string_view what) const {
        throw InputError("{}:{}: {}", path_, XML_GetCurrentLineNumber(parser_.get()), what);
    }

    std::string_view attribute(std::string_view name) const {
        for (const char** pair = attributes_; *pair; pair += 2) {
            if (name == *pair) return pair[1];
        }
        return {};
    }

    int64_t id_in(std::string_view name) const {
        const std::string_view text = attribute(name);
        int64_t id = 0;
        const auto [end, error] = std::from_chars(text.begin(), text.end(), id);
        if (error != std::errc() || end != text.end()) fail(fmt::format("{}=\"{}\" is no id", name, text));
        return id;
    }

    LatLon place() const {
        const auto lat = parse_number(attribute("lat"));
        const auto lon = parse_number(attribute("lon"));
        if (!lat || !lon || std::abs(*lat) > 90 || std::abs(*lon) > 180) {
            fail(
                fmt::format(R"(lat="{}" lon="{}" is no place on Earth)", attribute("lat"), attribute("lon")));
        }
        return {*lat, *lon};
    }

    void start_root(std::string_view name) {
        rooted_ = true;
        if (lower_case(name) == "html")
            fail("is a web page and no map: the download probably failed, and it may say why");
        if (name == "osmChange")
            fail("is a file of changes and no map: apply it to one with 'osmium apply-changes'");
        if (name != "osm")
            fail(fmt::format("is no OpenStreetMap file: it starts with <{}> instead of <osm>", name));
    }

    void start_object(std::string_view name) {
        if (name == "remark") object_ = Object::Remark;
        if (name != "node" && name != "way" && name != "relation") return;
        data_.check_size(path_);
        if (attribute("action") == "delete" || attribute("visible") == "false") {
            ++data_.deleted;
            return;
        }
        id_ = id_in("id");
        if (name == "node") {
            object_ = Object::Node;
            if (!attribute("lat").empty() || !attribute("lon").empty()) data_.nodes.push_back({id_, place()});
        } else if (name == "way") {
            object_ = Object::Way;
            data_.ways.push_back({id_});
        } else {
            object_ = Object::Relation;
            data_.relations.push_back({id_});
        }
    }

    Tags& tags() {
        if (object_ == Object::Way) return data_.ways.back().tags;
        if (object_ == Object::Relation) return data_.relations.back().tags;
        if (data_.tagged_nodes.empty() || data_.tagged_nodes.back().id != id_)
            data_.tagged_nodes.push_back({id_});
        return data_.tagged_nodes.back().tags;
    }

    /// Overpass may give a node's place inline, and leave out its id: then the place stands for that.
    void add_way_node() {
        const bool placed = !attribute("lat").empty();
        if (!placed && attribute("ref").empty()) return;
        const LatLon at = placed ? place() : LatLon{};
        const int64_t id = attribute("ref").empty() ? -(std::llround((at.lat + 91) * 1e7) << 32U) -
                                                          std::llround((at.lon + 180) * 1e7)
                                                    : id_in("ref");
        if (placed) data_.nodes.push_back({id, at});
        data_.ways.back().nodes.push_back(id);
    }

    void start(std::string_view name) {
        if (++depth_ > kDeepestOsmXml) fail("the XML is nested too deeply for a map");
        if (depth_ == 1) return start_root(name);
        if (depth_ == 2) return start_object(name);
        if (object_ == Object::None || object_ == Object::Remark) return;
        if (name == "tag") {
            tags().add(attribute("k"), attribute("v"));
        } else if (name == "nd" && object_ == Object::Way) {
            add_way_node();
        } else if (name == "member" && object_ == Object::Relation && attribute("type") != "relation") {
            data_.relations.back().members.push_back(
                {id_in("ref"), std::string(attribute("role")), attribute("type") == "way"});
            member_has_way_ = false;
        } else if (name == "nd" && object_ == Object::Relation && !data_.relations.back().members.empty()) {
            if (!std::exchange(member_has_way_, true))
                data_.ways.push_back({data_.relations.back().members.back().id});
            add_way_node();
        }
    }

    const std::string& path_;
    std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr),
                                                                    XML_ParserFree};
    std::exception_ptr failure_;
    OsmData data_;
    std::string remark_;
    const char** attributes_ = nullptr;
    int64_t id_ = 0;
    int depth_ = 0;
    Object object_ = Object::None;
    bool rooted_ = false;
    bool member_has_way_ = false;
};

}  // namespace

OsmData read_osm_xml(const std::string& path) {
    return OsmXmlReader(path).read();
}

}  // namespace throng
