// A search spends its time on mispredicted branches and on waiting for memory, not on arithmetic. So this one
// queues its labels in coarse buckets, and takes them a batch at a time through short loops with hardly a
// branch. A label that was taken too early is bettered later (delta-stepping, Meyer and Sanders 2003).
//
// A label's key is its seconds, plus half of its bound to the far end, less half of its bound to the near
// end. Until the best route is found, each side has a label of it in the queue, and those two keys add up to
// no more than its time. So the search stops once it has a route within the greed of the two least keys. That
// is mostly where the sides first meet, which also spreads traffic over routes that are nearly as good as the
// best.
#include "traffic/routing/router.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace throng::driving {
namespace {

constexpr uint32_t kFromStart = 0;
constexpr uint32_t kFromGoal = 1;

constexpr uint32_t kKeysAtOnce = 4;
/// For each side. The last also holds all higher keys.
constexpr uint32_t kBuckets = 32;
/// Labels taken from a side at once. Among many equal routes, this lets a few run ahead of the rest.
constexpr uint32_t kBatch = 16;
/// Labels by which a side may be ahead and still go on. So an end that is cut off is soon found out.
constexpr uint32_t kLead = 64;

/// One and a half mean edges: narrower buckets make more batches, and wider ones more labels.
float bucket_width_for(const RouteGraph& graph) {
    double seconds = 1;
    size_t count = 1;
    for (uint32_t node = 0; node < graph.size(); ++node) {
        for (const RouteEdge& edge : graph.out[node]) seconds += edge.seconds;
        count += graph.out[node].size();
    }
    return static_cast<float>(1.5 * seconds / count);
}

}  // namespace

class Router::Search {
public:
    Search(const Router& router, const RouteQuery& query, RouteSearch& scratch)
        : router_(router), vertices_(router.vertices_.data()), query_(query), scratch_(scratch) {
        if (scratch.best.size() != router.vertices_.size()) {
            scratch = {};
            scratch.best.assign(router.vertices_.size(), kFar);
        }
        scratch.offers.resize(router.most_records_ * kBatch * 2);
        heads_.fill(kNone);
    }
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;
    ~Search() {
        for (const Label& label : std::span(scratch_.labels).first(count_))
            scratch_.best[label.vertex] = kFar;
    }

    void add_start(uint32_t node, float seconds) { bounds_.add_start(seed(2 * node + kFromStart, seconds)); }
    void add_goal(uint32_t node) { bounds_.add_goal(seed(2 * node + kFromGoal, 0)); }

    float run() {
        if (!bounds_.may_connect()) return kFar;
        // The sum of two keys may be a tick too high, and each may lie a tick below its side's buckets.
        const float rounding = 3 * router_.tick_;
        for (;;) {
            compute_keys();
            enqueue();
            if (occupied(kFromStart) == 0 || occupied(kFromGoal) == 0) return found_;
            const std::array lowest{lowest_bucket(kFromStart), lowest_bucket(kFromGoal)};
            const float least = bases_[kFromStart] + bases_[kFromGoal] +
                                (lowest[kFromStart] + lowest[kFromGoal]) * router_.bucket_width_ - rounding;
            if (least * query_.greed >= found_) return found_;
            expand(lowest);
        }
    }

    /// After a run that found a way.
    void append_route(std::vector<uint32_t>& route) const {
        const std::vector<Label>& labels = scratch_.labels;
        const auto best_label = [&](uint32_t side) {
            uint32_t at = count_ - 1;
            while (labels[at].vertex != 2 * meeting_ + side) --at;
            return at;
        };
        const auto append_from = [&](uint32_t at) {
            for (; at != kNone; at = labels[at].parent) route.push_back(vertices_[labels[at].vertex].road);
        };
        const size_t first = route.size();
        append_from(best_label(kFromStart));
        std::reverse(route.begin() + first, route.end());
        append_from(labels[best_label(kFromGoal)].parent);
    }

private:
    using Label = RouteSearch::Label;
    using Offer = RouteSearch::Offer;
    using Ints = vec128::Ints;
    using Floats = vec128::Floats;

    void make_room(size_t more) {
        const size_t needed = count_ + more + kKeysAtOnce;
        if (needed <= scratch_.labels.size()) return;
        scratch_.keys.resize(2 * needed);
        scratch_.buckets.resize(2 * needed);
        scratch_.labels.resize(2 * needed);
    }

    Potentials seed(uint32_t vertex, float seconds) {
        make_room(1);
        if (seconds < scratch_.best[vertex]) {
            scratch_.best[vertex] = seconds;
            scratch_.labels[count_++] = {vertex, seconds, kNone};
        }
        return vertices_[vertex].potentials;
    }

    /// Of the new labels, and of up to three spare ones beyond them.
    void compute_keys() {
        const Vertex* const vertices = vertices_;
        const float* const delays = query_.delays.data();
        const float half_tick = router_.tick_ / 2;
        Label* const labels = scratch_.labels.data();
        float* const all_keys = scratch_.keys.data();
        uint32_t* const all_buckets = scratch_.buckets.data();
        for (uint32_t i = queued_, count = count_; i < count; i += kKeysAtOnce) {
            Label* const four = labels + i;
            const auto id = [&](int k) { return static_cast<int32_t>(four[k].vertex); };
            const auto at = [&](int k) -> const Vertex& { return vertices[four[k].vertex]; };
            const auto delayed = [&](int k) { return four[k].seconds += delays[at(k).road]; };
            const Ints sides = Ints{id(0), id(1), id(2), id(3)} & 1;
            const Ints balances =
                bounds_.balances(at(0).potentials, at(1).potentials, at(2).potentials, at(3).potentials);
            const Ints ticks = (balances ^ -sides) + sides;  // negated on the side of the goal
            const Floats keys = Floats{delayed(0), delayed(1), delayed(2), delayed(3)} +
                                __builtin_convertvector(ticks, Floats) * half_tick;
            const Ints buckets = buckets_of(keys, sides);
            std::memcpy(all_keys + i, &keys, sizeof keys);
            std::memcpy(all_buckets + i, &buckets, sizeof buckets);
        }
    }

    Ints buckets_of(Floats keys, Ints sides) const {
        const Floats bases = sides == 0 ? Floats{} + bases_[kFromStart] : Floats{} + bases_[kFromGoal];
        const Floats places = vec128::max((keys - bases) * (1 / router_.bucket_width_), Floats{});
        return __builtin_convertvector(vec128::min(places, Floats{} + (kBuckets - 1)), Ints) +
               sides * kBuckets;
    }

    /// Queues the new labels, and notes where they meet the other side.
    void enqueue() {
        for (uint32_t i = queued_, count = count_; i < count; ++i) {
            const Label& label = scratch_.labels[i];
            const float through = label.seconds + scratch_.best[label.vertex ^ 1U];
            if (through < found_) [[unlikely]] {
                found_ = through;
                meeting_ = label.vertex / 2;
            }
            push(i, scratch_.buckets[i]);
        }
        queued_ = count_;
    }

    void push(uint32_t label, uint32_t bucket) {
        scratch_.labels[label].next = std::exchange(heads_[bucket], label);
        occupied_ |= uint64_t{1} << bucket;
    }

    uint32_t occupied(uint32_t side) const { return static_cast<uint32_t>(occupied_ >> (side * kBuckets)); }

    uint32_t lowest_bucket(uint32_t side) {
        if (occupied(side) == 1U << (kBuckets - 1)) spread_last_bucket(side);
        return std::countr_zero(occupied(side));
    }

    /// Moves a side's buckets up to the keys that lay beyond them.
    void spread_last_bucket(uint32_t side) {
        const uint32_t last = side * kBuckets + kBuckets - 1;
        const uint32_t head = std::exchange(heads_[last], kNone);
        occupied_ ^= uint64_t{1} << last;
        float least = kFar;
        for (uint32_t at = head; at != kNone; at = scratch_.labels[at].next)
            least = std::min(least, scratch_.keys[at]);
        bases_[side] = least;
        for (uint32_t at = head; at != kNone;) {
            const uint32_t label = std::exchange(at, scratch_.labels[at].next);
            push(label, buckets_of(Floats{scratch_.keys[label]}, Ints{static_cast<int32_t>(side)})[0]);
        }
    }

    void expand(std::array<uint32_t, 2> lowest) {
        const std::array taken = taken_;
        Offer* end = scratch_.offers.data();
        for (const uint32_t side : {kFromStart, kFromGoal}) {
            if (taken[side] <= taken[1 - side] + kLead) end = take_batch(side, lowest[side], end);
        }
        relax({scratch_.offers.data(), end});
    }

    /// A label that has been bettered is taken like any other, since its offers lose anyway.
    Offer* take_batch(uint32_t side, uint32_t lowest, Offer* out) {
        const Vertex* const vertices = vertices_;
        const Label* const labels = scratch_.labels.data();
        const auto access = static_cast<int32_t>(query_.access);
        const uint32_t bucket = side * kBuckets + lowest;
        uint32_t at = heads_[bucket];
        uint32_t taken = 0;
        for (; at != kNone && taken < kBatch; ++taken) {
            const Label label = labels[at];
            uint32_t record = label.vertex;
            do {
                const Vertex& vertex = vertices[record];
                const Ints allowed = std::bit_cast<Ints>(
                    std::array{vertex.allowed[0], vertex.allowed[1], vertex.allowed[2], vertex.more});
                *out++ = {vertex.neighbours, at,
                          (allowed & access) == 0 ? Floats{} + kFar : vertex.seconds + label.seconds};
                __builtin_prefetch(vertices + vertex.neighbours[0]);
                __builtin_prefetch(vertices + vertex.neighbours[1]);
                __builtin_prefetch(vertices + vertex.neighbours[2]);
                record = vertex.more;
            } while (record != kNone);
            at = label.next;
        }
        heads_[bucket] = at;
        occupied_ ^= static_cast<uint64_t>(at == kNone) << bucket;
        taken_[side] += taken;
        return out;
    }

    /// Writes a label for every edge, and keeps it only if it is the best so far.
    void relax(std::span<const Offer> offers) {
        make_room(3 * offers.size());
        float* const best = scratch_.best.data();
        Label* out = scratch_.labels.data() + count_;
        for (const Offer& offer : offers) {
            // All loads come first, so that none waits to learn where a label was stored.
            const auto [a, b, c] = offer.vertices;
            const std::array seconds{offer.seconds[0], offer.seconds[1], offer.seconds[2]};
            const std::array before{best[a], best[b], best[c]};
            const auto relax_edge = [&, parent = offer.label](uint32_t vertex, float offered, float least) {
                best[vertex] = std::min(offered, least);
                out->vertex = vertex;
                out->seconds = offered;
                out->parent = parent;
                out += static_cast<int>(offered < least);
            };
            // Spare loops come before real edges, so that they undo none.
            relax_edge(c, seconds[2], before[2]);
            relax_edge(b, seconds[1], before[1]);
            relax_edge(a, seconds[0], before[0]);
        }
        count_ = out - scratch_.labels.data();
    }

    const Router& router_;
    const Vertex* vertices_;
    const RouteQuery& query_;
    RouteSearch& scratch_;
    RouteBounds bounds_;

    uint32_t count_ = 0;   ///< of labels
    uint32_t queued_ = 0;  ///< the labels from here on are new
    std::array<uint32_t, 2> taken_{};
    float found_ = kFar;        ///< s
    uint32_t meeting_ = kNone;  ///< node

    std::array<float, 2> bases_{-kFar, -kFar};            ///< least keys; the seeds go into the last buckets
    std::array<uint32_t, size_t{2} * kBuckets> heads_{};  ///< label
    uint64_t occupied_ = 0;                               ///< a bit for each bucket
};

Router::Router(const RoadNetwork& network, const RouteGraph& graph) : bucket_width_(bucket_width_for(graph)) {
    const Landmarks landmarks(network, graph);
    tick_ = landmarks.tick;
    const auto count = static_cast<uint32_t>(2 * graph.size());
    const Lists<RouteEdge> in = graph.reversed();
    const auto edges_of = [&](uint32_t vertex) {
        return (vertex % 2 == kFromStart ? graph.out : in)[vertex / 2];
    };
    size_t total = 0;
    for (uint32_t vertex = 0; vertex < count; ++vertex) {
        const size_t records = std::max<size_t>(1, (edges_of(vertex).size() + 2) / 3);
        most_records_ = std::max(most_records_, records);
        total += records;
    }
    vertices_.reserve(total);
    for (uint32_t vertex = 0; vertex < count; ++vertex)
        vertices_.push_back(
            {landmarks.potentials[vertex / 2], {vertex, vertex, vertex}, graph.road_of[vertex / 2]});
    for (uint32_t vertex = 0; vertex < count; ++vertex) add_edges(vertex, edges_of(vertex));
}

void Router::add_edges(uint32_t vertex, std::span<const RouteEdge> edges) {
    const Vertex blank = vertices_[vertex];
    Vertex* record = &vertices_[vertex];
    for (size_t i = 0; i < edges.size(); ++i) {
        if (i > 0 && i % 3 == 0) {
            record->more = vertices_.size();
            record = &vertices_.emplace_back(blank);
        }
        record->neighbours[i % 3] = 2 * edges[i].node + vertex % 2;
        record->seconds[i % 3] = edges[i].seconds;
        record->allowed[i % 3] = edges[i].allowed;
    }
}

float Router::find(const RoadNetwork& network, const RouteGraph& graph, const RouteQuery& query,
                   RouteSearch& search, std::vector<uint32_t>& route) const {
    Search it(*this, query, search);
    for (const uint32_t lane : network.roads[query.goal].lanes) it.add_goal(graph.node_of[lane]);
    for (auto [further, end] = graph.further_nodes.equal_range(query.goal); further != end; ++further)
        it.add_goal(further->second);
    for (const RouteEdge& start : query.starts) {
        if ((start.allowed & query.access) != 0) it.add_start(start.node, start.seconds);
    }
    const float seconds = it.run();
    if (seconds < kFar) it.append_route(route);
    return seconds;
}

}  // namespace throng::driving
