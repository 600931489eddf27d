// Agents, rocks, placed walls and signs at street level.
#include "core/random.hpp"
#include "view/render/draw_list.hpp"
#include "view/render/palette.hpp"

namespace throng {
namespace {

constexpr double kDetailReach = 55;  // m: further off, wheels and trim are left out
constexpr double kSmallReach = 200;  // m: further off, so are signs, walkers and lizards
constexpr Colour kPost = rgb(0x6d737c);
constexpr Colour kSignRed = rgb(0xe8301f);
constexpr Colour kSignWhite = rgb(0xffffff);

class SolidLister {
public:
    SolidLister(const Shot& shot, Solids& solids) : shot_(shot), solids_(solids) {}

    void add_body(AgentKind kind, const MovingBody& moving) {
        const Body& body = moving.body;
        const Pose pose{moving.centre_at(shot_.lag), moving.heading_at(shot_.lag)};
        const Colour colour = colour_of(kind, body, shot_.options.colouring);
        const float radius = body.length / 2;
        if (body.layer < 0 || (kind == AgentKind::Player && holds_eye(body, pose))) return;
        if (is_car(kind, body)) {
            add_vehicle(kind, body, pose, colour);
        } else if (kind == AgentKind::Boid) {
            // The flock is flat; a height of its own for each gives it depth.
            const auto level = static_cast<float>(Random(0, "boid's height", body.id).uniform());
            const float flap =
                0.7F + 0.6F * static_cast<float>(std::sin((shot_.frame.time - shot_.lag) * 11 + level * 40));
            add(Model::Boid, pose, body.layer > 0 ? 20 + 12 * level : 0.8F + 2.2F * level,
                radius * glm::vec3(1.2F, 1.5F, flap), colour);
        } else if (glm::distance(pose.at, shot_.origin()) < kSmallReach) {
            if (kind == AgentKind::Lizard)
                add(Model::Lizard, pose, 0, radius * glm::vec3(2, 0.9F, 0.6F), colour);
            if (kind != AgentKind::Lizard)
                add(Model::Walker, pose, 0, {radius, radius, 1.62F + 0.03F * (body.id % 8)}, colour);
        }
    }

    void add_obstacles() {
        constexpr float kWallHeight = 2.2F;  // m
        const Obstacles& obstacles = shot_.frame.world.obstacles;
        obstacles.for_each_rock(shot_.camera.visible_area(), [&](const Rock& rock) {
            add(Model::Rock, {rock.at, rock.orientation}, 0, glm::dvec3(1, 1, 0.8) * rock.radius,
                paint::kRock);
        });
        for (const Wall& wall : obstacles.placed_walls()) {
            add(Model::Block, {(wall.a + wall.b) / 2.0, heading_of(wall.b - wall.a)}, 0,
                {glm::distance(wall.a, wall.b) / 2, 0.06F, kWallHeight}, rgb(0xc9b9a6));
        }
    }

    void add_sign(const RoadSign& sign) {
        constexpr float kPostHeight = 2.4F;  // m
        if (glm::distance(sign.pose.at, shot_.origin()) > kSmallReach) return;
        const auto before = [&](double gap) {
            return Pose{sign.pose.at - direction(sign.pose.heading) * gap, sign.pose.heading};
        };
        add(Model::Block, sign.pose, 0, {0.04F, 0.04F, kPostHeight + 0.3F}, kPost);
        if (sign.marker < shader::kMarkerStop) {
            add(Model::Block, sign.pose, kPostHeight, {0.12F, 0.22F, 1.16F}, paint::kInk);
            for (uint32_t lamp = 0; lamp < paint::kLamps.size(); ++lamp) {
                add(Model::Lamp, before(0.13), kPostHeight + 0.78F - 0.36F * lamp, {0.02F, 0.16F, 0.32F},
                    lamp == sign.marker ? paint::kLamps.at(lamp) : rgb(0x33373e));
            }
        } else if (sign.marker == shader::kMarkerGiveWay) {
            add(Model::Triangle, before(0.06), kPostHeight - 0.2F, {0.01F, 0.5F, 1}, kSignRed);
            add(Model::Triangle, before(0.08), kPostHeight, {0.01F, 0.3F, 0.6F}, kSignWhite);
        } else {
            add(Model::Octagon, before(0.06), kPostHeight - 0.12F, {0.01F, 0.42F, 0.84F}, kSignWhite);
            add(Model::Octagon, before(0.08), kPostHeight - 0.08F, {0.01F, 0.38F, 0.76F}, kSignRed);
            add(Model::Block, before(0.1), kPostHeight + 0.24F, {0.01F, 0.25F, 0.12F}, kSignWhite);
        }
    }

    void add_posts(std::span<const Point> places, Colour colour) {
        for (const Point place : places) {
            add(Model::Block, {place}, 0, {0.03F, 0.03F, 1.5F}, kPost);
            add(Model::Block, {place}, 1.5F, {0.15F, 0.15F, 0.3F}, colour);
        }
    }

private:
    bool holds_eye(Body body, const Pose& pose) const {
        body.centre = pose.at;
        return distance_to(body, shot_.origin()) < 0.5 && shot_.camera.eye->height < 2.2;
    }

    /// A bus or lorry that pulls up behind the player would fill the view from behind with its roof.
    bool blocks_chase(Body body, const Pose& pose, float height) const {
        body.centre = pose.at;
        const double eye_height = shot_.camera.eye->height;
        return eye_height >= 2.2 && height > eye_height - 1 && distance_to(body, shot_.origin()) < 1.5;
    }

    void add_vehicle(AgentKind kind, const Body& body, const Pose& pose, Colour colour) {
        constexpr std::array kHeights{1.45F, 2.3F, 3.1F, 3.5F, 1.75F};  // m, by style
        const uint32_t style = vehicle_style(kind, body, shot_.frame.time - shot_.lag);
        const uint32_t type = style & 0xffU;
        const float height = kHeights.at(type);
        if (blocks_chase(body, pose, height)) return;
        if (style & shader::kStyleWrecked) {
            add_wreck(static_cast<Model>(type), body, pose, height, colour);
            return;
        }
        add(static_cast<Model>(type), pose, 0, {body.length / 2, body.width / 2, height}, colour, style);
        if (style & shader::kStyleBeacon) {
            add(Model::Lamp, pose, height - 0.1F, {0.15F, body.width / 3, 0.32F},
                style & shader::kStyleBlink ? rgb(0x2a6bff) : paint::kLamps[0]);
        }
    }

    /// Askew and sunk on its wheels, with a crumpled front, flames, smoke and debris.
    void add_wreck(Model model, const Body& body, Pose pose, float height, Colour colour) {
        constexpr int kPuffs = 7;
        const double time = shot_.frame.time - shot_.lag;
        Random random(0, "wreck", body.id);
        pose.heading += wreck_skew(body);
        const Point front = pose.at + direction(pose.heading) * (0.36 * body.length);
        const float bonnet = std::min(0.6F * height, 1.3F);
        add(model, pose, -0.15F, {0.46F * body.length, body.width / 2, 0.85F * height}, colour);
        add(Model::Rock, {front, pose.heading + 1}, 0.1F, {0.5F * body.width, 0.5F * body.width, bonnet},
            rgb(0x2b2928));
        for (int i = 0; i < kPuffs; ++i) {
            const Point aside = random.inside(Box::around({}, 1));
            const auto age = static_cast<float>(std::fmod(0.3 * time + static_cast<double>(i) / kPuffs, 1));
            const auto flicker = static_cast<float>(0.6 + 0.3 * std::sin(13 * time + 2 * i));
            const auto grey = static_cast<uint8_t>(85 + 120 * age);
            add(Model::Puff, {front + aside * (0.3 + 0.6 * age), 3.0 * i + time}, bonnet + 0.4F + 4 * age,
                glm::vec3(1, 1, 2) * (0.1F + 0.55F * std::sin(static_cast<float>(kPi) * age)),
                {grey, grey, grey, 255});
            add(Model::Flame, {front + aside * 0.45, 2.0 * i}, 0.7F * bonnet, {0.2F, 0.2F, 0.4F + flicker},
                i % 2 == 0 ? rgb(0xff7a1a) : rgb(0xffc933));
            add(Model::Block, {front + aside * (1.3 * body.width), 5.0 * i}, 0, {0.22F, 0.1F, 0.06F},
                rgb(0x33302e));
        }
    }

    void add(Model model, const Pose& pose, float above, glm::vec3 size, Colour colour, uint32_t style = 0) {
        if (!shot_.sees(pose.at, size.x + size.y + above / 4)) return;
        const Vec2 at(pose.at - shot_.origin());
        solids_[glm::length(at) > kDetailReach][static_cast<size_t>(model)].push_back(
            {{at, above}, direction(static_cast<float>(pose.heading)), size, colour, style});
    }

    const Shot& shot_;
    Solids& solids_;
};

}  // namespace

void list_solids(const Shot& shot, Solids& solids) {
    for (auto& distance : solids) {
        for (std::vector<Solid>& list : distance) list.clear();
    }
    SolidLister lister(shot, solids);
    lister.add_obstacles();
    for (const RoadSign& sign : road_signs(shot.frame)) lister.add_sign(sign);
    for (size_t kind = 0; kind < kAgentKindNames.size(); ++kind) {
        for (const MovingBody& body : shot.frame.bodies[kind])
            lister.add_body(static_cast<AgentKind>(kind), body);
    }
    if (!shot.options.places) return;
    lister.add_posts(shot.frame.listeners, paint::kInk);
    lister.add_posts(shot.frame.emitters, paint::kBlue);
}

}  // namespace throng
