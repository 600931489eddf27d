// What the overview and the street view share: the paint on the ground, and the waves.
#pragma once

#include "view/render/stage.hpp"
#include "view/render/tiles.hpp"

namespace throng {

constexpr VkFormat kFloat2 = VK_FORMAT_R32G32_SFLOAT;
constexpr VkFormat kFloat3 = VK_FORMAT_R32G32B32_SFLOAT;
constexpr VkFormat kFloat4 = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr VkFormat kRgba = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkFormat kUint = VK_FORMAT_R32_UINT;

/// One picture while it is being recorded.
struct Canvas {
    VkCommandBuffer commands;
    const gpu::Layout& layout;
    Stream& stream;
    const Shot& shot;
    std::span<const PackedMesh* const> meshes;  ///< the tiles, then the overlay
    ViewConstants view = view_constants(shot);

    void use(VkPipeline pipeline) const {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    }
    void feed(uint32_t binding, Stream::Slice slice) const {
        vkCmdBindVertexBuffers(commands, binding, 1, &slice.buffer, &slice.offset);
    }
    /// Says where the positions of what comes next count from.
    void place(Point origin, glm::vec4 extra = {}) {
        view.shift = origin - shot.origin();
        view.extra = extra;
        layout.push(commands, view);
    }
};

class GroundPainter {
public:
    explicit GroundPainter(const Stage& stage);

    /// One deck of all the canvas's meshes.
    void draw_coats(Canvas& canvas, int deck) const;
    void draw_waves(Canvas& canvas) const;

private:
    gpu::Owned<VkPipeline> fill_;
    gpu::Owned<VkPipeline> stroke_;
    gpu::Owned<VkPipeline> arc_;
};

}  // namespace throng
