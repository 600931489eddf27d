#include "world/generate.hpp"

namespace throng {

World generate_world(const WorldParams& params, uint64_t /*seed*/) {
    return {.bounds = {Point(0), params.size}, .wrap = params.wrap};
}

}  // namespace throng
