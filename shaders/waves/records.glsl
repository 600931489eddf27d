// The records and constants of the wave model.
//
// Every .glsl file here but device.glsl keeps to what GLSL and C++ have in common:
// the shaders and the CPU version are both built from them.
//
// A place is a vec4: a coarse position in xy, which subtracts without rounding, and the remainder in zw.
// A bearing is a uint that runs once round the circle, anticlockwise from east, and wraps. It is spaced
// evenly along the diamond |x| + |y| = 1, so that no step needs trigonometry, which Vulkan does coarsely.

CONSTANT uint kQuarterTurn = 0x40000000u;
CONSTANT uint kHalfTurn = 0x80000000u;
CONSTANT uint kWholeTurn = 0xffffffffu;  // the width of a front that nothing has cut
CONSTANT uint kSliver = 1024u;           // 1 to 2 µrad: a narrower arc is rounding, and is dropped

CONSTANT uint kSourceCount = 8u;
CONSTANT uint kMostGroups = 32u;

struct Wave {
    vec4 origin;
    vec2 mark;  // the odometer of its source when its radius was 0: coarse, and the remainder
    float first_radius;
    uint source;
};

struct Birth {
    Wave wave;
    uint slot;
    uint unused0;
    vec2 unused1;
};

// An arc of a front. Arcs never join again, so each is advanced without a look at the others.
struct Sector {
    uint wave;  // a slot of `waves`
    uint start;
    uint width;
    float radius;  // up to which it has met the obstacles
};

// A wall from a to b, or a rock at a with the radius b.x.
struct Obstacle {
    vec4 a;
    vec4 b;
};

struct EarNode {
    vec4 at;
    vec2 stride;  // how far it has moved in this step
    uint group;
    uint next;  // 1 + the next ear in its cell, or 0
};

struct Heard {
    vec2 lap;  // in a world that wraps, which copy of the ear it was
    uint ear;
    uint wave;
    float radius;
    float intensity;
};

// How far a scan of a grid has come.
struct Cursor {
    int x;
    int y;
    uint item;
};

// What a task has to meet next.
CONSTANT uint kNextRing = 0u;
CONSTANT uint kRocks = 1u;
CONSTANT uint kWalls = 2u;
CONSTANT uint kCentre = 3u;  // under the centre rule, the rock at the end of its ring

// A sector on its way from sector.radius to `outer`, with all that it takes to break off and go on later.
struct Task {
    Sector sector;
    float outer;
    float began;  // its radius at the start of the step
    uint phase;
    Cursor cursor;
    uint rock_bearing;  // under the centre rule, of the rock that is met at `outer`
    uint rock_start;
    uint rock_width;  // 0 if there is no such rock
};

CONSTANT uint kForEars = 0u;
CONSTANT uint kForExposure = 1u;
CONSTANT uint kListened = 2u;

// Ground that a sector has passed over, except where obstacles on that ground shade it.
struct Swath {
    Sector sector;
    float outer;
    float began;  // the front's radius at the start of the step
    float ended;  // and at its end
    uint purpose;
    Cursor cursor;
    uint ray_phase;  // of the line of sight to the point at `cursor`; kNextRing if nothing shades the swath
    Cursor ray_cursor;
};

// The rest is laid out as std140 asks.

struct Grid {
    vec4 corner;
    ivec2 size;  // 0 if there is nothing in it
    float cell;
    float per_metre;
    float margin;  // by which a scan is widened, for rounding and for ears that move
    float unused0;
    vec2 unused1;
};

struct SourceRules {
    vec2 odometer;  // how far its fronts have grown since the start: coarse, and the remainder
    float energy;
    float mu;
    float speed;
    float reach;
    float audible;  // beyond this radius no ear notices it
    float unused;
};

struct GroupRules {
    uint sources;
    float threshold;
    vec2 unused;
};

// Rules.features is a sum of these.
CONSTANT uint kWrapping = 1u;
CONSTANT uint kExactShadows = 2u;
CONSTANT uint kAnyWalls = 4u;
CONSTANT uint kAnyRocks = 8u;
CONSTANT uint kExposureMap = 16u;

struct Rules {
    Grid walls;
    Grid rocks;
    Grid ears;
    Grid exposure;
    vec4 period;  // the size of a world that wraps, as a place
    uint features;
    uint unused;
    float ring_depth;  // the deepest ring that is scanned at once
    uint most_swaths;  // into which a ring is divided, to give a device enough to do at once
    SourceRules sources[kSourceCount];
    GroupRules groups[kMostGroups];
};
