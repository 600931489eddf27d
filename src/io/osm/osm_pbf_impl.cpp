#include <osmium/handler.hpp>
#include <osmium/io/pbf_input.hpp>
#include <osmium/visitor.hpp>

#include "core/error.hpp"
#include "io/osm/osm_data.hpp"

namespace throng {
namespace {

Tags tags_of(const osmium::OSMObject& object) {
    Tags tags;
    for (const osmium::Tag& tag : object.tags()) tags.add(tag.key(), tag.value());
    return tags;
}

struct PbfCollector : osmium::handler::Handler {
    OsmData data;

    void add_place(int64_t id, osmium::Location location) {
        if (location.valid()) data.nodes.push_back({id, {location.lat(), location.lon()}});
    }
    void node(const osmium::Node& node) {
        add_place(node.id(), node.location());
        if (Tags tags = tags_of(node); !tags.empty())
            data.tagged_nodes.push_back({node.id(), std::move(tags)});
    }
    void way(const osmium::Way& way) {
        OsmWay& kept = data.ways.emplace_back(OsmWay{way.id(), {}, tags_of(way)});
        kept.nodes.reserve(way.nodes().size());
        for (const osmium::NodeRef& node : way.nodes()) {
            kept.nodes.push_back(node.ref());
            add_place(node.ref(), node.location());
        }
    }
    void relation(const osmium::Relation& relation) {
        OsmRelation& kept = data.relations.emplace_back(OsmRelation{relation.id(), {}, tags_of(relation)});
        for (const osmium::RelationMember& member : relation.members()) {
            if (member.type() == osmium::item_type::relation) continue;
            kept.members.push_back({member.ref(), member.role(), member.type() == osmium::item_type::way});
        }
    }
};

}  // namespace

OsmData read_osm_pbf(const std::string& path) {
    PbfCollector collector;
    try {
        osmium::thread::Pool pool(2);
        // To libosmium a bare name could mean standard input, or an address to fetch.
        const osmium::io::File file(path.starts_with('/') ? path : "./" + path, "pbf");
        osmium::io::Reader reader(file, pool, osmium::io::read_meta::no);
        if (reader.header().has_multiple_object_versions()) {
            throw InputError("{}: is a history file: take one moment of it with 'osmium time-filter'", path);
        }
        while (osmium::memory::Buffer buffer = reader.read()) {
            osmium::apply(buffer, collector);
            collector.data.check_size(path);
        }
        reader.close();
    } catch (const InputError&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        if (std::string_view(error.what()).ends_with("not supported")) {
            throw InputError("{}: cannot read this PBF file ({}): repack it with 'osmium cat'", path,
                             error.what());
        }
        throw InputError("{}: the PBF file is damaged or cut short ({})", path, error.what());
    }
    return std::move(collector.data);
}

}  // namespace throng
