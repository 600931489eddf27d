#include "core/polyline.hpp"

namespace throng {

Line simplified(std::span<const Point> line, double tolerance) {
    if (line.empty()) return {};
    Line kept{line.front()};
    std::vector<size_t> ends{line.size() - 1};
    for (size_t from = 0; !ends.empty();) {
        const size_t to = ends.back();
        size_t furthest = from;
        double distance = tolerance;
        for (size_t i = from + 1; i < to; ++i) {
            const double off = distance_to_segment(line[i], line[from], line[to]);
            if (off <= distance) continue;
            distance = off;
            furthest = i;
        }
        if (furthest != from) {
            ends.push_back(furthest);
            continue;
        }
        if (line[to] != kept.back()) kept.push_back(line[to]);
        from = to;
        ends.pop_back();
    }
    return kept;
}

Point mitre_at(std::span<const Point> line, size_t i, bool closed) {
    const auto normal = [&](size_t from) {
        const Point along = line[(from + 1) % line.size()] - line[from];
        return left_of(along) / std::max(glm::length(along), 1e-9);
    };
    if (!closed && i == 0) return normal(0);
    const Point before = normal((i + line.size() - 1) % line.size());
    if (!closed && i + 1 == line.size()) return before;
    const Point after = normal(i);
    return (before + after) / std::max(1 + glm::dot(before, after), 0.6);
}

Line offset_line(std::span<const Point> line, double left) {
    Line moved(line.size());
    for (size_t i = 0; i < line.size(); ++i) moved[i] = line[i] + mitre_at(line, i, false) * left;
    return moved;
}

}  // namespace throng
