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

// Beam.state.
CONSTANT uint kUntraced = 0u;  // the front has yet to reach it
CONSTANT uint kTraced = 1u;    // nothing stands between its entry and its stop
CONSTANT uint kSpent = 2u;     // it has ended in this step
CONSTANT uint kReopened = 3u;  // while it is traced anew, from the present front on
CONSTANT uint kScout = 4u;     // likewise, for a sector: it only finds where that gives rise to beams

// Beam.turns is a sum of these.
CONSTANT uint kBounce = 1u;
CONSTANT uint kBend = 0x10000u;

// 4 to 8 µrad: a narrower beam is rounding, and is dropped.
CONSTANT uint kSlack = 4096u;

// The ground that an echo will pass over: a front that was reflected, bent or let through a wall. A wall's
// line is told by its foot, the point of it that is nearest to the origin; (0, 0) stands for no wall.
struct Beam {
    vec4 origin;  // the centre of its arc: a mirror image, or a corner
    vec2 image;   // from there to the wave's origin, mirrored in each wall that has reflected it
    vec2 entry;   // the wall at which it starts
    vec2 stop;    // the wall or rock at which it ends
    uint wave;
    uint start;
    uint width;  // unlike a sector's, its end does not belong to it
    uint turns;
    uint state;
    float gain;    // from absorption and transmission
    float offset;  // the length of the path up to `origin`; the rest are lengths of the path too
    float radius;  // how far the front has come
    float wake;    // where the front first enters it
    float until;   // where the front has left it, or faded
};

// A wall from a to b, or a rock at a with the radius b.x and a b.z of 1, or a corner at a whose walls lie between the
// directions b.xy and b.zw, anticlockwise.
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
    vec2 toward;  // from the ear to the centre of the arc
    uint ear;
    uint wave;
    float radius;
    float intensity;
    uint turns;
    uint unused;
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

// Trace.phase.
CONSTANT uint kAiming = 0u;
CONSTANT uint kSurveying = 1u;
CONSTANT uint kProbing = 2u;
CONSTANT uint kBounding = 3u;
CONSTANT uint kBending = 4u;

CONSTANT uint kNoWall = 0xffffffffu;

// A beam that is being divided, with all that it takes to break off and go on later. Its ranges count from the
// beam's origin.
struct Trace {
    Beam beam;
    uint phase;
    uint back;  // the piece in hand, in bearings on either side of the beam's middle
    uint ahead;
    uint wall;    // at which that piece stops, as an item of the grid
    float limit;  // beyond which the whole beam is too faint
    float clear;  // within which the whole beam meets nothing
    float range;  // of the nearest obstacle in the middle
    float inner;  // the ring that is being scanned
    float outer;
    Cursor cursor;
};

CONSTANT uint kDirect = 0xffffffffu;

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
    uint beam;  // the one among those kept that it is a part of, or kDirect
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
CONSTANT uint kSpherical = 32u;
CONSTANT uint kEchoes = 64u;         // there may be beams
CONSTANT uint kScouting = 128u;      // sectors give rise to them
CONSTANT uint kRetracing = 256u;     // the obstacles or the constants have changed since they were traced
CONSTANT uint kOwnSurfaces = 512u;   // some wall has its own absorption, or a transmission

struct Rules {
    Grid walls;
    Grid rocks;
    Grid faces;
    Grid corners;
    Grid ears;
    Grid exposure;
    vec4 period;  // the size of a world that wraps, as a place
    uint features;
    float threshold;
    float ring_depth;  // the deepest ring that is scanned at once
    uint most_swaths;  // into which a ring is divided, to give a device enough to do at once
    uint reflections;
    uint diffractions;
    float absorption;
    float per_detour;  // 40 / λ, of Maekawa's formula
    uint most_beams;   // of one wave in one step
    uint unused0;
    vec2 unused1;
    SourceRules sources[kSourceCount];
    GroupRules groups[kMostGroups];
};
