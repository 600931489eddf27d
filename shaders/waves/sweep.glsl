// Grows a sector through one step, and cuts it where it meets walls and rocks.
//
// A task holds one sector and no list. Where a cut parts it, the task keeps the wider piece and hands on the
// other. Meeting an obstacle twice does no harm, so that piece simply scans its own part of the ring afresh.
//
// Lanes of a device run in step, and lavapipe even runs the branches that no lane takes. So the loops over
// obstacles only read and compute, and each kind of record is written from one place, outside them.
//
// The backend supplies first_item() and obstacle(), which read the grids, and:
//   bool has(uint)       whether rules.features holds the feature
//   bool exhausted()     counts one unit of work; true if the task must break off
//   void defer(Task)     runs the task later in this step
//   void keep(Sector)    the sector lives on in the next step
//   void listen(Swath)   looks for ears, or cells of the exposure map, on the ground that was passed

// What a cut has parted from a task's sector, until it is handed on.
struct Piece {
    uint start;
    uint width;  // 0 if there is none
    uint phase;
};

// Takes the bearings from `start` to `end` out of the task's sector. A sector that is gone has no width.
// False, and nothing is cut, if that would part a second piece.
bool cut(INOUT(Task) task, INOUT(Piece) piece, uint start, uint end) {
    Sector sector = task.sector;
    uint from = start - sector.start;
    uint to = end - sector.start;
    if (from == to || (from < to && from >= sector.width)) return true;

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
        if (piece.width != 0u) return false;
        piece = MAKE(Piece)(keeps_after ? sector.start : end, min(after, before), task.phase);
    }
    task.sector.start = keeps_after ? end : sector.start;
    task.sector.width = max(after, before) >= kSliver ? max(after, before) : 0u;
    return true;
}

// The bearings from `start` to `end`; none if the two are equal.
struct Span {
    uint start;
    uint end;
};

// Between two points, less than half a turn apart. Rounding may have swapped close ones.
Span span_between(vec2 first, vec2 last, bool is_there) {
    uint start = bearing_of(first);
    uint end = bearing_of(last);
    bool swapped = end - start > 3u * kQuarterTurn;
    uint least = swapped ? end : start;
    uint most = swapped ? start : end;
    return MAKE(Span)(least, is_there ? most : least);
}

// The directions in which a wall lies within a ring: a stretch on either side of its nearest point, or a single one if
// the ring holds that point too.
struct Shadow {
    Span first;
    Span second;
};

// Rings overlap by a hair, so that rounding leaves no gap between one cut and the next.
float inner_edge_of(IN(Shape) shape) {
    return 0.99999f * shape.inner;
}

bool may_shade(IN(Shape) shape, vec2 a, vec2 b) {
    float inner = inner_edge_of(shape);
    float aa = dot(a, a);
    float bb = dot(b, b);
    // Each of these is negative if the wall is out of the way. Taken together they cost one comparison.
    float unpassed = max(aa, bb) - inner * inner;
    float near = 1.00001f * shape.outer - min(dot(a, shape.last), dot(b, shape.last));
    float between = min(max(wedge(shape.first, a), wedge(shape.first, b)), max(wedge(a, shape.last), wedge(b, shape.last)));
    return min(min(unpassed, near), shape.convex ? between : 0.0f) >= 0.0f;
}

vec2 either_point(bool takes_first, vec2 first, vec2 second) {
    return vec2(takes_first ? first.x : second.x, takes_first ? first.y : second.y);
}

// It takes no branch, so that the CPU can do many walls at once.
Shadow shadow_of(float inner, float outer, vec2 a, vec2 b) {
    float aa = dot(a, a);
    float bb = dot(b, b);
    float turn = wedge(a, b);
    // Points of the wall are told by their distance, anticlockwise, from the foot of the perpendicular.
    vec2 first = either_point(turn > 0.0f, a, b);
    vec2 last = either_point(turn > 0.0f, b, a);
    vec2 along = (last - first) * (1.0f / max(length(last - first), 1e-30f));
    float height = wedge(either_point(aa < bb, a, b), along);
    float outer_squared = (outer - height) * (outer + height);
    vec2 foot = vec2(along.y, -along.x) * height;
    float at_first = dot(first, along);
    float at_last = dot(last, along);
    float at_outer = sqrt(max(outer_squared, 0.0f));
    float at_inner = sqrt(max((inner - height) * (inner + height), 0.0f));

    float from = max(at_first, -at_outer);
    float to = min(at_last, at_outer);
    vec2 from_point = either_point(from == at_first, first, foot + along * from);
    vec2 to_point = either_point(to == at_last, last, foot + along * to);
    // A wall that is seen edge on, or lies beyond the ring, has nothing between the two.
    to = min(turn * turn - 4e-14f * aa * bb, outer_squared) > 0.0f ? to : from;
    float first_end = at_inner == 0.0f ? to : min(to, -at_inner);
    float second_start = at_inner == 0.0f ? to : max(from, at_inner);
    return MAKE(Shadow)(span_between(from_point, either_point(first_end == to, to_point, foot - along * at_inner), from < first_end),
                        span_between(either_point(second_start == from, from_point, foot + along * at_inner), to_point, second_start < to));
}

// False as for cut().
bool meet_wall(INOUT(Task) task, INOUT(Piece) piece, IN(Shape) shape, vec2 a, vec2 b) {
    if (!may_shade(shape, a, b)) return true;
    Shadow shadow = shadow_of(inner_edge_of(shape), shape.outer, a, b);
    return cut(task, piece, shadow.first.start, shadow.first.end) && cut(task, piece, shadow.second.start, shadow.second.end);
}

// Whether the front reaches the rock within the task's ring.
bool touches_rock(IN(Task) task, vec2 centre, float radius) {
    float contact = length(centre) - radius;
    return contact >= task.sector.radius && contact <= task.outer;
}

// An exact shadow falls at once. Under the centre rule the order of contact counts, so the ring ends at the
// first rock that the sector holds, and that rock cuts after the walls of the ring have.
bool meet_rock(INOUT(Task) task, INOUT(Piece) piece, vec2 centre, float radius) {
    if (!touches_rock(task, centre, radius)) return true;
    float away = length(centre);
    float contact = away - radius;
    vec2 side = vec2(-centre.y, centre.x) * radius;
    if (has(kExactShadows)) {
        vec2 ahead = centre * sqrt(contact * (away + radius));
        Span shadow = span_between(ahead - side, ahead + side, true);
        return cut(task, piece, shadow.start, shadow.end);
    }
    uint bearing = bearing_of(centre);
    bool loses_tie = task.rock_width != 0u && contact == task.outer && bearing > task.rock_bearing;
    if (!holds(task.sector, bearing) || loses_tie) return true;
    // The cut must take the centre with it, or a speck would be met again and again.
    uint before = uint(max(int(bearing - bearing_of(centre * away - side)), 1));
    uint after = uint(max(int(bearing_of(centre * away + side) - bearing), 1));
    task.outer = contact;
    task.rock_bearing = bearing;
    task.rock_start = bearing - before;
    task.rock_width = before + after;
    return true;
}

// Meets the rocks, or the walls, of the task's ring. False if it had to break off.
bool meet_obstacles(INOUT(Task) task, INOUT(Piece) piece, vec4 origin, bool of_rocks) {
    if (!has(of_rocks ? kAnyRocks : kAnyWalls)) return true;
    Grid grid = rules.walls;
    if (of_rocks) grid = rules.rocks;
    Shape shape = shape_of(task.sector, task.outer);
    Scan scan = begin_scan(grid, origin, shape, task.cursor);
    while (task.cursor.y <= scan.high.y && task.sector.width != 0u) {
        if (exhausted()) return false;
        Run run = run_at(grid, scan, task.cursor);
        vec4 seen_from = origin_from(origin, run.lap);
        uint item = max(task.cursor.item, first_item(of_rocks, run.begin));
        uint end = first_item(of_rocks, run.end);
        for (; item < end && task.sector.width != 0u; ++item) {
            Obstacle found = obstacle(of_rocks, item);
            vec2 a = offset_of(found.a, seen_from);
            bool met = of_rocks ? meet_rock(task, piece, a, found.b.x)
                                : meet_wall(task, piece, shape, a, offset_of(found.b, seen_from));
            if (!met || exhausted()) {
                task.cursor.item = item;
                return false;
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

// Hands `ring` to listen(), in swaths of about a hundred cells.
void cover(Swath ring, float per_metre) {
    float turns = float(ring.sector.width) / float(kWholeTurn);
    float area = 3.14f * turns * (ring.outer - ring.sector.radius) * (ring.outer + ring.sector.radius);
    float swaths = clamp(0.01f * area * per_metre * per_metre, 1.0f, float(rules.most_swaths));
    uint width = swaths < 2.0f ? ring.sector.width : uint(float(ring.sector.width) / floor(swaths));
    for (uint left = ring.sector.width; true; left -= width + 1u) {
        // The ends of a sector belong to it, so the next one starts one bearing on.
        ring.sector.width = min(width, left);
        listen(ring);
        exhausted();
        if (left <= width) break;
        ring.sector.start += width + 1u;
    }
}

// Tells the ears and the exposure map of a ring.
void announce(Swath ring, IN(Wave) wave) {
    uint first = ring.sector.radius < rules.sources[wave.source].audible ? kForEars : kForExposure;
    uint last = has(kExposureMap) ? kForExposure : kForEars;
    for (ring.purpose = first; ring.purpose <= last; ++ring.purpose) {
        cover(ring, ring.purpose == kForEars ? rules.ears.per_metre : rules.exposure.per_metre);
    }
}

// The task's ring, which `whole` spanned before any cut.
Swath swath_of(IN(Task) task, Sector whole, IN(Wave) wave) {
    bool unshaded = task.phase == kCentre && task.sector.width == whole.width;
    return MAKE(Swath)(whole, task.outer, task.began, radius_of(wave), kForEars, fresh_cursor(),
                       unshaded ? kNextRing : kRocks, fresh_cursor(), kDirect);
}

float next_outer(Sector sector, float limit) {
    return min(limit, max(sector.radius + rules.ring_depth, 1.01f * sector.radius));
}

// Takes the task through its ring, or as far as it gets before it has to break off.
void sweep_ring(INOUT(Task) task, IN(Wave) wave, float limit) {
    // A ring is told of once, before any piece of it is handed on. Under the centre rule its depth is known
    // only after its rocks.
    bool exact = has(kExactShadows);
    bool untold = task.phase == kNextRing || (task.phase == kRocks && !exact);
    Sector whole = task.sector;
    Piece piece = MAKE(Piece)(0u, 0u, 0u);
    if (task.phase == kNextRing) {
        task.outer = next_outer(task.sector, limit);
        task.rock_width = 0u;
        enter(task, kRocks);
    }
    if (task.phase == kRocks && meet_obstacles(task, piece, wave.origin, true)) enter(task, kWalls);
    if (task.phase == kWalls && meet_obstacles(task, piece, wave.origin, false)) enter(task, kCentre);
    if (untold && (exact || task.phase != kRocks) && task.outer > whole.radius) announce(swath_of(task, whole, wave), wave);

    bool through = task.phase == kCentre && (task.rock_width == 0u || !holds(task.sector, task.rock_bearing) ||
                                             cut(task, piece, task.rock_start, task.rock_start + task.rock_width));
    if (piece.width != 0u) {
        Task other = task;
        other.sector.start = piece.start;
        other.sector.width = piece.width;
        enter(other, piece.phase);
        defer(other);
    }
    if (through) {
        task.sector.radius = task.outer;
        task.phase = kNextRing;
    }
}

Task task_of(Sector sector) {
    return MAKE(Task)(sector, sector.radius, sector.radius, kNextRing, fresh_cursor(), 0u, 0u, 0u);
}

void sweep(Task task, IN(Wave) wave) {
    float radius = radius_of(wave);
    float reach = rules.sources[wave.source].reach;
    float limit = min(radius, reach);
    while (task.sector.width != 0u && task.sector.radius < limit && !exhausted()) sweep_ring(task, wave, limit);
    if (task.sector.width == 0u) return;
    if (task.sector.radius < limit) {
        defer(task);
    } else if (radius < reach) {
        keep(task.sector);
    }
}
