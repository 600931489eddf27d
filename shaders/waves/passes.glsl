// What the host and the compute passes agree on. Shared with C++, like records.glsl.

CONSTANT uint kGroupSize = 64u;
CONSTANT uint kMostRounds = 32u;

CONSTANT uint kRulesBinding = 0u;
CONSTANT uint kWavesBinding = 1u;
CONSTANT uint kSectorsBinding = 2u;
CONSTANT uint kKeptBinding = 3u;
CONSTANT uint kTasksBinding = 4u;
CONSTANT uint kSwathsBinding = 5u;
CONSTANT uint kCountersBinding = 6u;
CONSTANT uint kExposureBinding = 7u;
CONSTANT uint kHeardBinding = 8u;
CONSTANT uint kDeathsBinding = 9u;
CONSTANT uint kGuestBinding = 10u;  // the births of a step, or the arcs to draw
// The rest are texel buffers.
CONSTANT uint kWallStartsBinding = 11u;
CONSTANT uint kWallsBinding = 12u;
CONSTANT uint kRockStartsBinding = 13u;
CONSTANT uint kRocksBinding = 14u;
CONSTANT uint kEarHeadsBinding = 15u;
CONSTANT uint kEarsBinding = 16u;
CONSTANT uint kBindingCount = 17u;

// On the device, Wave.source also holds these.
CONSTANT uint kInUse = 0x100u;
CONSTANT uint kHasArcs = 0x200u;

// The arguments of an indirect dispatch, and how many items they cover.
struct Queue {
    uint groups_x;
    uint groups_y;
    uint groups_z;
    uint count;
};

// Counts run on past the room in their pools, which tells the host how much is needed.
struct Counters {
    Queue rounds[kMostRounds + 1u];  // the tasks that each round of the sweep takes up
    Queue swaths;
    uint kept;
    uint overflowed;
    uint heard;
    uint unlistened;  // swaths that were broken off
    uint deaths;
    uint drawn;
};

struct Pass {
    vec4 centre;  // of the area to draw
    vec2 half_size;
    uint count;  // of the items of a direct dispatch
    int round;   // -1 takes up the sectors; after the sweep, the first round that was not run
    uint kept_room;
    uint task_room;  // in each half of the pool
    uint swath_room;
    uint heard_room;
    uint drawn_from;
    uint drawn_room;
};
