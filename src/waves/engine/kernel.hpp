// The shaders' source, compiled for the CPU. Where they have buffers, a Kernel has members.
#pragma once

#include <atomic>
#include <cmath>
#include <vector>

#include "waves/engine/records.hpp"
#include "waves/views.hpp"

namespace throng::kernel {

using glm::clamp;
using glm::dot;
using glm::length;
using glm::max;
using glm::min;
using std::abs;
using std::exp;
using std::floor;
using std::sqrt;

/// What one chunk of sectors or waves gives rise to. Aligned, so that threads share no cache line.
struct alignas(64) Harvest {
    std::vector<Task> deferred;
    std::vector<Sector> kept;
    std::vector<Heard> heard;
    bool overrun = false;
};

/// The echoes of one wave, while a thread steps them.
struct alignas(64) BeamWork {
    std::vector<Trace> traces;
    std::vector<Beam> kept;
};

struct GridView {
    const uint* starts = nullptr;
    const Obstacle* items = nullptr;
};

struct Kernel {
    const Rules& rules;
    const Wave* waves = nullptr;
    GridView walls{};
    GridView rocks{};
    GridView faces{};
    GridView corners{};
    const vec4* surfaces = nullptr;
    const uint* ear_heads = nullptr;
    const EarNode* ears = nullptr;
    uint* exposure = nullptr;
    Harvest* harvest = nullptr;
    BeamWork* beam_work = nullptr;

#define PRECISE
#define IN(Type) const Type&
#define INOUT(Type) Type&
#define MAKE(Type) make<Type>
#include "waves/geometry.glsl"
#include "waves/scan.glsl"
// These need the types of scan.glsl.
#include "waves/beam.glsl"
#include "waves/divide.glsl"
#include "waves/draw.glsl"
#include "waves/listen.glsl"
#include "waves/sweep.glsl"
#include "waves/trace.glsl"
#undef PRECISE
#undef IN
#undef INOUT
#undef MAKE

    template <class Record, class... Fields>
    static Record make(Fields... fields) {
        return {fields...};
    }
    static float atan(float y, float x) { return std::atan2(y, x); }
    static uint atomic_add(uint& word, uint amount) {
        return std::atomic_ref(word).fetch_add(amount, std::memory_order_relaxed);
    }

    uint first_item(bool of_rocks, uint cell) const { return (of_rocks ? rocks : walls).starts[cell]; }
    const Obstacle& obstacle(bool of_rocks, uint item) const {
        return (of_rocks ? rocks : walls).items[item];
    }
    uint first_face(bool of_corners, uint cell) const { return (of_corners ? corners : faces).starts[cell]; }
    const Obstacle& face(bool of_corners, uint item) const {
        return (of_corners ? corners : faces).items[item];
    }
    vec2 surface_of(uint wall) const { return surfaces[wall]; }
    uint first_ear(uint cell) const { return ear_heads[cell]; }
    const EarNode& ear_node(uint index) const { return ears[index]; }
    bool has(uint feature) const { return (rules.features & feature) != 0; }
    static bool exhausted() { return false; }
    void defer(const Task& task) const { harvest->deferred.push_back(task); }
    void keep(Sector sector) const { harvest->kept.push_back(sector); }
    void defer_trace(const Trace& trace) const { beam_work->traces.push_back(trace); }
    void keep_beam(const Beam& beam) const { beam_work->kept.push_back(beam); }
    const Beam& kept_beam(uint index) const { return beam_work->kept[index]; }
    bool is_overrun(uint /*slot*/) const { return beam_work->kept.size() > rules.most_beams; }
    bool report(const Heard& hearing) const {
        harvest->heard.push_back(hearing);
        return true;
    }
    void listen(Swath swath) {
        const Wave& wave = waves[swath.sector.wave];
        if (swath.purpose == kForEars) {
            hear(swath, wave);
        } else {
            expose(swath, wave);
        }
    }
};

}  // namespace throng::kernel
