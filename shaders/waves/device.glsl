// The wave model as a compute shader: its buffers, and what it asks of a backend.

#define CONSTANT const
#define PRECISE precise
#define IN(Type) Type
#define INOUT(Type) inout Type
#define MAKE(Type) Type
#define atomic_add atomicAdd

#include "records.glsl"
#include "passes.glsl"

layout(local_size_x = kGroupSize) in;

layout(push_constant) uniform PassBlock { Pass pass; };
layout(std140, binding = kRulesBinding) uniform RulesBlock { Rules rules; };
layout(std430, binding = kWavesBinding) buffer WavesBlock { Wave waves[]; };
layout(std430, binding = kSectorsBinding) readonly buffer SectorsBlock { Sector sectors[]; };
layout(std430, binding = kKeptBinding) writeonly buffer KeptBlock { Sector kept[]; };
layout(std430, binding = kTasksBinding) buffer TasksBlock { Task tasks[]; };
layout(std430, binding = kSwathsBinding) buffer SwathsBlock { Swath swaths[]; };
layout(std430, binding = kCountersBinding) buffer CountersBlock { Counters counters; };
layout(std430, binding = kExposureBinding) buffer ExposureBlock { uint exposure[]; };
layout(std430, binding = kHeardBinding) writeonly buffer HeardBlock { Heard heard[]; };
layout(std430, binding = kDeathsBinding) writeonly buffer DeathsBlock { uint deaths[]; };
layout(std430, binding = kBeamsBinding) readonly buffer BeamsBlock { Beam beams[]; };
layout(std430, binding = kKeptBeamsBinding) buffer KeptBeamsBlock { Beam kept_beams[]; };
layout(std430, binding = kTracesBinding) buffer TracesBlock { Trace traces[]; };
layout(std430, binding = kTalliesBinding) buffer TalliesBlock { uint tallies[]; };  // of each wave's kept beams

// What the inner loops read comes as texels, which lavapipe fetches for all lanes without a branch.
layout(binding = kWallStartsBinding) uniform usamplerBuffer wall_starts;
layout(binding = kWallsBinding) uniform usamplerBuffer walls;
layout(binding = kRockStartsBinding) uniform usamplerBuffer rock_starts;
layout(binding = kRocksBinding) uniform usamplerBuffer rocks;
layout(binding = kFaceStartsBinding) uniform usamplerBuffer face_starts;
layout(binding = kFacesBinding) uniform usamplerBuffer faces;
layout(binding = kCornerStartsBinding) uniform usamplerBuffer corner_starts;
layout(binding = kCornersBinding) uniform usamplerBuffer corners;
layout(binding = kSurfacesBinding) uniform usamplerBuffer surfaces;
layout(binding = kEarHeadsBinding) uniform usamplerBuffer ear_heads;
layout(binding = kEarsBinding) uniform usamplerBuffer ears;

#define TEXEL(table, index) texelFetch(table, int(index))

uint first_item(bool of_rocks, uint cell) {
    return of_rocks ? TEXEL(rock_starts, cell).x : TEXEL(wall_starts, cell).x;
}

Obstacle obstacle(bool of_rocks, uint item) {
    return Obstacle(uintBitsToFloat(of_rocks ? TEXEL(rocks, 2u * item) : TEXEL(walls, 2u * item)),
                    uintBitsToFloat(of_rocks ? TEXEL(rocks, 2u * item + 1u) : TEXEL(walls, 2u * item + 1u)));
}

uint first_face(bool of_corners, uint cell) {
    return of_corners ? TEXEL(corner_starts, cell).x : TEXEL(face_starts, cell).x;
}

Obstacle face(bool of_corners, uint item) {
    return Obstacle(uintBitsToFloat(of_corners ? TEXEL(corners, 2u * item) : TEXEL(faces, 2u * item)),
                    uintBitsToFloat(of_corners ? TEXEL(corners, 2u * item + 1u) : TEXEL(faces, 2u * item + 1u)));
}

vec2 surface_of(uint wall) {
    return uintBitsToFloat(TEXEL(surfaces, wall).xy);
}

uint first_ear(uint cell) {
    return TEXEL(ear_heads, cell).x;
}

EarNode ear_node(uint index) {
    uvec4 rest = TEXEL(ears, 2u * index + 1u);
    return EarNode(uintBitsToFloat(TEXEL(ears, 2u * index)), uintBitsToFloat(rest.xy), rest.z, rest.w);
}

// Lavapipe ends all loops, without a word, once 8 lanes have made 65,535 turns between them, and a real card
// resets if one invocation runs for long. A unit of work is at most six turns.
int budget = 1024;

bool exhausted() {
    return --budget < 0;
}

// Lavapipe may compile a shader afresh for every dispatch if a branch depends on uniforms alone. Adding a
// coordinate that is always 0 keeps it from that.
uint opaque(uint uniform_value) {
    return uniform_value + gl_WorkGroupID.y;
}

// A pipeline is built without the code for the features that it will never be asked for.
layout(constant_id = 0) const uint kBuiltFeatures = 0xffffffffu;

bool has(uint feature) {
    return (kBuiltFeatures & feature) != 0u && (opaque(rules.features) & feature) != 0u;
}

Wave wave_in(uint slot) {
    Wave wave = waves[slot];
    wave.source &= kSourceCount - 1u;
    return wave;
}

bool tasks_are_done() {
    return counters.overflowed == 0u && counters.rounds[pass.sweep_rounds].count == 0u &&
           counters.traces[pass.trace_rounds].count == 0u;
}

// Until it is, the passes that follow the sweep do nothing, and the host will ask again.
bool sweep_is_complete() {
    return tasks_are_done() && counters.swaths_overflowed == 0u;
}

bool has_room(uint index, uint room) {
    if (index >= room) counters.overflowed = 1u;
    return index < room;
}

// A line of sight is too narrow to be parted, so only the sweep has tasks to hand on.
void defer(Task task) {
#ifdef SWEEPS
    uint next = uint(pass.round + 1);
    uint index = atomicAdd(counters.rounds[next].count, 1u);
    if (!has_room(index, pass.task_room)) return;
    if (index % kGroupSize == 0u) atomicAdd(counters.rounds[next].groups_x, 1u);
    tasks[(next & 1u) * pass.task_room + index] = task;
#endif
}

void keep(Sector sector) {
    uint index = atomicAdd(counters.kept, 1u);
    if (has_room(index, pass.kept_room)) kept[index] = sector;
    atomicOr(waves[sector.wave].source, kHasArcs);
}

void defer_trace(Trace trace) {
    uint next = uint(pass.round + 1);
    uint index = atomicAdd(counters.traces[next].count, 1u);
    if (!has_room(index, pass.trace_room)) return;
    if (index % kGroupSize == 0u) atomicAdd(counters.traces[next].groups_x, 1u);
    traces[(next & 1u) * pass.trace_room + index] = trace;
}

void keep_beam(Beam beam) {
    atomicAdd(tallies[beam.wave], 1u);
    uint index = atomicAdd(counters.beams.count, 1u);
    if (!has_room(index, pass.beam_room)) return;
    if (index % kGroupSize == 0u) atomicAdd(counters.beams.groups_x, 1u);
    kept_beams[index] = beam;
}

Beam kept_beam(uint index) {
    return kept_beams[index];
}

bool is_overrun(uint slot) {
    return tallies[slot] > rules.most_beams;
}

void listen(Swath swath) {
    uint index = atomicAdd(counters.swaths.count, 1u);
    if (index >= pass.swath_room) {
        counters.swaths_overflowed = 1u;
        return;
    }
    if (index % kGroupSize == 0u) atomicAdd(counters.swaths.groups_x, 1u);
    swaths[index] = swath;
}

bool report(Heard hearing) {
    uint index = atomicAdd(counters.heard, 1u);
    if (index < pass.heard_room) heard[index] = hearing;
    return index < pass.heard_room;
}

#include "geometry.glsl"
#include "scan.glsl"
#include "sweep.glsl"
#include "beam.glsl"
#include "divide.glsl"
#include "trace.glsl"
#include "listen.glsl"

// Goes on with this invocation's swath, if it is for `purpose`.
void take_up_swath(uint purpose) {
    uint index = gl_GlobalInvocationID.x;
    if (!sweep_is_complete() || index >= counters.swaths.count || swaths[index].purpose != purpose) return;
    Swath swath = swaths[index];
    Wave wave = wave_in(swath.sector.wave);
    if (purpose == kForEars ? hear(swath, wave) : expose(swath, wave)) {
        swaths[index].purpose = kListened;
    } else {
        swaths[index] = swath;
        atomicAdd(counters.unlistened, 1u);
    }
}
