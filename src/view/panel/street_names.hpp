// The named streets of a map, to label and to find.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "world/map.hpp"

namespace throng::ui {

class StreetNames {
public:
    /// A street from one junction to the next.
    struct Block {
        uint32_t road = 0;
        float length = 0;
        Box box;
    };

    /// Does nothing if it has that map already.
    void index(const std::shared_ptr<const Map>& map);

    /// The longest first.
    const std::vector<Block>& blocks() const { return blocks_; }
    const std::string& name_of(const Block& block) const {
        return map_->network.texts[map_->network.roads[block.road].name];
    }
    /// The longest block of each street that has the words in its name, in any case and with or without
    /// accents. Those whose name begins so come first.
    std::vector<Block> find(std::string_view words, size_t most) const;

private:
    std::shared_ptr<const Map> map_;
    std::vector<Block> blocks_;
    std::vector<std::pair<std::string, Block>> streets_;  ///< by folded name
};

}  // namespace throng::ui
