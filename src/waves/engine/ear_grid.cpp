#include "waves/engine/ear_grid.hpp"

#include <atomic>

#include "core/parallel.hpp"
#include "core/wrap.hpp"

namespace throng::kernel {
namespace {

constexpr size_t kEarsPerBatch = 4096;
constexpr size_t kHeadsPerChunk = 65536;
constexpr double kSmallestEarCell = 2;  // m
constexpr double kEarshotSide = 256;    // cells, at most
constexpr float kLongestStride = 2;     // m; an ear that is faster is within earshot everywhere

}  // namespace

void Earshot::clear(const Box& bounds, double largest_radius) {
    const Point extent = glm::max(bounds.size(), 1.0);
    corner_ = bounds.empty() ? Point(0) : bounds.min;
    per_metre_ = 1 / std::max({extent.x / kEarshotSide, extent.y / kEarshotSide,
                               (largest_radius + kLongestStride) / 2});
    size_ = glm::ceil(extent * per_metre_);
    covered_.assign(static_cast<size_t>(size_.x) * size_.y, 0);
}

void Earshot::add(Point centre, double radius) {
    const double reach = 1.001 * radius + kLongestStride;
    const ivec2 low = cell_of(centre - reach);
    const ivec2 high = cell_of(centre + reach);
    for (int y = low.y; y <= high.y; ++y) std::fill_n(&covered_[y * size_.x + low.x], high.x - low.x + 1, 1);
}

bool Earshot::may_hold(Point at, Vec2 stride) const {
    if (size_.x == 0) return true;
    const ivec2 cell = cell_of(at);
    return covered_[cell.y * size_.x + cell.x] != 0 ||
           glm::dot(stride, stride) > kLongestStride * kLongestStride;
}

size_t EarGrid::cut_batches(std::span<const EarGroup> groups) {
    size_t batches = 0;
    for (uint group = 0; group < groups.size(); ++group) {
        const std::span<const Ear> ears = groups[group].ears;
        for (size_t first = 0; first < ears.size(); first += kEarsPerBatch, ++batches) {
            if (batches == batches_.size()) batches_.emplace_back();
            batches_[batches].ears = ears.subspan(first, std::min(kEarsPerBatch, ears.size() - first));
            batches_[batches].group = group;
        }
    }
    return batches;
}

void EarGrid::link(const Batch& batch, const World& world, Point corner, float dt) {
    auto node = static_cast<uint>(batch.first_node);
    for (const uint16_t index : batch.chosen) {
        const Ear& ear = batch.ears[index];
        const Point at = world.wrap ? wrapped_into(world.bounds, ear.at) : ear.at;
        const ivec2 cell =
            glm::clamp(ivec2((at - corner) * double{grid_.per_metre}), ivec2(0), grid_.size - 1);
        const std::atomic_ref head(heads_[static_cast<size_t>(cell.y) * grid_.size.x + cell.x]);
        const uint next = head.exchange(node + 1, std::memory_order_relaxed);
        nodes_[node] = {place_of(at), ear.velocity * dt, batch.group, next};
        ids_[node++] = ear.id;
    }
}

void EarGrid::build(const World& world, std::span<const EarGroup> groups, double dt, const Earshot& earshot) {
    const auto step = static_cast<float>(dt);
    const size_t batches = cut_batches(groups);
    parallel_each(batches, 1, [&](size_t b) {
        Batch& batch = batches_[b];
        batch.chosen.clear();
        Box bounds;
        float longest = 0;
        for (size_t i = 0; i < batch.ears.size(); ++i) {
            const Vec2 stride = batch.ears[i].velocity * step;
            if (!earshot.may_hold(batch.ears[i].at, stride)) continue;
            batch.chosen.push_back(static_cast<uint16_t>(i));
            bounds.add(batch.ears[i].at);
            longest = std::max(longest, glm::dot(stride, stride));
        }
        batch.bounds = bounds;
        batch.longest_stride_squared = longest;
    });

    Box area;
    float longest = 0;
    count_ = 0;
    for (Batch& batch : std::span(batches_).first(batches)) {
        batch.first_node = count_;
        count_ += batch.chosen.size();
        area.add(batch.bounds);
        longest = std::max(longest, batch.longest_stride_squared);
    }
    grid_ = {};
    if (count_ == 0) return;
    if (world.wrap) area = world.bounds;
    grid_ = grid_over(area, kSmallestEarCell, std::max(static_cast<double>(count_), 4096.0));
    grid_.margin += std::sqrt(longest);

    heads_.resize(std::max(heads_.size(), cell_count(grid_)));
    nodes_.resize(std::max(nodes_.size(), count_));
    ids_.resize(nodes_.size());
    parallel_chunks(cell_count(grid_), kHeadsPerChunk, [&](Chunk chunk) {
        std::fill(heads_.data() + chunk.begin, heads_.data() + chunk.end, 0);
    });
    parallel_each(batches, 1, [&](size_t b) { link(batches_[b], world, area.min, step); });
}

}  // namespace throng::kernel
