// What the host and the compute passes agree on. Shared with C++, like records.glsl.

CONSTANT uint kGroupSize = 64u;
CONSTANT uint kMostRounds = 64u;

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
CONSTANT uint kBeamsBinding = 11u;
CONSTANT uint kKeptBeamsBinding = 12u;
CONSTANT uint kTracesBinding = 13u;
CONSTANT uint kTalliesBinding = 14u;
// The rest are texel buffers.
CONSTANT uint kWallStartsBinding = 15u;
CONSTANT uint kWallsBinding = 16u;
CONSTANT uint kRockStartsBinding = 17u;
CONSTANT uint kRocksBinding = 18u;
CONSTANT uint kFaceStartsBinding = 19u;
CONSTANT uint kFacesBinding = 20u;
CONSTANT uint kCornerStartsBinding = 21u;
CONSTANT uint kCornersBinding = 22u;
CONSTANT uint kSurfacesBinding = 23u;
CONSTANT uint kEarHeadsBinding = 24u;
CONSTANT uint kEarsBinding = 25u;
CONSTANT uint kBindingCount = 26u;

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
    Queue traces[kMostRounds + 1u];  // likewise
    Queue swaths;
    Queue beams;  // those kept
    uint kept;
    uint overflowed;
    uint swaths_overflowed;
    uint overrun;  // a wave had too many beams
    uint heard;
    uint unlistened;  // swaths that were broken off
    uint deaths;
    uint drawn;
};

struct Pass {
    vec4 centre;  // of the area to draw
    vec2 half_size;
    uint count;  // of the items of a direct dispatch
    int round;   // -1 takes up the sectors, or the beams
    uint kept_room;
    uint task_room;  // in each half of the pool
    uint swath_room;
    uint heard_room;
    uint drawn_from;
    uint drawn_room;
    uint beam_count;  // the first so many items of a dispatch over beams and sectors are beams
    uint beam_room;
    int sweep_rounds;  // of this submission
    int trace_rounds;
    uint trace_room;  // in each half of the pool
};
