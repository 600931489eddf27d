#include "view/render/tiles.hpp"

#include "gpu/commands.hpp"

namespace throng {
namespace {

Detail detail_at(double metres_per_pixel) {
    if (metres_per_pixel < 0.3) return Detail::Close;
    if (metres_per_pixel < 1.3) return Detail::Near;
    return metres_per_pixel < 6 ? Detail::Far : Detail::Regional;
}

/// At street level, by the distance from the eye: ground that is far off fills only a few rows of pixels.
Detail detail_from(double metres) {
    if (metres < 45) return Detail::Close;
    return metres < 110 ? Detail::Near : Detail::Far;
}

/// m; about a quarter of the view at each detail.
double tile_size(Detail detail) {
    return std::array{128.0, 384.0, 1536.0, 8192.0}[static_cast<size_t>(detail)];
}

double distance_to_box(Point p, const Box& box) {
    return glm::distance(p, glm::clamp(p, box.min, box.max));
}

Box bounds_of_junction(const RoadNetwork& network, const Junction& junction) {
    Box box = Box::around(junction.centre, 0);
    for (const Vec2 corner : network.outline_of(junction)) box.add(junction.centre + Point(corner));
    for (const uint32_t movement : junction.movements) box.add(network.movements[movement].path.origin);
    return box;
}

}  // namespace

PackedMesh pack(const GroundMesh& mesh, std::span<const FacadeVertex> facades,
                std::vector<std::byte>& bytes) {
    const auto append = [&](const auto& items) {
        const auto added = std::as_bytes(std::span(items));
        bytes.insert(bytes.end(), added.begin(), added.end());
    };
    PackedMesh packed{.facade_vertices = static_cast<uint32_t>(facades.size()), .origin = mesh.origin};
    bytes.clear();
    append(mesh.vertices);
    packed.indices_offset = bytes.size();
    uint32_t first = 0;
    for (size_t batch = 0; batch < mesh.indices.size(); ++batch) {
        append(mesh.indices[batch]);
        packed.batches[batch] = {first, static_cast<uint32_t>(mesh.indices[batch].size())};
        first += packed.batches[batch].count;
    }
    packed.facades_offset = bytes.size();
    append(facades);
    return packed;
}

bool has_same_map(const World& a, const World& b) {
    return a.map == b.map && a.obstacles.buildings().data() == b.obstacles.buildings().data();
}

const std::vector<Tiles::Cell>& Tiles::cells_of_size(double size) {
    const auto [entry, is_new] = cells_.try_emplace(size);
    if (!is_new) return entry->second;

    constexpr double kPaintMargin = 12;  // m: widths, pavements and shadows
    std::map<std::pair<int64_t, int64_t>, Cell> squares;
    const auto file = [&](Feature feature, const auto& items, const auto& bounds) {
        for (uint32_t i = 0; i < items.size(); ++i) {
            const Box box = bounds(items[i]);
            if (box.empty()) continue;
            const Point square = glm::floor(box.centre() / size);
            Cell& cell = squares[{square.x, square.y}];
            cell.bounds.add(box.grown(kPaintMargin));
            cell.features.emplace_back(feature, i);
        }
    };
    const Map& map = *world_->map;
    const RoadNetwork& network = map.network;
    const auto outline = [](const auto& shape) {
        return shape.rings.empty() ? Box{} : bounds_of(shape.rings[0]);
    };
    file(Feature::Area, map.areas, outline);
    file(Feature::Footway, map.footways, [](const Footway& footway) { return bounds_of(footway.points); });
    file(Feature::Road, network.roads, [&](const Road& road) {
        Box box = Box::spanning(network.junctions[road.from].centre, network.junctions[road.to].centre);
        for (const uint32_t lane : road.lanes) box.add(network.bounds_of(network.lanes[lane].path));
        return box;
    });
    if (size <= tile_size(Detail::Near)) {
        file(Feature::Junction, network.junctions,
             [&](const Junction& junction) { return bounds_of_junction(network, junction); });
        file(Feature::Crossing, network.crossings,
             [](const Crossing& crossing) { return Box::spanning(crossing.a, crossing.b); });
    }
    file(Feature::Building, world_->obstacles.buildings(), outline);
    for (auto& [square, cell] : squares) entry->second.push_back(std::move(cell));
    return entry->second;
}

void Tiles::paint_feature(Feature feature, uint32_t index, const Key& key) {
    const Map& map = *world_->map;
    const bool casts_shadow = key.detail <= (key.street ? Detail::Close : Detail::Near);
    switch (feature) {
        case Feature::Area:
            if (const Area& area = map.areas[index]; is_tree(area)) {
                if (casts_shadow) shade_tree(mesh_, area);
                if (key.street) raise_tree(facades_, mesh_.origin, area, key.detail);
                if (!key.street) paint_tree(mesh_, area, key.detail);
            } else {
                paint_area(mesh_, area, key.detail);
            }
            break;
        case Feature::Footway: paint_footway(mesh_, map.footways[index], key.detail); break;
        case Feature::Road:
            if (!key.street || map.network.roads[index].layer >= 0)
                paint_road(mesh_, map.network, index, key.detail);
            break;
        case Feature::Junction:
            paint_junction(mesh_, map.network, map.network.junctions[index], key.detail);
            break;
        case Feature::Crossing: paint_crossing(mesh_, map.network.crossings[index], key.detail); break;
        case Feature::Building:
            const Building& building = world_->obstacles.buildings()[index];
            if (casts_shadow) shade_building(mesh_, building, key.detail);
            if (key.street) raise_building(facades_, mesh_.origin, building, key.detail);
            if (!key.street) paint_building(mesh_, building, key.detail);
    }
}

void Tiles::build(VkCommandBuffer commands, Stream& stream, const Key& key, Tile& tile) {
    mesh_.reset(key.cell->bounds.centre());
    facades_.clear();
    for (const auto& [feature, index] : key.cell->features) paint_feature(feature, index, key);
    tile.mesh = pack(mesh_, facades_, bytes_);
    tile.buffer = gpu::Buffer(*device_, bytes_.size(), gpu::Memory::Device);
    tile.mesh.place = {tile.buffer, 0};
    bytes_held_ += bytes_.size();
    const Stream::Slice staged = stream.add(bytes_);
    gpu::copy(commands, staged.buffer, tile.buffer, bytes_.size(), staged.offset);
}

void Tiles::forget_unseen() {
    // Each tile is an allocation, of which a device may allow as few as 4096.
    constexpr size_t kMostTiles = 1024;
    constexpr VkDeviceSize kMostBytes = 192U << 20U;
    if (tiles_.size() < kMostTiles && bytes_held_ < kMostBytes) return;
    std::erase_if(tiles_, [&](const auto& entry) {
        const bool unseen = entry.second.last_seen != picture_;
        if (unseen) bytes_held_ -= entry.second.buffer.size();
        return unseen;
    });
}

void Tiles::restart(const World& world) {
    if (!world_ || !has_same_map(*world_, world)) {
        *this = Tiles(*device_);
        world_ = world;
    }
    forget_unseen();
    ++picture_;
}

void Tiles::gather(VkCommandBuffer commands, Stream& stream, const Shot& shot,
                   std::vector<const PackedMesh*>& meshes) {
    const bool street = shot.camera.eye.has_value();
    const Detail detail = street ? Detail::Close : detail_at(shot.camera.metres_per_pixel);
    const Box area = shot.camera.visible_area();
    for (const Cell& cell : cells_of_size(tile_size(detail))) {
        if (!cell.bounds.meets(area) || !shot.sees(cell.bounds.centre(), glm::length(cell.bounds.size()) / 2))
            continue;
        const Key key{&cell, street ? detail_from(distance_to_box(shot.origin(), cell.bounds)) : detail,
                      street};
        Tile& tile = tiles_[key];
        if (tile.last_seen == 0) build(commands, stream, key, tile);
        tile.last_seen = picture_;
        meshes.push_back(&tile.mesh);
    }
    if (street)
        std::ranges::sort(meshes, {},
                          [&](const PackedMesh* mesh) { return glm::distance(mesh->origin, shot.origin()); });
}

}  // namespace throng
