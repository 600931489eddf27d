// What floor plans need of GEOS, behind its C interface.
#pragma once

#include <span>

#include "io/plan/drawing.hpp"

namespace throng {

/// Appends the lines of one geometry in WKT. Throws InputError if GEOS cannot read it.
void add_wkt(const std::string& text, std::vector<PlanLine>& lines);

/// Joins open lines that share an end.
std::vector<Line> merged_lines(std::span<const Line> lines);

/// The ground that any of the closed lines covers, as outlines with holes that do not cross.
std::vector<PlanLine> united_areas(std::span<const PlanLine> areas);

}  // namespace throng
