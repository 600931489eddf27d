// Agents, rocks and signs in the overview.
#include "core/random.hpp"
#include "view/render/draw_list.hpp"
#include "view/render/palette.hpp"

namespace throng {
namespace {

/// Signs show in the overview up to this many metres a pixel.
constexpr double kSignScale = 0.22;

class SpriteLister {
public:
    SpriteLister(const Shot& shot, Sprites& sprites)
        : shot_(shot),
          sprites_(sprites),
          pixels_per_metre_(static_cast<float>(1 / shot.camera.metres_per_pixel)) {}

    void add_bodies(AgentKind kind) {
        // From afar the agents would hide the colours of the roads.
        if (shot_.frame.heat_map == HeatMap::Congestion && pixels_per_metre_ < 1 && kind != AgentKind::Player)
            return;
        const std::vector<MovingBody>& bodies = shot_.frame.of(kind);
        // What is too small to see is enlarged, but less so in a throng, which would turn into one blot.
        const float room =
            std::sqrt(static_cast<float>(shot_.camera.size.x) * shot_.camera.size.y / (bodies.size() + 1));
        const float boost = std::clamp(room / 20, 0.5F, 1.0F);
        for (const MovingBody& moving : bodies) {
            const bool hidden = moving.body.layer < 0 && kind != AgentKind::Player;
            if (!hidden) add_body(kind, moving, boost);
        }
    }

    void add_rocks() {
        shot_.frame.world.obstacles.for_each_rock(shot_.camera.visible_area(), [&](const Rock& rock) {
            const auto seed = static_cast<uint32_t>(
                scramble(static_cast<int64_t>(rock.orientation * 1e4 + rock.radius * 1e3)));
            add(0, shader::kShapeRock, {rock.at, rock.orientation}, Vec2(pixels(rock.radius, 1)),
                paint::kRock, seed << 16U);
        });
    }

    void add_signs() {
        if (shot_.camera.metres_per_pixel > kSignScale) return;
        for (const RoadSign& sign : road_signs(shot_.frame)) {
            const bool light = sign.marker < shader::kMarkerStop;
            const Vec2 half_size = light ? pixels(0.4, 3) * Vec2(2.5F, 1) : Vec2(pixels(0.65, 4.5F));
            const Pose pose{sign.pose.at - direction(sign.pose.heading) * 1.0, sign.pose.heading};
            add(sign.deck, shader::kShapeMarker, pose, half_size, paint::kLamps.at(light ? sign.marker : 0),
                sign.marker);
        }
    }

    void add_rings(std::span<const Point> places, Colour colour, float radius = 8) {
        for (const Point place : places)
            add(kDecks, shader::kShapeMarker, {place}, Vec2(radius), colour, shader::kMarkerRing);
    }

private:
    float pixels(double metres, float least) const {
        return std::max(static_cast<float>(metres) * pixels_per_metre_, least);
    }

    void add(int deck, unsigned shape, const Pose& pose, Vec2 half_size, Colour colour, uint32_t style = 0) {
        if (!shot_.sees(pose.at, (half_size.x + half_size.y + 1) / pixels_per_metre_)) return;
        sprites_[deck][shape].push_back({Vec2(pose.at - shot_.origin()),
                                         direction(static_cast<float>(pose.heading)), half_size, colour,
                                         style});
    }

    void add_body(AgentKind kind, const MovingBody& moving, float boost) {
        const Body& body = moving.body;
        const Pose pose{moving.centre_at(shot_.lag), moving.heading_at(shot_.lag)};
        const Colour colour = colour_of(kind, body, shot_.options.colouring);
        const double time = shot_.frame.time - shot_.lag;
        // The player has no layer, and is never hidden by a bridge.
        const int deck = kind == AgentKind::Player ? kDecks : deck_of(body.layer);
        if (is_car(kind, body)) {
            const uint32_t style = vehicle_style(kind, body, time);
            add(deck, shader::kShapeVehicle,
                {pose.at, pose.heading + (style & shader::kStyleWrecked ? wreck_skew(body) : 0)},
                {pixels(body.length / 2, 2.7F * boost), pixels(body.width / 2, 1.5F * boost)}, colour, style);
            // From afar its flames do not show.
            if ((style & shader::kStyleWrecked) && pixels(body.length, 0) < 20)
                add_rings({&pose.at, 1}, paint::kVermilion, pixels(body.length * 0.8, 9));
        } else if (kind == AgentKind::Boid) {
            // No longer than the gaps in a flock, so that from afar it is a speckle and not a blot.
            const float least = std::min(pixels(body.length * 1.6, 1.5F), 3.6F * boost);
            add(body.layer > 0 ? kDecks : 0, shader::kShapeBoid, pose,
                pixels(body.length * 0.55, least) * Vec2(1, 0.7F),
                colour.with_opacity(pixels(body.length * 1.6, 0.6F)));
        } else if (kind == AgentKind::Lizard) {
            const double stride = body.speed > 0 ? time * 2.5 + body.id * 0.37 : 0;
            add(deck, shader::kShapeLizard, pose, pixels(body.length, 10 * boost * boost) * Vec2(1, 0.55F),
                colour, static_cast<uint32_t>((stride - std::floor(stride)) * 0xffff) << 16U);
        } else {
            const float least =
                std::min(pixels(body.length * 1.2, 1.1F), 2.2F * std::max(boost * boost, 0.4F));
            add(deck, shader::kShapeWalker, pose, Vec2(pixels(body.length / 2, least)), colour);
        }
        if (kind == AgentKind::Player && pixels(body.length, 0) < 12) add_rings({&pose.at, 1}, colour, 11);
    }

    const Shot& shot_;
    Sprites& sprites_;
    float pixels_per_metre_;
};

}  // namespace

void list_sprites(const Shot& shot, Sprites& sprites) {
    for (auto& deck : sprites) {
        for (std::vector<Sprite>& list : deck) list.clear();
    }
    SpriteLister lister(shot, sprites);
    if (shot.frame.floor == 0) lister.add_rocks();
    lister.add_signs();
    for (size_t kind = 0; kind < kAgentKindNames.size(); ++kind)
        lister.add_bodies(static_cast<AgentKind>(kind));
    if (!shot.options.places || shot.frame.floor != 0) return;
    lister.add_rings(shot.frame.listeners, paint::kInk);
    lister.add_rings(shot.frame.emitters, paint::kBlue);
}

}  // namespace throng
