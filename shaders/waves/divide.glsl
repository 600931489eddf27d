// Finds the piece of a beam, round its middle, that ends at one wall or at none.
//
// Probing follows the middle ray outward to the first obstacle. Bounding then narrows the piece until nothing
// stands in front of that. No list is kept, and an obstacle may be met twice. Surveying is probing that looks at
// the whole beam for as long as that is empty, so that nothing has to look there again.
//
// The backend supplies first_face() and face(), which read the grid of walls and rocks, or that of corners.

uint middle_of(IN(Trace) trace) {
    return trace.beam.start + trace.beam.width / 2u;
}

Beam piece_of(IN(Trace) trace) {
    Beam piece = trace.beam;
    piece.start = middle_of(trace) - trace.back;
    piece.width = trace.back + trace.ahead;
    return piece;
}

// What lies within this range is behind the front. The overlap leaves no gap beside a wall that it is at.
float passed_range(IN(Beam) beam) {
    return beam.state == kUntraced ? 0.0f : 0.99999f * (beam.radius - beam.offset);
}

// How far a point lies beyond a wall's line, and what of that may be rounding, both times the line's distance.
float lead_over(vec2 at, vec2 foot) {
    return dot(at, foot) - dot(foot, foot);
}

float doubt_of(vec2 a, vec2 b, vec2 foot) {
    float size = max(abs(a.x) + abs(a.y), abs(b.x) + abs(b.y));
    return (1e-4f + 2e-6f * size) * (abs(foot.x) + abs(foot.y));
}

// Shortens a segment to what lies beyond a wall's line, or with a `side` of -1 before it. False if nothing does.
bool clip(INOUT(vec2) a, INOUT(vec2) b, vec2 foot, float side) {
    if (!is_wall(foot)) return true;
    float at_a = side * lead_over(a, foot);
    float at_b = side * lead_over(b, foot);
    float doubt = doubt_of(a, b, foot);
    if (max(at_a, at_b) <= doubt) return false;
    // An end on the line keeps its bits, and with them its corner stays tight.
    if (at_a < -doubt) a = b + (a - b) * (at_b / (at_b - at_a));
    if (at_b < -doubt) b = a + (b - a) * (at_a / (at_a - at_b));
    return true;
}

// Takes account of an obstacle that fills so many bearings from `start`.
void meet_stretch(INOUT(Trace) trace, uint start, uint width, vec2 foot, uint wall) {
    uint middle = middle_of(trace);
    uint back = middle - start;
    if (trace.phase != kBounding) {
        if (back >= width) return;
        float range = range_to(foot, direction_of(middle));
        if (range >= trace.range) return;
        trace.range = range;
        trace.wall = wall;
        trace.beam.stop = foot;
        trace.back = min(back, trace.beam.width / 2u);
        trace.ahead = min(width - back, trace.beam.width - trace.beam.width / 2u);
    } else if (back >= width) {
        trace.ahead = min(trace.ahead, start - middle);
        trace.back = min(trace.back, back - width);
    } else if (back < width - back) {
        // Only rounding puts it across the middle, so its nearer end is taken to lie there.
        trace.ahead = 1u;
    } else {
        trace.back = 0u;
    }
}

// Whether a segment lies wholly beside the shape, behind the entry or well beyond the stop. Taken together they
// cost one branch.
bool is_out_of_the_way(IN(Shape) shape, vec2 entry, vec2 stop, vec2 a, vec2 b) {
    float between = min(max(wedge(shape.first, a), wedge(shape.first, b)), max(wedge(a, shape.last), wedge(b, shape.last)));
    float entered = max(lead_over(a, entry), lead_over(b, entry));
    float unstopped = 1e-3f * (dot(stop, stop) + 1.0f) - min(lead_over(a, stop), lead_over(b, stop));
    return min(min(shape.convex ? between : 0.0f, entered), unstopped) < 0.0f;
}

void meet_segment(INOUT(Trace) trace, vec2 a, vec2 b, uint wall) {
    float aa = dot(a, a);
    float bb = dot(b, b);
    float turn = wedge(a, b);
    // Ends within a millimetre of a corner belong to it.
    bool is_of_origin = min(aa, bb) < 1.2e-6f && is_bent(trace.beam);
    if (turn * turn <= 4e-14f * aa * bb || is_of_origin) return;

    vec2 first = turn > 0.0f ? a : b;
    vec2 last = turn > 0.0f ? b : a;
    vec2 side = last - first;
    bool bounding = trace.phase == kBounding;
    if (bounding && !clip(first, last, trace.beam.stop, -1.0f)) return;
    if (!clip(first, last, trace.beam.entry, 1.0f)) return;
    uint start = bearing_of(first);
    uint width = bearing_of(last) - start;
    if (width > 3u * kQuarterTurn) return;

    // Most that get this far are beside the ray, or beside the piece.
    uint from = bounding ? middle_of(trace) - trace.back : trace.phase == kProbing ? middle_of(trace) : trace.beam.start;
    uint wanted = bounding ? trace.back + trace.ahead : trace.phase == kProbing ? 1u : trace.beam.width;
    if (start - from >= wanted && from - start >= width) return;

    vec2 along = side / length(side);
    vec2 foot = vec2(along.y, -along.x) * wedge(aa < bb ? a : b, along);
    if (trace.phase == kSurveying) {
        vec2 nearest = dot(first, along) > 0.0f ? first : dot(last, along) < 0.0f ? last : foot;
        trace.clear = min(trace.clear, max(0.9999f * length(nearest), trace.inner));
    }
    Stretch seen = MAKE(Stretch)(0u, width);
    if (bounding && !is_wall(trace.beam.stop)) seen = reached(start, width, foot, trace.limit);
    Stretch passed = reached(start, width, foot, passed_range(trace.beam));
    for (uint part = 0u; part < 2u; ++part) {
        Stretch ahead = part_of(seen, passed, part);
        if (ahead.to > ahead.from) meet_stretch(trace, start + ahead.from, ahead.to - ahead.from, foot, wall);
    }
}

// Turns a rock at `a` into the chord between its tangents, which hides just what the rock does.
void take_chord(INOUT(vec2) a, INOUT(vec2) b, float radius) {
    float away_squared = max(dot(a, a), radius * radius);
    float tangent_squared = away_squared - radius * radius;
    vec2 middle = a * (tangent_squared / away_squared);
    vec2 side = vec2(-a.y, a.x) * (radius * sqrt(tangent_squared) / away_squared);
    a = middle - side;
    b = middle + side;
}

// The bearings that a corner at `at` hides from the piece, or none. The corner lies on the edge between two
// pieces, and belongs to the one on its lit side.
Sector shadow_of(IN(Trace) trace, vec2 at, vec4 sides) {
    Sector none = MAKE(Sector)(0u, 0u, 0u, length(at));
    Beam piece = piece_of(trace);
    uint bearing = bearing_of(at);
    bool lights_left = spans(piece, bearing + 2u * kSlack);
    bool lights_right = spans(piece, bearing - 2u * kSlack);
    if (!(lights_left || lights_right) || none.radius < max(trace.inner, 2e-3f) || none.radius >= trace.outer) return none;
    bool has_entered = !is_wall(piece.entry) || lead_over(at, piece.entry) > doubt_of(at, at, piece.entry);
    if (!has_entered || lead_over(at, piece.stop) > doubt_of(at, at, piece.stop)) return none;

    uint first = bearing_of(vec2(sides.x, sides.y));
    uint solid = uint(max(int(bearing_of(vec2(sides.z, sides.w)) - first), 0));
    // A thin wall that is seen edge-on hides nothing, except from a front that runs along one side of it.
    bool runs_along = is_bent(piece) && lights_left != lights_right;
    uint widest = solid >= kSlack || runs_along ? kHalfTurn + kSlack - solid : kHalfTurn - kSlack;
    uint on_left = first - bearing;
    uint on_right = bearing - (first + solid);
    if (lights_right && on_left <= widest) return MAKE(Sector)(0u, bearing, on_left, none.radius);
    if (lights_left && on_right <= widest) return MAKE(Sector)(0u, first + solid, on_right, none.radius);
    return none;
}

// The beam that fills the shadow of a corner. It has no width if the front has passed the corner.
Beam bent_round(IN(Trace) trace, vec4 corner, vec2 at, Sector shadow) {
    Beam bent = trace.beam;
    bent.origin = corner;
    bent.image -= at;
    bent.entry = vec2(0.0f);
    bent.turns += kBend;
    bent.offset += shadow.radius;
    bent.start = shadow.start;
    bent.width = bent.offset >= bent.radius ? shadow.width : 0u;
    return bent;
}

// Goes on through the trace's ring. False if it had to break off, or has found a corner that bends the piece;
// that sets `bent`.
bool scan_ring(INOUT(Trace) trace, INOUT(Beam) bent) {
    bool of_corners = trace.phase == kBending;
    Grid grid = rules.faces;
    if (of_corners) grid = rules.corners;
    if (grid.size.x == 0) return true;
    // A corner may lie just outside the piece.
    uint half_width = trace.phase == kSurveying ? trace.beam.width / 2u : 0u;
    uint back = (trace.phase >= kBounding ? trace.back : half_width) + 2u * kSlack;
    uint ahead = (trace.phase >= kBounding ? trace.ahead : half_width) + 2u * kSlack;
    uint width = back + min(ahead, kWholeTurn - back);
    Shape shape = shape_of(MAKE(Sector)(0u, middle_of(trace) - back, width, trace.inner), trace.outer);
    Scan scan = begin_scan(grid, trace.beam.origin, shape, trace.cursor);
    vec2 stop = trace.phase == kSurveying ? vec2(0.0f) : trace.beam.stop;
    while (trace.cursor.y <= scan.high.y) {
        if (exhausted()) return false;
        Run run = run_at(grid, scan, trace.cursor);
        vec4 seen_from = origin_from(trace.beam.origin, run.lap);
        uint end = first_face(of_corners, run.end);
        for (uint item = max(trace.cursor.item, first_face(of_corners, run.begin)); item < end; ++item) {
            Obstacle found = face(of_corners, item);
            vec2 a = offset_of(found.a, seen_from);
            vec2 b = of_corners ? a : offset_of(found.b, seen_from);
            bool is_rock = has(kAnyRocks) && !of_corners && found.b.z == 1.0f;
            if (is_rock) take_chord(a, b, found.b.x);
            if (!is_out_of_the_way(shape, trace.beam.entry, stop, a, b)) {
                if (of_corners) {
                    Sector shadow = shadow_of(trace, a, found.b);
                    if (shadow.width != 0u) bent = bent_round(trace, origin_from(found.a, -run.lap), a, shadow);
                } else {
                    meet_segment(trace, a, b, is_rock ? kNoWall : item);
                }
            }
            if (bent.width != 0u || exhausted()) {
                trace.cursor.item = item + 1u;
                return false;
            }
        }
        trace.cursor = run.next;
    }
    return true;
}
