#include "waves/engine/sweeper.hpp"

#include <memory>
#include <utility>

#include "core/prefetch.hpp"

namespace throng::kernel {
namespace {

using Shape = Kernel::Shape;
using Span = Kernel::Span;

/// The walls that may shade the sectors, as columns, so that the compiler can make vectors of them.
struct Candidates {
    static constexpr size_t kMost = 512;
    template <class Value>
    using Column = std::array<Value, kMost>;

    Column<uint> rings;
    Column<float> inner, outer, ax, ay, bx, by;
    Column<uint> first_start, first_end, second_start, second_end;
};

/// A sector on its way through one ring.
struct Ring {
    Shape shape;
    vec4 origin;
    Kernel::Scan scan;  ///< of the rocks, and later of the walls
    Cursor cursor;
};

/// Consecutive cells, and later their items.
struct CellRun {
    uint ring;
    uint begin;
    uint end;
};

struct Cut {
    uint ring;
    Span span;
};

struct Workspace {
    std::vector<Task> waiting;
    std::vector<Task> tasks;
    std::vector<Ring> rings;  ///< by task
    std::vector<CellRun> runs;
    std::vector<Cut> cuts;
    std::vector<std::pair<Task, std::span<const Cut>>>
        pieces;  ///< each with the cuts that it has yet to meet
    Candidates candidates;
};

class Sweeper {
public:
    Sweeper(const Kernel& kernel, Workspace& space) : kernel_(kernel), space_(space) {}

    void run(std::span<const Sector> sectors) {
        space_.waiting.resize(sectors.size());
        std::ranges::transform(sectors, space_.waiting.begin(),
                               [&](Sector it) { return kernel_.task_of(it); });
        while (!space_.waiting.empty()) {
            open_rings();
            find_runs();
            find_cuts();
            close_rings();
        }
        std::vector<Task>& deferred = kernel_.harvest->deferred;
        while (!deferred.empty()) {
            const Task task = deferred.back();
            deferred.pop_back();
            kernel_.sweep(task, wave_of(task));
        }
    }

private:
    const Wave& wave_of(const Task& task) const { return kernel_.waves[task.sector.wave]; }
    float reach_of(const Wave& wave) const { return kernel_.rules.sources[wave.source].reach; }
    float limit_of(const Wave& wave) { return std::min(kernel_.radius_of(wave), reach_of(wave)); }

    /// Those that meet more than walls are left to the shaders' way.
    void open_rings() {
        std::vector<Task>& tasks = space_.tasks;
        std::swap(tasks, space_.waiting);
        space_.waiting.clear();
        std::vector<Ring>& rings = space_.rings;
        rings.resize(tasks.size());
        for (size_t n = 0; n < tasks.size(); ++n) {
            const Wave& wave = wave_of(tasks[n]);
            tasks[n].outer = kernel_.next_outer(tasks[n].sector, limit_of(wave));
            rings[n].shape = kernel_.shape_of(tasks[n].sector, tasks[n].outer);
            rings[n].origin = wave.origin;
        }
        if (kernel_.has(kAnyRocks)) begin_scans(kernel_.rules.rocks, kernel_.rocks);
        for (size_t n = tasks.size(); n-- > 0;) {
            if (!kernel_.has(kWrapping) && tasks[n].sector.radius < tasks[n].outer &&
                !meets_rock(tasks[n], rings[n]))
                continue;
            kernel_.defer(tasks[n]);
            tasks[n] = tasks.back();
            rings[n] = rings.back();
            tasks.pop_back();
            rings.pop_back();
        }
    }

    void begin_scans(const Grid& grid, const GridView& view) {
        for (Ring& ring : space_.rings) {
            ring.cursor = kernel_.fresh_cursor();
            ring.scan = kernel_.begin_scan(grid, ring.origin, ring.shape, ring.cursor);
            for (const int row : {ring.scan.low.y, ring.scan.high.y})
                fetch_item(view.starts, static_cast<size_t>(row) * grid.size.x + ring.scan.low.x);
        }
    }

    bool meets_rock(const Task& task, const Ring& ring) {
        if (!kernel_.has(kAnyRocks)) return false;
        const Grid& grid = kernel_.rules.rocks;
        const Kernel::Scan& scan = ring.scan;
        for (int row = ring.cursor.y; row <= scan.high.y; ++row) {
            const uint* const starts = kernel_.rocks.starts + static_cast<size_t>(row) * grid.size.x;
            for (uint item = starts[scan.low.x]; item < starts[scan.high.x + 1]; ++item) {
                const Obstacle& rock = kernel_.rocks.items[item];
                if (kernel_.touches_rock(task, kernel_.offset_of(rock.a, ring.origin), rock.b.x)) return true;
            }
        }
        return false;
    }

    void find_runs() {
        std::vector<CellRun>& runs = space_.runs;
        runs.clear();
        if (!kernel_.has(kAnyWalls)) return;
        const Grid& grid = kernel_.rules.walls;
        begin_scans(grid, kernel_.walls);
        for (uint n = 0; n < space_.rings.size(); ++n) {
            const Ring& ring = space_.rings[n];
            for (Cursor cursor = ring.cursor; cursor.y <= ring.scan.high.y;) {
                const Kernel::Run run = kernel_.run_at(grid, ring.scan, cursor);
                runs.push_back({n, run.begin, run.end});
                cursor = run.next;
            }
        }
        size_t kept = 0;
        for (const CellRun cells : runs) {
            const CellRun items{cells.ring, kernel_.walls.starts[cells.begin],
                                kernel_.walls.starts[cells.end]};
            runs[kept] = items;
            kept += items.begin < items.end ? 1 : 0;
        }
        runs.resize(kept);
    }

    void find_cuts() {
        constexpr size_t kLead = 12;
        const std::vector<CellRun>& runs = space_.runs;
        Candidates& found = space_.candidates;
        space_.cuts.clear();
        size_t count = 0;
        for (size_t n = 0; n < runs.size(); ++n) {
            const CellRun soon = runs[std::min(n + kLead, runs.size() - 1)];
            fetch_lines<4>(kernel_.walls.items + soon.begin);
            const CellRun items = runs[n];
            const Shape shape = space_.rings[items.ring].shape;
            const vec4 origin = space_.rings[items.ring].origin;
            for (uint item = items.begin; item < items.end; ++item) {
                const vec2 a = kernel_.offset_of(kernel_.walls.items[item].a, origin);
                const vec2 b = kernel_.offset_of(kernel_.walls.items[item].b, origin);
                found.rings[count] = items.ring;
                found.inner[count] = kernel_.inner_edge_of(shape);
                found.outer[count] = shape.outer;
                found.ax[count] = a.x;
                found.ay[count] = a.y;
                found.bx[count] = b.x;
                found.by[count] = b.y;
                count += kernel_.may_shade(shape, a, b) ? 1 : 0;
                if (count == Candidates::kMost) cast_shadows(std::exchange(count, 0));
            }
        }
        cast_shadows(count);
    }

    [[gnu::noinline, gnu::flatten]] void cast_shadows(size_t count) {
        Candidates& found = space_.candidates;
        for (size_t n = 0; n < count; ++n) {
            const Kernel::Shadow shadow = kernel_.shadow_of(
                found.inner[n], found.outer[n], {found.ax[n], found.ay[n]}, {found.bx[n], found.by[n]});
            found.first_start[n] = shadow.first.start;
            found.first_end[n] = shadow.first.end;
            found.second_start[n] = shadow.second.start;
            found.second_end[n] = shadow.second.end;
        }
        std::vector<Cut>& cuts = space_.cuts;
        size_t kept = cuts.size();
        cuts.resize(kept + 2 * count);
        for (size_t n = 0; n < count; ++n) {
            for (const Span span : {Span{found.first_start[n], found.first_end[n]},
                                    Span{found.second_start[n], found.second_end[n]}}) {
                cuts[kept] = {found.rings[n], span};
                kept += span.start != span.end ? 1 : 0;
            }
        }
        cuts.resize(kept);
    }

    void close_rings() {
        auto cut = space_.cuts.begin();
        for (uint n = 0; n < space_.rings.size(); ++n) {
            const auto first = cut;
            while (cut != space_.cuts.end() && cut->ring == n) ++cut;
            Task& task = space_.tasks[n];
            const Sector whole = task.sector;
            task.phase = kCentre;
            apply_cuts(task, {first, cut});
            kernel_.announce(kernel_.swath_of(task, whole, wave_of(task)), wave_of(task));
            pass_on(task);
            while (!space_.pieces.empty()) {
                auto [piece, cuts] = space_.pieces.back();
                space_.pieces.pop_back();
                apply_cuts(piece, cuts);
                pass_on(piece);
            }
        }
    }

    /// The pieces that they part from the task's sector are listed.
    void apply_cuts(Task& task, std::span<const Cut> cuts) {
        for (size_t n = 0; n < cuts.size() && task.sector.width != 0; ++n) {
            Kernel::Piece piece{};
            kernel_.cut(task, piece, cuts[n].span.start, cuts[n].span.end);
            if (piece.width == 0) continue;
            Task other = task;
            other.sector.start = piece.start;
            other.sector.width = piece.width;
            space_.pieces.emplace_back(other, cuts.subspan(n + 1));
        }
    }

    void pass_on(Task& task) {
        const Wave& wave = wave_of(task);
        task.sector.radius = task.outer;
        task.phase = kNextRing;
        if (task.sector.width == 0) return;
        if (task.outer < limit_of(wave)) {
            space_.waiting.push_back(task);
        } else if (kernel_.radius_of(wave) < reach_of(wave)) {
            kernel_.keep(task.sector);
        }
    }

    Kernel kernel_;
    Workspace& space_;
};

}  // namespace

/// Everything is inlined here, as it is in a shader, so that what a call makes constant is folded away.
[[gnu::flatten]] void sweep_sectors(const Kernel& kernel, std::span<const Sector> sectors) {
    thread_local const auto space = std::make_unique<Workspace>();
    Sweeper(kernel, *space).run(sectors);
}

}  // namespace throng::kernel
