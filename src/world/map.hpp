// The part of the world that no command changes.
#pragma once

#include <string>

namespace throng {

struct Map {
    std::string attribution;
};

}  // namespace throng
