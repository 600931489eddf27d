// Lettering on a finished picture. The window has its own, drawn by its panel.
#pragma once

#include "view/render/frame.hpp"
#include "view/render/picture.hpp"

namespace throng {

/// Adds the scale bar, the legends and the map's attribution.
void annotate(Picture& picture, const Frame& frame, const Camera& camera, const ViewOptions& options);

}  // namespace throng
