#include "view/render/models.hpp"

#include <span>

#include "core/random.hpp"
#include "view/constants.h"

namespace throng {
namespace {

using glm::vec3;

constexpr Colour part(uint32_t hex, unsigned role = shader::kPartFixed) {
    Colour colour = rgb(hex);
    colour.a = role;
    return colour;
}

constexpr Colour kBodywork = part(0xffffff, shader::kPartTinted);
constexpr Colour kGlass = part(0x33445a);
constexpr Colour kSkin = part(0xc99a78);
constexpr Colour kTrousers = part(0x333b4d);
constexpr Colour kRubber = part(0x1d1f24);

/// A level rectangle, alike on the left and the right.
struct Slice {
    float back = 0;
    float front = 0;
    float half_width = 0;
    float z = 0;
};

class ModelBuilder {
public:
    explicit ModelBuilder(ModelSet& set) : set_(&set) {}

    /// A convex face, anticlockwise from outside.
    void face(std::span<const vec3> corners, Colour colour) {
        const vec3 normal = glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
        const uint32_t first = set_->vertices.size();
        for (const vec3 corner : corners) set_->vertices.push_back({corner, normal, colour});
        for (uint32_t i = 2; i < corners.size(); ++i)
            set_->indices.insert(set_->indices.end(), {first, first + i - 1, first + i});
    }

    /// The sides between two slices, and the top of the upper one; `y` to the left of the middle.
    void block(const Slice& low, const Slice& high, Colour sides, Colour top, float y = 0) {
        const auto corners = [y](const Slice& s) {
            return std::array<vec3, 4>{{{s.front, y - s.half_width, s.z},
                                        {s.front, y + s.half_width, s.z},
                                        {s.back, y + s.half_width, s.z},
                                        {s.back, y - s.half_width, s.z}}};
        };
        const std::array below = corners(low);
        const std::array above = corners(high);
        for (size_t i = 0; i < 4; ++i)
            face(std::array{below[i], below[(i + 1) % 4], above[(i + 1) % 4], above[i]}, sides);
        face(above, top);
    }

    void block(const Slice& low, float top, Colour colour, float y = 0) {
        block(low, {low.back, low.front, low.half_width, top}, colour, colour, y);
    }

    /// A regular polygon's prism, stretched: its axis runs from `from` to `to`, its first corner lies at `u`.
    void prism(vec3 from, vec3 to, vec3 u, vec3 v, int corners, Colour rim, Colour caps) {
        const auto spoke = [&](int i) {
            const Vec2 turn = direction(static_cast<float>(kTau * (i + 0.5) / corners));
            return u * turn.x + v * turn.y;
        };
        std::vector<vec3> near_cap;
        std::vector<vec3> far_cap;
        for (int i = 0; i < corners; ++i) {
            face(std::array{from + spoke(i), from + spoke(i + 1), to + spoke(i + 1), to + spoke(i)}, rim);
            near_cap.push_back(from + spoke(corners - 1 - i));
            far_cap.push_back(to + spoke(i));
        }
        face(near_cap, caps);
        face(far_cap, caps);
    }

    /// What is added from here on shows only near by.
    void begin_details() { details_ = set_->indices.size(); }

    void add(Model model, void (*shape)(ModelBuilder&)) {
        const uint32_t first = set_->indices.size();
        details_ = UINT32_MAX;
        shape(*this);
        const uint32_t end = set_->indices.size();
        set_->ranges[static_cast<size_t>(model)] = {first, std::min(details_, end) - first, end - first};
    }

private:
    ModelSet* set_;
    uint32_t details_ = 0;
};

/// Lamps at height `z`, then the wheels; `wheel` is their radius along x and z.
void add_running_gear(ModelBuilder& b, float z, Vec2 wheel, std::initializer_list<float> axles) {
    for (const float y : {-0.66F, 0.66F}) {
        const auto lamp = [&](float x, Colour colour) {
            const float side = x > 0 ? 0.24F : -0.24F;
            const float top = z + wheel.y * 0.5F;
            b.face(
                std::array<vec3, 4>{
                    {{x, y - side, z}, {x, y + side, z}, {x, y + side, top}, {x, y - side, top}}},
                colour);
        };
        lamp(1.004F, part(0xfffbe0));
        lamp(-1.004F, part(0x8c1c1c, shader::kPartBrakeLight));
    }
    b.block({-0.9F, 0.9F, 0.85F, wheel.y * 0.3F}, wheel.y, kRubber);
    b.begin_details();
    for (const float x : axles) {
        b.prism({x, -1.02F, wheel.y}, {x, 1.02F, wheel.y}, {0, 0, wheel.y}, {wheel.x, 0, 0}, 10, kRubber,
                kRubber);
        b.prism({x, -1.03F, wheel.y}, {x, 1.03F, wheel.y}, {0, 0, wheel.y * 0.55F}, {wheel.x * 0.55F, 0, 0},
                8, kRubber, part(0xb4b9c0));
    }
}

void shape_car(ModelBuilder& b) {
    b.block({-1, 1, 1, 0.16F}, 0.52F, kBodywork);
    b.block({-1, 1, 1, 0.52F}, {-0.96F, 0.8F, 0.94F, 0.63F}, kBodywork, kBodywork);
    b.block({-0.8F, 0.46F, 0.92F, 0.63F}, {-0.54F, 0.16F, 0.76F, 0.96F}, kGlass, kBodywork);
    b.block({-0.54F, 0.16F, 0.76F, 0.96F}, {-0.46F, 0.08F, 0.66F, 1}, kBodywork, kBodywork);
    add_running_gear(b, 0.39F, {0.14F, 0.22F}, {-0.6F, 0.62F});
    b.block({-0.22F, -0.16F, 0.93F, 0.63F}, {-0.22F, -0.16F, 0.77F, 0.96F}, kBodywork, kBodywork);
    b.block({-1.012F, 1.012F, 0.96F, 0.15F}, 0.24F, part(0x33363c));
    b.block({-1.006F, 1.006F, 0.26F, 0.29F}, 0.37F, part(0xe8e8e0));
}

void shape_van(ModelBuilder& b) {
    b.block({-1, 1, 1, 0.12F}, {-1, 1, 1, 0.48F}, kBodywork, kBodywork);
    b.block({0.3F, 0.8F, 0.98F, 0.48F}, {0.3F, 0.56F, 0.9F, 0.88F}, kGlass, kBodywork);
    b.block({-1, 0.3F, 1, 0.48F}, {-0.99F, 0.3F, 0.92F, 1}, kBodywork, kBodywork);
    add_running_gear(b, 0.32F, {0.125F, 0.155F}, {-0.58F, 0.64F});
    b.block({-1.005F, -0.9F, 0.7F, 0.6F}, 0.86F, kGlass);
}

void shape_bus(ModelBuilder& b) {
    b.block({-1, 1, 1, 0.1F}, 0.42F, kBodywork);
    b.block({-0.995F, 0.997F, 0.98F, 0.42F}, 0.82F, kGlass);
    b.block({-1, 1, 1, 0.82F}, {-0.99F, 0.98F, 0.92F, 1}, kBodywork, part(0xf2f2f2));
    add_running_gear(b, 0.24F, {0.085F, 0.16F}, {-0.52F, 0.62F});
    for (int pillar = 0; pillar < 7; ++pillar)
        b.block({-0.99F + 0.28F * pillar, -0.965F + 0.28F * pillar, 1, 0.42F}, 0.82F, kBodywork);
}

void shape_lorry(ModelBuilder& b) {
    b.block({0.58F, 1, 0.96F, 0.12F}, 0.48F, kBodywork);
    b.block({0.58F, 1, 0.95F, 0.48F}, {0.58F, 0.96F, 0.9F, 0.72F}, kGlass, kBodywork);
    b.block({0.58F, 0.96F, 0.92F, 0.72F}, {0.58F, 0.8F, 0.86F, 0.86F}, kBodywork, kBodywork);
    b.block({-1, 0.55F, 1, 0.3F}, 1, part(0xecebe6));
    b.block({-1, 0.58F, 0.92F, 0.15F}, 0.3F, part(0x33363c));
    add_running_gear(b, 0.19F, {0.1F, 0.145F}, {-0.68F, -0.44F, 0.74F});
}

/// With its rider, who leans forward.
void shape_bicycle(ModelBuilder& b) {
    for (const float x : {-0.6F, 0.6F})
        b.prism({x, -0.08F, 0.19F}, {x, 0.08F, 0.19F}, {0, 0, 0.19F}, {0.4F, 0, 0}, 12, kRubber, kRubber);
    for (const float y : {-0.35F, 0.35F})
        b.block({-0.1F, 0.05F, 0.15F, 0.14F}, {-0.35F, -0.1F, 0.25F, 0.55F}, kTrousers, kTrousers, y);
    b.block({-0.38F, -0.08F, 0.55F, 0.55F}, {-0.1F, 0.2F, 0.7F, 0.85F}, kBodywork, kBodywork);
    b.block({0, 0.22F, 0.25F, 0.86F}, {-0.02F, 0.24F, 0.3F, 1}, kSkin, kBodywork);
    b.begin_details();
    b.block({-0.5F, 0.5F, 0.06F, 0.38F}, 0.42F, kBodywork);
    for (const float y : {-0.8F, 0.8F})
        b.block({0.42F, 0.52F, 0.12F, 0.56F}, {0.02F, 0.16F, 0.14F, 0.83F}, kBodywork, kBodywork, y);
}

void shape_walker(ModelBuilder& b) {
    for (const float y : {-0.4F, 0.4F})
        b.block({-0.3F, 0.3F, 0.24F, 0}, {-0.45F, 0.45F, 0.38F, 0.48F}, kTrousers, kRubber, y);
    b.block({-0.5F, 0.5F, 0.8F, 0.48F}, {-0.55F, 0.55F, 1.1F, 0.83F}, kBodywork, kBodywork);
    b.block({-0.35F, 0.4F, 0.33F, 0.85F}, {-0.48F, 0.48F, 0.44F, 0.96F}, kSkin, kSkin);
    b.begin_details();
    b.block({-0.52F, 0.5F, 0.46F, 0.96F}, {-0.35F, 0.3F, 0.3F, 1}, part(0x3d2c22), part(0x3d2c22));
}

void shape_boid(ModelBuilder& b) {
    for (const float side : {-1.0F, 1.0F}) {
        const vec3 nose{1, 0, 0.3F};
        const vec3 tail{-0.5F, 0, 0};
        const vec3 tip{-0.8F, side, 1};
        b.face(std::array{nose, tip, tail}, kBodywork);
        b.face(std::array{nose, tail, tip}, kBodywork);
    }
}

void shape_lizard(ModelBuilder& b) {
    b.block({-0.2F, 0.6F, 0.32F, 0.15F}, {-0.1F, 0.5F, 0.16F, 0.9F}, kBodywork, kBodywork);
    b.block({0.58F, 1, 0.24F, 0.4F}, {0.62F, 0.85F, 0.14F, 1}, kBodywork, kBodywork);
    b.block({-1, -0.1F, 0.12F, 0.05F}, {-0.3F, -0.1F, 0.08F, 0.7F}, kBodywork, kBodywork);
    for (const float x : {-0.15F, 0.42F})
        b.block({x, x + 0.1F, 1, 0}, {x, x + 0.1F, 0.5F, 0.5F}, kBodywork, kBodywork);
}

void shape_rock(ModelBuilder& b) {
    constexpr int kAround = 14;
    constexpr std::array<Vec2, 5> kRings{{{1, 0}, {0.95F, 0.38F}, {0.72F, 0.76F}, {0.36F, 0.96F}, {0, 1}}};
    const auto corner = [&](size_t ring, int i) {
        Random random(0, "rock's shape", ring, i % kAround);
        const auto angle =
            static_cast<float>(kTau * (i + ring * 0.5 + random.uniform(-0.25, 0.25)) / kAround);
        const float bump = ring == 0 || ring == 4 ? 1 : static_cast<float>(random.uniform(0.86, 1.05));
        return vec3(direction(angle) * kRings[ring].x, kRings[ring].y) * bump;
    };
    for (size_t ring = 0; ring + 1 < kRings.size(); ++ring) {
        for (int i = 0; i < kAround; ++i) {
            b.face(std::array{corner(ring, i), corner(ring, i + 1), corner(ring + 1, i)}, kBodywork);
            if (ring + 2 < kRings.size())
                b.face(std::array{corner(ring, i + 1), corner(ring + 1, i + 1), corner(ring + 1, i)},
                       kBodywork);
        }
    }
}

/// Turned about the upright axis. `profile` is radius and height from the bottom up, and begins and ends on
/// the axis.
void shape_turned(ModelBuilder& b, std::initializer_list<Vec2> profile, Colour colour) {
    constexpr int kAround = 8;
    const auto at = [](Vec2 ring, int i) {
        return vec3(direction(static_cast<float>(kTau * i / kAround)) * ring.x, ring.y);
    };
    for (const Vec2* low = profile.begin(); low + 1 != profile.end(); ++low) {
        for (int i = 0; i < kAround; ++i) {
            if (low[0].x > 0) b.face(std::array{at(low[0], i), at(low[0], i + 1), at(low[1], i)}, colour);
            if (low[1].x > 0) b.face(std::array{at(low[0], i + 1), at(low[1], i + 1), at(low[1], i)}, colour);
        }
    }
}

/// An upright plate that faces along x.
void shape_plate(ModelBuilder& b, int corners, Colour colour) {
    b.prism({-1, 0, 0.5F}, {1, 0, 0.5F}, {0, 0, 0.5F}, {0, -1, 0}, corners, colour, colour);
}

}  // namespace

ModelSet make_models() {
    ModelSet set;
    ModelBuilder builder(set);
    builder.add(Model::Car, shape_car);
    builder.add(Model::Van, shape_van);
    builder.add(Model::Bus, shape_bus);
    builder.add(Model::Lorry, shape_lorry);
    builder.add(Model::Bicycle, shape_bicycle);
    builder.add(Model::Walker, shape_walker);
    builder.add(Model::Boid, shape_boid);
    builder.add(Model::Lizard, shape_lizard);
    builder.add(Model::Rock, shape_rock);
    builder.add(Model::Block, [](ModelBuilder& b) { b.block({-1, 1, 1, 0}, 1, kBodywork); });
    builder.add(Model::Lamp, [](ModelBuilder& b) { shape_plate(b, 10, part(0, shader::kPartGlowing)); });
    builder.add(Model::Octagon, [](ModelBuilder& b) { shape_plate(b, 8, kBodywork); });
    builder.add(Model::Triangle, [](ModelBuilder& b) { shape_plate(b, 3, kBodywork); });
    builder.add(Model::Puff, [](ModelBuilder& b) {
        shape_turned(b, {{0, 0}, {0.7F, 0.15F}, {1, 0.5F}, {0.7F, 0.85F}, {0, 1}}, kBodywork);
    });
    builder.add(Model::Flame, [](ModelBuilder& b) {
        shape_turned(b, {{0, 0}, {1, 0.25F}, {0.5F, 0.6F}, {0, 1}}, part(0, shader::kPartGlowing));
    });
    return set;
}

}  // namespace throng
