// Flat paint on the ground, in coats that are laid one over another.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/geometry.hpp"
#include "view/render/colour.hpp"

namespace throng {

/// From the lowest up. Within a coat, fills lie under strokes.
enum class Coat : uint8_t {
    Base,
    Green,
    Wood,
    Square,
    Water,
    Outside,  ///< of the world; it cuts off the rivers and woods that run on beyond
    Path,
    Pavement,
    Kerb,
    Asphalt,
    Marking,
    Shadow,
    Building
};
constexpr size_t kCoats = 13;

/// The ground, then three levels of bridges, each with all the coats.
constexpr int kDecks = 4;

constexpr int deck_of(int layer) {
    return std::clamp(layer, 0, kDecks - 1);
}

/// A fill of this colour shows slabs at street level, so that a driver sees the ground go by.
constexpr Colour paved(Colour colour) {
    return colour.with_opacity(0);
}

struct Pen {
    Colour colour;
    double width = 0;  ///< m
    float pixels = 0;  ///< added to the width, so that the line stays visible from afar
};

/// The inputs of ground.vert.
struct GroundVertex {
    Vec2 at{};
    Vec2 side{};
    Vec2 width{};
    Colour colour;
};

struct GroundMesh;

/// Adds to one coat of a mesh.
class Brush {
public:
    /// Opaque, with hard edges: a stroke along them smooths them. See paved().
    void fill(std::span<const Polygon> rings, Colour colour);
    void fill(const Box& box, Colour colour);
    /// Translucent, with hard edges.
    void wash(std::span<const Polygon> rings, Colour colour);
    /// A parallelogram from a→b that fades out along `reach`.
    void fade(Point a, Point b, Point reach, Colour colour);
    void stroke(std::span<const Point> line, const Pen& pen, bool closed = false);
    void stroke(Point a, Point b, const Pen& pen) { stroke(std::array{a, b}, pen); }

private:
    friend struct GroundMesh;
    Brush(GroundMesh& mesh, size_t batch) : mesh_(&mesh), batch_(batch) {}

    uint32_t add_vertex(Point at, Colour colour, Point side = {}, Vec2 width = {});
    void add_area(std::span<const Polygon> rings, Colour colour, size_t batch);

    GroundMesh* mesh_;
    size_t batch_;
};

struct GroundMesh {
    /// Each coat has a batch of fills, and after it one of strokes.
    static constexpr size_t kBatches = kDecks * kCoats * 2;
    static constexpr size_t batch_of(int deck, Coat coat) {
        return (deck * kCoats + static_cast<size_t>(coat)) * 2;
    }

    Point origin{};  ///< the vertices count from here, to keep their digits
    std::vector<GroundVertex> vertices;
    std::array<std::vector<uint32_t>, kBatches> indices;

    Brush brush(Coat coat, int deck = 0) { return {*this, batch_of(deck, coat)}; }
    void reset(Point new_origin);
};

}  // namespace throng
