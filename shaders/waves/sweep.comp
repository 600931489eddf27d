#version 450
// One round of growing and cutting: first of every sector, then of the tasks that the round before handed on.

#define SWEEPS
#include "device.glsl"

void main() {
    uint index = gl_GlobalInvocationID.x;
    Task task;
    if (int(opaque(uint(pass.round))) < 0) {
        if (index >= pass.count) return;
        task = task_of(sectors[index]);
    } else {
        if (index >= min(counters.rounds[pass.round].count, pass.task_room)) return;
        task = tasks[uint(pass.round & 1) * pass.task_room + index];
    }
    sweep(task, wave_in(task.sector.wave));
}
