// [[junction]], with a [[junction.stage]] for each stage of its lights.
#pragma once

#include "io/scenario/fields.hpp"

namespace throng {

void declare_junction(Fields& fields, SetJunction& set);

}  // namespace throng
