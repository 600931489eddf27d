#include "view/render/painter.hpp"

namespace throng {
namespace {

VertexInput ground_input() {
    return {VK_VERTEX_INPUT_RATE_VERTEX, sizeof(GroundVertex), {kFloat2, kFloat2, kFloat2, kRgba}};
}

/// Keeps what is drawn next within `area`, in the overview.
void clip_to(const Canvas& canvas, const Box& area) {
    const Camera& camera = canvas.shot.camera;
    const auto corner = [&](Point place) {
        return glm::ivec2(glm::clamp(camera.to_screen(place), Vec2(0), Vec2(camera.size)) + 0.5F);
    };
    const glm::ivec2 top_left = corner({area.min.x, area.max.y});
    const glm::uvec2 size = corner({area.max.x, area.min.y}) - top_left;
    const VkRect2D scissor{{top_left.x, top_left.y}, {size.x, size.y}};
    vkCmdSetScissor(canvas.commands, 0, 1, &scissor);
}

}  // namespace

GroundPainter::GroundPainter(const Stage& stage)
    : fill_(stage.make_pipeline(
          {.vertex_shader = "ground", .fragment_shader = "fill", .inputs = {ground_input()}, .shape = 1})),
      stroke_(stage.make_pipeline({.vertex_shader = "ground",
                                   .fragment_shader = "stroke",
                                   .inputs = {ground_input()},
                                   .blend = true})),
      arc_(stage.make_pipeline({.vertex_shader = "arc",
                                .fragment_shader = "arc",
                                .inputs = {{VK_VERTEX_INPUT_RATE_INSTANCE,
                                            sizeof(DrawnArc),
                                            {kFloat4, kFloat3, kUint, kFloat4, kFloat2}}},
                                .strip = true,
                                .blend = true})) {}

void GroundPainter::draw_coats(Canvas& canvas, int deck) const {
    const glm::vec4 slabs(glm::mod(canvas.shot.origin(), double{shader::kSlabPeriod}), 0, 0);
    for (size_t batch = GroundMesh::batch_of(deck, Coat::Base);
         batch < GroundMesh::batch_of(deck + 1, Coat::Base); ++batch) {
        bool in_use = false;
        for (const PackedMesh* mesh : canvas.meshes) {
            const IndexRange range = mesh->batches[batch];
            if (range.count == 0) continue;
            if (!std::exchange(in_use, true)) canvas.use(batch % 2 == 0 ? fill_ : stroke_);
            canvas.place(mesh->origin, slabs);
            canvas.feed(0, mesh->place);
            vkCmdBindIndexBuffer(canvas.commands, mesh->place.buffer,
                                 mesh->place.offset + mesh->indices_offset, VK_INDEX_TYPE_UINT32);
            vkCmdDrawIndexed(canvas.commands, range.count, 1, range.first, 0, 0);
        }
    }
}

void GroundPainter::draw_waves(Canvas& canvas) const {
    constexpr double kMostLaps = 4;
    const World& world = canvas.shot.frame.world;
    const DrawnWaves& waves = canvas.shot.frame.waves;
    if (waves.arcs.count == 0 || !canvas.shot.options.waves) return;
    canvas.use(arc_);
    canvas.feed(0, waves.arcs.on_host.empty() ? Stream::Slice{*waves.arcs.on_device}
                                              : canvas.stream.add(waves.arcs.on_host));

    const bool clips = world.wrap && !canvas.shot.camera.eye;
    if (clips) clip_to(canvas, world.bounds);
    const Point lap = world.wrap ? world.bounds.size() : Point(0);
    const glm::ivec2 laps(world.wrap ? glm::min(glm::ceil(waves.reach / lap), kMostLaps) : Point(0));
    const uint32_t alarms = bit_of(Source::Siren) | bit_of(Source::Crash) | bit_of(Source::DriverHorn) |
                            bit_of(Source::PlayerHorn);
    for (int y = -laps.y; y <= laps.y; ++y) {
        for (int x = -laps.x; x <= laps.x; ++x) {
            canvas.place(waves.origin + lap * Point(x, y),
                         {waves.thickness_ratio, waves.threshold, alarms, 0});
            vkCmdDraw(canvas.commands, 2 * (shader::kArcSegments + 1), waves.arcs.count, 0, 0);
        }
    }
    if (clips) clip_to(canvas, canvas.shot.camera.visible_area());
}

}  // namespace throng
