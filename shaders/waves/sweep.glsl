// Grows a sector through one step, and cuts it where it meets walls and rocks.
//
// A task holds one sector and no list. Where a cut parts it, the task keeps the wider piece and hands on the
// other. Meeting an obstacle twice does no harm, so that piece simply scans its own part of the ring afresh.
//
// The backend supplies:
//   bool exhausted()     counts one unit of work; true if the task must break off
//   void defer(Task)     runs the task later in this step
//   void keep(Sector)    the sector lives on in the next step
//   void listen(Swath)   looks for ears, or cells of the exposure map, on the ground that was passed

// Takes the bearings from `start` to `end` out of the task's sector. A sector that is gone has no width.
void cut(INOUT(Task) task, uint start, uint end) {
    Sector sector = task.sector;
    uint from = start - sector.start;
    uint to = end - sector.start;
    if (from == to || (from < to && from >= sector.width)) return;

    // What is left after the cut, and before it.
    uint stop = from < to ? sector.width : min(from, sector.width);
    uint after = stop > to ? stop - to : 0u;
    uint before = from < to ? from : 0u;
    if (sector.width == kWholeTurn) {
        after = start - end;
        before = 0u;
    }
    bool keeps_after = after > before;
    if (min(after, before) >= kSliver) {
        Task other = task;
        other.sector.start = keeps_after ? sector.start : end;
        other.sector.width = min(after, before);
        other.cursor = fresh_cursor();
        defer(other);
    }
    task.sector.start = keeps_after ? end : sector.start;
    task.sector.width = max(after, before) >= kSliver ? max(after, before) : 0u;
}

// Cuts what lies between two points, less than half a turn apart. Rounding may have swapped close ones.
void cut_between(INOUT(Task) task, vec2 first, vec2 last) {
    uint start = bearing_of(first);
    uint end = bearing_of(last);
    bool swapped = end - start > 3u * kQuarterTurn;
    cut(task, swapped ? end : start, swapped ? start : end);
}

// Cuts the directions in which the wall lies within the task's ring.
void meet_wall(INOUT(Task) task, IN(Shape) shape, vec2 a, vec2 b) {
    // Rings overlap by a hair, so that rounding leaves no gap between one cut and the next.
    float inner = 0.99999f * task.sector.radius;
    float aa = dot(a, a);
    float bb = dot(b, b);
    float turn = wedge(a, b);
    bool passed = max(aa, bb) < inner * inner;
    bool edge_on = turn * turn <= 4e-14f * aa * bb;
    bool aside = shape.convex && (max(wedge(shape.first, a), wedge(shape.first, b)) < 0.0f ||
                                  max(wedge(a, shape.last), wedge(b, shape.last)) < 0.0f);
    if (passed || edge_on || aside) return;

    // Points of the wall are told by their distance, anticlockwise, from the foot of the perpendicular.
    vec2 first = turn > 0.0f ? a : b;
    vec2 last = turn > 0.0f ? b : a;
    vec2 along = (last - first) * (1.0f / length(last - first));
    float height = wedge(aa < bb ? a : b, along);
    float outer_squared = (task.outer - height) * (task.outer + height);
    if (outer_squared <= 0.0f) return;
    vec2 foot = vec2(along.y, -along.x) * height;
    float at_first = dot(first, along);
    float at_last = dot(last, along);
    float at_outer = sqrt(outer_squared);
    float at_inner = sqrt(max((inner - height) * (inner + height), 0.0f));

    // The ring holds a stretch on either side of the foot; they join if the foot is in the ring.
    float from = max(at_first, -at_outer);
    float to = min(at_last, at_outer);
    vec2 from_point = from == at_first ? first : foot + along * from;
    vec2 to_point = to == at_last ? last : foot + along * to;
    if (from < min(to, -at_inner)) cut_between(task, from_point, to <= -at_inner ? to_point : foot - along * at_inner);
    if (max(from, at_inner) < to) cut_between(task, from >= at_inner ? from_point : foot + along * at_inner, to_point);
}

// An exact shadow falls at once. Under the centre rule the order of contact counts, so the ring ends at the
// first rock that the sector holds, and that rock cuts after the walls of the ring have.
void meet_rock(INOUT(Task) task, vec2 centre, float radius) {
    float away = length(centre);
    float contact = away - radius;
    if (contact < task.sector.radius || contact > task.outer) return;
    vec2 side = vec2(-centre.y, centre.x) * radius;
    if (rules.exact_shadows != 0u) {
        vec2 ahead = centre * sqrt(contact * (away + radius));
        cut_between(task, ahead - side, ahead + side);
        return;
    }
    uint bearing = bearing_of(centre);
    bool loses_tie = task.rock_width != 0u && contact == task.outer && bearing > task.rock_bearing;
    if (!holds(task.sector, bearing) || loses_tie) return;
    // The cut must take the centre with it, or a speck would be met again and again.
    uint before = uint(max(int(bearing - bearing_of(centre * away - side)), 1));
    uint after = uint(max(int(bearing_of(centre * away + side) - bearing), 1));
    task.outer = contact;
    task.rock_bearing = bearing;
    task.rock_start = bearing - before;
    task.rock_width = before + after;
}

// Meets the rocks, or the walls, of the task's ring. False if it had to break off.
bool meet_obstacles(INOUT(Task) task, vec4 origin, bool of_rocks) {
    if ((of_rocks ? rules.rocks.size.x : rules.walls.size.x) == 0) return true;
    Grid grid = rules.walls;
    if (of_rocks) grid = rules.rocks;
    Shape shape = shape_of(task.sector, task.outer);
    Scan scan = begin_scan(grid, origin, shape, task.cursor);
    while (task.cursor.y <= scan.high.y && task.sector.width != 0u) {
        if (exhausted()) return false;
        Run run = run_at(grid, scan, task.cursor);
        vec4 seen_from = origin_from(origin, run.lap);
        uint item = max(task.cursor.item, of_rocks ? rock_starts[run.begin] : wall_starts[run.begin]);
        uint end = of_rocks ? rock_starts[run.end] : wall_starts[run.end];
        for (; item < end && task.sector.width != 0u; ++item) {
            if (exhausted()) {
                task.cursor.item = item;
                return false;
            }
            if (of_rocks) {
                meet_rock(task, offset_of(rocks[item].a, seen_from), rocks[item].b.x);
            } else {
                meet_wall(task, shape, offset_of(walls[item].a, seen_from), offset_of(walls[item].b, seen_from));
            }
        }
        task.cursor = run.next;
    }
    return true;
}

void enter(INOUT(Task) task, uint phase) {
    task.phase = phase;
    task.cursor = fresh_cursor();
}

// Hands the task's ring to listen(), in swaths of about a hundred cells.
void cover(IN(Task) task, IN(Grid) grid, uint purpose) {
    Sector sector = task.sector;
    float turns = float(sector.width) / float(kWholeTurn);
    float area = 3.14f * turns * (task.outer - sector.radius) * (task.outer + sector.radius);
    uint swaths = uint(clamp(0.01f * area * grid.per_metre * grid.per_metre, 1.0f, float(rules.most_swaths)));
    uint width = sector.width / swaths;
    for (uint left = task.sector.width; true; left -= width + 1u) {
        // The ends of a sector belong to it, so the next one starts one bearing on.
        sector.width = min(width, left);
        listen(MAKE(Swath)(sector, task.outer, task.began, purpose, fresh_cursor(), kRocks, fresh_cursor()));
        exhausted();
        if (left <= width) break;
        sector.start += width + 1u;
    }
}

// Tells of the ring once, before any cut has parted its sector.
void announce(IN(Task) task, uint source) {
    if (task.outer <= task.sector.radius) return;
    if (task.sector.radius < rules.sources[source].audible) cover(task, rules.ears, kForEars);
    if (rules.exposure.size.x != 0) cover(task, rules.exposure, kForExposure);
}

// Takes the task through its ring. False if it had to break off.
bool sweep_ring(INOUT(Task) task, IN(Wave) wave, float limit) {
    bool exact = rules.exact_shadows != 0u;
    if (task.phase == kNextRing) {
        if (exhausted()) return false;
        task.outer = min(limit, max(task.sector.radius + rules.ring_depth, 1.01f * task.sector.radius));
        task.rock_width = 0u;
        enter(task, kRocks);
        if (exact) announce(task, wave.source);
    }
    if (task.phase == kRocks) {
        if (!meet_obstacles(task, wave.origin, true)) return false;
        enter(task, kWalls);
        if (!exact) announce(task, wave.source);
    }
    if (!meet_obstacles(task, wave.origin, false)) return false;
    task.sector.radius = task.outer;
    task.phase = kNextRing;
    if (task.rock_width != 0u && holds(task.sector, task.rock_bearing)) {
        cut(task, task.rock_start, task.rock_start + task.rock_width);
    }
    return true;
}

Task task_of(Sector sector) {
    return MAKE(Task)(sector, sector.radius, sector.radius, kNextRing, fresh_cursor(), 0u, 0u, 0u);
}

void sweep(Task task, IN(Wave) wave) {
    float radius = radius_of(wave);
    float reach = rules.sources[wave.source].reach;
    float limit = min(radius, reach);
    while (task.sector.width != 0u && task.sector.radius < limit) {
        if (!sweep_ring(task, wave, limit)) {
            defer(task);
            return;
        }
    }
    if (task.sector.width != 0u && radius < reach) keep(task.sector);
}
