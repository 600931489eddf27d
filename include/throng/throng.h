// Throng as a C library, for C99 and whatever can call it. It mirrors throng.hpp, which says what each call
// and each column means.
//
// A call returns THRONG_OK, or else an error that throng_last_error() puts into words. A call that is refused
// changes nothing. No exception leaves the library. One thread at a time may use each simulator.
//
// A table, a list or a text that a call hands back belongs to the simulator, and stays as it is until the
// same function is called again or the simulator is closed. Later releases may add members at the end of a
// table.
#ifndef THRONG_THRONG_H
#define THRONG_THRONG_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum ThrongStatus {
    THRONG_OK,
    THRONG_REFUSED,     ///< a wrong id, file or value, or a null pointer
    THRONG_BAD_HANDLE,  ///< it was closed, or never opened
    THRONG_FAILED       ///< a write or a device has failed, or memory has run out
} ThrongStatus;

/// Of this thread's last call that did not succeed.
const char* throng_last_error(void);

/// Handles are passed by value. None is zero, and none is given out twice.
typedef struct ThrongSimulator {
    uint64_t handle;
} ThrongSimulator;

typedef struct ThrongCheckpoint {
    uint64_t handle;
} ThrongCheckpoint;

#define THRONG_NONE UINT32_MAX

// Each of these is held in a uint8_t.
enum { THRONG_WAVES_AUTO, THRONG_WAVES_VULKAN, THRONG_WAVES_CPU };
enum { THRONG_VEHICLE, THRONG_BOID, THRONG_WALKER, THRONG_LIZARD, THRONG_PLAYER };
enum { THRONG_TURN_STRAIGHT, THRONG_TURN_LEFT, THRONG_TURN_RIGHT, THRONG_TURN_BACK };
enum {
    THRONG_EVENT_VEHICLE_ARRIVED,
    THRONG_EVENT_WALKER_ARRIVED,
    THRONG_EVENT_HEARD,
    THRONG_EVENT_HORN,
    THRONG_EVENT_SIREN,
    THRONG_EVENT_CRASH,
    THRONG_EVENT_VEHICLE_DEPARTED,
    THRONG_EVENT_CONTACT
};

typedef struct ThrongPlace {
    double x, y;
} ThrongPlace;

typedef struct ThrongBounds {
    ThrongPlace min, max;
} ThrongBounds;

/// In these two kinds of column, row i has the items from starts[i] up to starts[i + 1].
typedef struct ThrongShapes {
    const ThrongPlace* items;
    const uint32_t* starts;
} ThrongShapes;

typedef struct ThrongLists {
    const uint32_t* items;
    const uint32_t* starts;
} ThrongLists;

typedef struct ThrongTexts {
    size_t count;
    const char* const* text;
} ThrongTexts;

// ---- Running

typedef struct ThrongSetting {
    const char *key, *value;
} ThrongSetting;

ThrongStatus throng_open(const char* input, const ThrongSetting* settings, size_t count, uint8_t waves,
                         ThrongSimulator* simulator);
ThrongStatus throng_from_text(const char* scenario, const ThrongSetting* settings, size_t count,
                              uint8_t waves, ThrongSimulator* simulator);
ThrongStatus throng_close(ThrongSimulator simulator);

ThrongStatus throng_step(ThrongSimulator simulator);
ThrongStatus throng_time(ThrongSimulator simulator, double* time);
ThrongStatus throng_finished(ThrongSimulator simulator, bool* finished);
ThrongStatus throng_set(ThrongSimulator simulator, const char* key, const char* value);
ThrongStatus throng_get(ThrongSimulator simulator, const char* key, const char** value);
ThrongStatus throng_send(ThrongSimulator simulator, const char* entry);
ThrongStatus throng_take_warnings(ThrongSimulator simulator, const ThrongTexts** warnings);
ThrongStatus throng_check(ThrongSimulator simulator, const ThrongTexts** violations);
ThrongStatus throng_hash(ThrongSimulator simulator, uint64_t* hash);

ThrongStatus throng_save(ThrongSimulator simulator, const char* path);
/// It lasts until it is released, or its simulator is closed.
ThrongStatus throng_checkpoint(ThrongSimulator simulator, ThrongCheckpoint* checkpoint);
ThrongStatus throng_restore(ThrongSimulator simulator, ThrongCheckpoint checkpoint);
ThrongStatus throng_release(ThrongSimulator simulator, ThrongCheckpoint checkpoint);
ThrongStatus throng_start_recording(ThrongSimulator simulator);
ThrongStatus throng_save_recording(ThrongSimulator simulator, const char* path);
ThrongStatus throng_start_results(ThrongSimulator simulator, const char* folder, double sample_seconds);
ThrongStatus throng_finish_results(ThrongSimulator simulator);

// ---- The world

typedef struct ThrongRoads {
    size_t count;
    const char *const *id, *const *name;
    const uint32_t *from_junction, *to_junction;
    ThrongLists lanes;
    const int8_t* layer;
} ThrongRoads;

typedef struct ThrongLanes {
    size_t count;
    const char* const* id;
    const uint32_t* road;
    const float *length, *width, *speed_limit;
    ThrongShapes shape;
} ThrongLanes;

typedef struct ThrongMovements {
    size_t count;
    const uint32_t *from_lane, *to_lane, *junction;
    const uint8_t* turn;
    const float* length;
    ThrongShapes shape;
} ThrongMovements;

typedef struct ThrongJunctions {
    size_t count;
    const char* const* id;
    const double *x, *y;
    ThrongShapes outline;
    const int8_t* layer;
} ThrongJunctions;

typedef struct ThrongBuildings {
    size_t count;
    const float* height;
    ThrongShapes outline;
} ThrongBuildings;

typedef struct ThrongCourtyards {
    size_t count;
    const uint32_t* building;
    ThrongShapes outline;
} ThrongCourtyards;

typedef struct ThrongWalls {
    size_t count;
    const double *x1, *y1, *x2, *y2;
} ThrongWalls;

typedef struct ThrongRocks {
    size_t count;
    const double *x, *y, *radius;
} ThrongRocks;

typedef struct ThrongVehicleTypes {
    size_t count;
    const char* const* id;
    const uint32_t* looks_like;
} ThrongVehicleTypes;

ThrongStatus throng_bounds(ThrongSimulator simulator, ThrongBounds* bounds);
ThrongStatus throng_roads(ThrongSimulator simulator, const ThrongRoads** table);
ThrongStatus throng_lanes(ThrongSimulator simulator, const ThrongLanes** table);
ThrongStatus throng_movements(ThrongSimulator simulator, const ThrongMovements** table);
ThrongStatus throng_junctions(ThrongSimulator simulator, const ThrongJunctions** table);
ThrongStatus throng_buildings(ThrongSimulator simulator, const ThrongBuildings** table);
ThrongStatus throng_courtyards(ThrongSimulator simulator, const ThrongCourtyards** table);
ThrongStatus throng_walls(ThrongSimulator simulator, const ThrongWalls** table);
ThrongStatus throng_rocks(ThrongSimulator simulator, const ThrongRocks** table);
ThrongStatus throng_vehicle_types(ThrongSimulator simulator, const ThrongVehicleTypes** table);

// ---- The state

typedef struct ThrongAgents {
    size_t count;
    const uint32_t* id;
    const double *x, *y;
    const float *heading, *speed, *length, *width;
    const int8_t* layer;
} ThrongAgents;

typedef struct ThrongVehicles {
    size_t count;
    const uint32_t* id;
    const char* const* name;
    const uint32_t* type;
    const double *x, *y;
    const float *heading, *speed, *length, *width;
    const int8_t* layer;
    const uint32_t *lane, *movement;
    const float* position;
    ThrongLists route;
    const uint32_t* route_index;
    const float *wanted_speed, *waiting, *total_waiting, *distance, *time_lost;
    const bool *braking, *wrecked, *siren;
} ThrongVehicles;

typedef struct ThrongBacklog {
    size_t count;
    const uint32_t* id;
    const char* const* name;
    const uint32_t* road;
    const float* delay;
} ThrongBacklog;

typedef struct ThrongLaneTraffic {
    size_t count;
    const uint32_t *vehicles, *queue;
    const float *mean_speed, *waiting, *occupancy;
} ThrongLaneTraffic;

typedef struct ThrongSignals {
    size_t count;
    const char *const *id, *const *state;
    const uint32_t* phase;
    const double *elapsed, *remaining;
} ThrongSignals;

typedef struct ThrongLights {
    size_t count;
    const uint32_t *signal, *group, *movement;
} ThrongLights;

typedef struct ThrongPhases {
    size_t count;
    const uint32_t* signal;
    const char* const* state;
    const float *duration, *min_duration, *max_duration;
} ThrongPhases;

typedef struct ThrongDetectors {
    size_t count;
    const char* const* id;
    const uint32_t* lane;
    const float *position, *length;
    const uint32_t* passed;
    ThrongLists vehicles;
    const uint32_t* queue;
    const float *mean_speed, *occupancy;
} ThrongDetectors;

typedef struct ThrongArcs {
    size_t count;
    const uint32_t* wave;
    const double *x, *y, *radius, *start, *end, *intensity;
    const uint32_t *bounces, *diffractions;
} ThrongArcs;

typedef struct ThrongContacts {
    size_t count;
    const uint32_t* body;
    const uint8_t* body_kind;
    const uint32_t* agent;
    const uint8_t* agent_kind;
    const double *x, *y;
    const float *depth, *speed;
    const bool* began;
} ThrongContacts;

typedef struct ThrongEvents {
    size_t count;
    const uint8_t* type;
    const uint32_t* id;
    const double *time, *x, *y, *value;
} ThrongEvents;

typedef struct ThrongHearings {
    size_t count;
    const double* time;
    const uint32_t *listener, *wave;
    const double *x, *y, *intensity, *direction, *path_length;
    const uint32_t *bounces, *diffractions;
} ThrongHearings;

/// Each kind has a table of its own.
ThrongStatus throng_agents(ThrongSimulator simulator, uint8_t kind, const ThrongAgents** table);
ThrongStatus throng_vehicles(ThrongSimulator simulator, const ThrongVehicles** table);
ThrongStatus throng_backlog(ThrongSimulator simulator, const ThrongBacklog** table);
ThrongStatus throng_lane_traffic(ThrongSimulator simulator, const ThrongLaneTraffic** table);
ThrongStatus throng_signals(ThrongSimulator simulator, const ThrongSignals** table);
ThrongStatus throng_lights(ThrongSimulator simulator, const ThrongLights** table);
ThrongStatus throng_phases(ThrongSimulator simulator, const ThrongPhases** table);
ThrongStatus throng_detectors(ThrongSimulator simulator, const ThrongDetectors** table);
ThrongStatus throng_arcs(ThrongSimulator simulator, const ThrongArcs** table);
ThrongStatus throng_contacts(ThrongSimulator simulator, const ThrongContacts** table);
ThrongStatus throng_events(ThrongSimulator simulator, const ThrongEvents** table);
ThrongStatus throng_hearings(ThrongSimulator simulator, const ThrongHearings** table);

// ---- Control

typedef struct ThrongPhase {
    const char* state;
    double duration, min_duration, max_duration;
} ThrongPhase;

/// Start from THRONG_NEW_VEHICLE.
typedef struct ThrongNewVehicle {
    const uint32_t* route;
    size_t route_count;
    const char* name;  ///< may be null
    uint32_t type, lane;
    double position, speed;
} ThrongNewVehicle;

#define THRONG_NEW_VEHICLE {NULL, 0, NULL, 0, THRONG_NONE, -1, 0}

typedef struct ThrongBody {
    uint32_t id;
    uint8_t kind;
    int8_t layer;
    double x, y;
    float heading, speed, length, width;
} ThrongBody;

ThrongStatus throng_set_phase(ThrongSimulator simulator, uint32_t signal, uint32_t phase, double seconds);
ThrongStatus throng_set_state(ThrongSimulator simulator, uint32_t signal, const char* state);
ThrongStatus throng_set_plan(ThrongSimulator simulator, uint32_t signal, const ThrongPhase* phases,
                             size_t count);

ThrongStatus throng_add_vehicle(ThrongSimulator simulator, const ThrongNewVehicle* vehicle, uint32_t* id);
ThrongStatus throng_remove_vehicle(ThrongSimulator simulator, uint32_t id);
ThrongStatus throng_reroute_vehicle(ThrongSimulator simulator, uint32_t id, const uint32_t* roads,
                                    size_t count);
/// INFINITY lets it go as fast as it wants again.
ThrongStatus throng_slow_vehicle(ThrongSimulator simulator, uint32_t id, double speed);

ThrongStatus throng_add_walker(ThrongSimulator simulator, ThrongPlace at, int floor, uint32_t* id);
ThrongStatus throng_send_walker(ThrongSimulator simulator, uint32_t id, ThrongPlace goal, int floor);
ThrongStatus throng_send_walker_to_goal(ThrongSimulator simulator, uint32_t id, const char* goal);

ThrongStatus throng_set_bodies(ThrongSimulator simulator, const ThrongBody* bodies, size_t count);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif
