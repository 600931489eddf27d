// What the public header only names.
#pragma once

#include "traffic/drive/stages.hpp"

namespace throng {

struct TrafficState : driving::State {};

}  // namespace throng
