// Visits the cells of a grid that a part of a ring passes over, a run of neighbours in one row at a time.
// In a world that wraps, the numbers of rows and columns count on through the copies of the grid.

// The part of a ring between two bearings.
struct Shape {
    vec2 first;  // the directions of its ends
    vec2 last;
    vec2 low;  // the box round it, from the wave's origin
    vec2 high;
    float inner;
    float outer;
    bool convex;  // it spans less than half a turn
};

struct Scan {
    vec2 centre;  // the wave's origin, from the grid's corner
    ivec2 low;
    ivec2 high;
    float inner;
    float outer;
};

struct Run {
    uint begin;  // cells; the run may be empty
    uint end;
    vec2 lap;
    Cursor next;
};

Cursor fresh_cursor() {
    return MAKE(Cursor)(0, -0x7fffffff, 0u);
}

Shape shape_of(Sector sector, float outer) {
    vec2 first = direction_of(sector.start);
    vec2 last = direction_of(sector.start + sector.width);
    vec2 low = min(first, last);
    vec2 high = max(first, last);
    low = vec2(holds(sector, kHalfTurn) ? -1.0f : low.x, holds(sector, 3u * kQuarterTurn) ? -1.0f : low.y);
    high = vec2(holds(sector, 0u) ? 1.0f : high.x, holds(sector, kQuarterTurn) ? 1.0f : high.y);
    return MAKE(Shape)(first, last, min(low * sector.radius, low * outer), max(high * sector.radius, high * outer),
                sector.radius, outer, sector.width < kHalfTurn);
}

// The column (or row) that holds a distance from the grid's corner.
int line_at(float distance, int lines, float per_metre, float period) {
    int first = 0;
    if (has(kWrapping)) {
        float lap = floor(distance / period);
        distance -= lap * period;
        first = int(lap) * lines;
    }
    return first + int(clamp(distance * per_metre, 0.0f, float(lines - 1)));
}

int column_at(IN(Grid) grid, float x) {
    return line_at(x, grid.size.x, grid.per_metre, rules.period.x + rules.period.z);
}

int row_at(IN(Grid) grid, float y) {
    return line_at(y, grid.size.y, grid.per_metre, rules.period.y + rules.period.w);
}

int lap_of(int line, int lines) {
    return has(kWrapping) ? int(floor((float(line) + 0.5f) / float(lines))) : 0;
}

// Also moves a cursor that lies before the scan to its start.
Scan begin_scan(IN(Grid) grid, vec4 origin, IN(Shape) shape, INOUT(Cursor) cursor) {
    vec2 centre = offset_of(origin, grid.corner);
    float margin = grid.margin + 4e-6f * shape.outer;
    vec2 low = centre + shape.low - margin;
    vec2 high = centre + shape.high + margin;
    Scan scan = MAKE(Scan)(centre, ivec2(column_at(grid, low.x), row_at(grid, low.y)),
                     ivec2(column_at(grid, high.x), row_at(grid, high.y)), max(shape.inner - margin, 0.0f),
                     shape.outer + margin);
    if (cursor.y < scan.low.y) cursor = MAKE(Cursor)(scan.low.x, scan.low.y, 0u);
    vec2 beyond = max(-high, low - vec2(grid.size) * grid.cell);
    if (!has(kWrapping) && max(beyond.x, beyond.y) > 0.0f) cursor.y = scan.high.y + 1;
    return scan;
}

// Narrows the columns `x` to `last` of a row to the first stretch of them that the ring crosses. Returns the
// column at which the row's other stretch starts, or one past the scan.
int clip_to_ring(IN(Grid) grid, IN(Scan) scan, float south, INOUT(int) x, INOUT(int) last) {
    float north = south + grid.cell;
    float nearest = max(max(south, -north), 0.0f);
    float furthest = max(-south, north);
    float outside = sqrt(max(scan.outer * scan.outer - nearest * nearest, 0.0f));
    float inside = sqrt(max(scan.inner * scan.inner - furthest * furthest, 0.0f));
    x = max(x, column_at(grid, scan.centre.x - outside));
    last = min(last, column_at(grid, scan.centre.x + outside));
    int west_end = column_at(grid, scan.centre.x - inside);
    int east_start = column_at(grid, scan.centre.x + inside);
    if (x > west_end) {
        x = max(x, east_start);
    } else if (east_start > west_end + 1 && last > west_end) {
        last = west_end;
        return east_start;
    }
    return scan.high.x + 1;
}

// The run at the cursor. If that starts further east, the cursor moves there.
Run run_at(IN(Grid) grid, IN(Scan) scan, INOUT(Cursor) cursor) {
    int lap_y = lap_of(cursor.y, grid.size.y);
    int row = cursor.y - lap_y * grid.size.y;
    int x = max(cursor.x, scan.low.x);
    int last = scan.high.x;
    int resume = last + 1;
    if (scan.high.x - scan.low.x > 2) {
        float south = float(lap_y) * (rules.period.y + rules.period.w) + float(row) * grid.cell - scan.centre.y;
        resume = clip_to_ring(grid, scan, south, x, last);
    }
    if (x != cursor.x) cursor = MAKE(Cursor)(x, cursor.y, 0u);

    int lap_x = lap_of(x, grid.size.x);
    int column = min(x - lap_x * grid.size.x, grid.size.x);
    int cells = max(last - x + 1, 0);
    if (cells > grid.size.x - column) {
        cells = grid.size.x - column;
        resume = x + cells;
    }
    uint begin = uint(row * grid.size.x + column);
    bool row_done = resume > scan.high.x;
    return MAKE(Run)(begin, begin + uint(cells), vec2(float(lap_x), float(lap_y)),
                MAKE(Cursor)(row_done ? scan.low.x : resume, row_done ? cursor.y + 1 : cursor.y, 0u));
}

// The origin as the copy of the grid at `lap` sees it.
vec4 origin_from(vec4 origin, vec2 lap) {
    PRECISE vec4 shifted = origin - vec4(lap, lap) * rules.period;
    return shifted;
}
