#include "view/render/ground_mesh.hpp"

#include "view/render/outline.hpp"

namespace throng {

uint32_t Brush::add_vertex(Point at, Colour colour, Point side, Vec2 width) {
    mesh_->vertices.push_back({Vec2(at - mesh_->origin), Vec2(side), width, colour});
    return mesh_->vertices.size() - 1;
}

void Brush::add_area(std::span<const Polygon> rings, Colour colour, size_t batch) {
    // Neighbouring triangles come one after another, so looking a few vertices back finds most repeats.
    constexpr size_t kLookBack = 6;
    const size_t first = mesh_->vertices.size();
    const auto index_of = [&](Point p) -> uint32_t {
        const size_t count = mesh_->vertices.size();
        for (size_t i = count - std::min(count - first, kLookBack); i < count; ++i) {
            if (mesh_->vertices[i].at == Vec2(p - mesh_->origin)) return i;
        }
        return add_vertex(p, colour);
    };
    std::vector<uint32_t>& indices = mesh_->indices[batch];
    triangulate(rings, [&](Point a, Point b, Point c) {
        indices.insert(indices.end(), {index_of(a), index_of(b), index_of(c)});
    });
}

void Brush::fill(std::span<const Polygon> rings, Colour colour) {
    add_area(rings, colour, batch_);
}

void Brush::fill(const Box& box, Colour colour) {
    if (box.empty()) return;
    fill(std::array{Polygon{box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}}}, colour);
}

void Brush::wash(std::span<const Polygon> rings, Colour colour) {
    add_area(rings, colour, batch_ + 1);
}

void Brush::fade(Point a, Point b, Point reach, Colour colour) {
    const uint32_t first = add_vertex(a, colour);
    add_vertex(b, colour);
    add_vertex(a + reach, colour.with_opacity(0));
    add_vertex(b + reach, colour.with_opacity(0));
    std::vector<uint32_t>& indices = mesh_->indices[batch_ + 1];
    indices.insert(indices.end(), {first, first + 1, first + 2, first + 2, first + 1, first + 3});
}

void Brush::stroke(std::span<const Point> line, const Pen& pen, bool closed) {
    if (line.size() < 2) return;
    const float half_width =
        std::max(static_cast<float>(pen.width / 2), 1e-4F);  // its sign tells the edges apart
    const uint32_t first = mesh_->vertices.size();
    for (size_t i = 0; i < line.size(); ++i) {
        const Point side = mitre_at(line, i, closed);
        add_vertex(line[i], pen.colour, side, {half_width, pen.pixels / 2});
        add_vertex(line[i], pen.colour, side, {-half_width, pen.pixels / 2});
    }
    std::vector<uint32_t>& indices = mesh_->indices[batch_ + 1];
    for (uint32_t i = 0; i + (closed ? 0 : 1) < line.size(); ++i) {
        const uint32_t a = first + 2 * i;
        const uint32_t b = first + 2 * ((i + 1) % line.size());
        indices.insert(indices.end(), {a, a + 1, b, b, a + 1, b + 1});
    }
}

void GroundMesh::reset(Point new_origin) {
    origin = new_origin;
    vertices.clear();
    for (std::vector<uint32_t>& batch : indices) batch.clear();
}

}  // namespace throng
