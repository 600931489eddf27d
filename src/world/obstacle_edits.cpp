#include "world/obstacle_edits.hpp"

#include "world/obstacle_shapes.hpp"

namespace throng {

template <class Item>
std::vector<Item> ObstacleEdits::survivors(std::span<const Item> present, const std::vector<Item>& added,
                                           size_t Erasure::* added_before) const {
    const auto item_at = [&](size_t i) -> const Item& {
        return i < present.size() ? present[i] : added[i - present.size()];
    };
    std::vector<size_t> left;
    size_t seen = 0;
    const auto see_added = [&](size_t count) {
        while (seen < present.size() + count) left.push_back(seen++);
    };
    size_t block_size = 1;
    for (std::span<const Erasure> rest = erasures_; !rest.empty();) {
        const std::span<const Erasure> block = rest.first(std::min(block_size, rest.size()));
        rest = rest.subspan(block.size());
        std::vector<Box> boxes;
        for (const Erasure& it : block) boxes.push_back(Box::around(it.centre, it.radius));
        const BoxGrid grid(boxes, 1);
        see_added(block.back().*added_before);
        const size_t items = left.size();
        size_t pairs = 0;
        std::erase_if(left, [&](size_t i) {
            bool is_erased = false;
            grid.for_each(box_of(item_at(i)), [&](uint32_t index) {
                const Erasure& it = block[index];
                is_erased |=
                    i < present.size() + it.*added_before && reaches(item_at(i), it.centre, it.radius);
                ++pairs;
            });
            return is_erased;
        });
        // Each block costs a pass over the items, but in a large one, erasures at one place all meet the
        // same.
        block_size = pairs > 4 * items ? (block.size() + 1) / 2 : 2 * block.size();
    }
    see_added(added.size());
    std::vector<Item> items(left.size());
    std::ranges::transform(left, items.begin(), item_at);
    return items;
}

void ObstacleEdits::apply_to(Obstacles& obstacles) {
    const bool adds = !rocks_.empty() || !walls_.empty();
    if (!adds && erasures_.empty()) return;
    const std::vector<Rock> rocks = survivors(obstacles.rocks(), rocks_, &Erasure::rocks_before);
    const std::vector<Wall> walls = survivors(obstacles.placed_walls(), walls_, &Erasure::walls_before);
    if (adds || rocks.size() + walls.size() < obstacles.rocks().size() + obstacles.placed_walls().size())
        obstacles.replace(rocks, walls);
    *this = {};
}

}  // namespace throng
