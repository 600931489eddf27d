// The map's meshes on the device, in tiles that are built when they first come into view.
#pragma once

#include <map>
#include <optional>

#include "core/ids.hpp"
#include "view/render/draw_list.hpp"
#include "view/render/map_paint.hpp"
#include "view/render/stream.hpp"

namespace throng {

/// A GroundMesh, and any facades, laid out in one buffer.
struct PackedMesh {
    Stream::Slice place;  ///< of the vertices
    VkDeviceSize indices_offset = 0;
    VkDeviceSize facades_offset = 0;
    uint32_t facade_vertices = 0;
    Point origin{};
    std::array<IndexRange, GroundMesh::kBatches> batches;
};

/// Lays the meshes out in `bytes`; `place` is left for the caller.
PackedMesh pack(const GroundMesh& mesh, std::span<const FacadeVertex> facades, std::vector<std::byte>& bytes);

/// Whether the two share their map and their buildings.
bool has_same_map(const World& a, const World& b);

class Tiles {
public:
    explicit Tiles(const gpu::Device& device) : device_(&device) {}

    /// Begins a picture. The device must have finished with the tiles of the last.
    void restart(const World& world);
    /// Appends the tiles that the shot sees (at street level, nearest first), and records the upload of those
    /// that are new. They stay valid until the next picture.
    void gather(VkCommandBuffer commands, Stream& stream, const Shot& shot,
                std::vector<const PackedMesh*>& meshes);

private:
    enum class Feature : uint8_t { Area, Footway, Road, Junction, Crossing, Building };

    /// The features whose middle lies in one square. Their paint may reach beyond it.
    struct Cell {
        Box bounds;
        std::vector<std::pair<Feature, uint32_t>> features;
    };
    struct Tile {
        gpu::Buffer buffer;
        PackedMesh mesh;
        uint64_t last_seen = 0;
    };
    struct Key {
        const Cell* cell = nullptr;
        Detail detail = Detail::Close;
        bool street = false;

        auto operator<=>(const Key&) const = default;
    };

    const std::vector<Cell>& cells_of_size(double size);
    void build(VkCommandBuffer commands, Stream& stream, const Key& key, Tile& tile);
    void paint_feature(Feature feature, uint32_t index, const Key& key);
    void forget_unseen();

    const gpu::Device* device_;
    std::optional<World>
        world_;  ///< keeps the map and the buildings alive, so that their addresses identify them
    std::map<double, std::vector<Cell>> cells_;
    std::map<Key, Tile> tiles_;
    uint64_t picture_ = 0;
    VkDeviceSize bytes_held_ = 0;

    GroundMesh mesh_;
    std::vector<FacadeVertex> facades_;
    std::vector<std::byte> bytes_;
};

}  // namespace throng
