// Distributions of types and of routes.
#pragma once

#include "io/sumo/attributes.hpp"
#include "traffic/setup.hpp"

namespace throng::sumo {

/// The members of a distribution that its attribute lists, with the weights that it may give them.
std::vector<Weighted> listed_members(const XmlElement& element, std::string_view attribute,
                                     FunctionRef<std::vector<Weighted>(std::string_view)> find);
/// Drops the members that are never drawn. Throws InputError if that leaves none.
void require_some_weight(const XmlElement& element, std::vector<Weighted>& members);
float probability_of(const XmlElement& element);

}  // namespace throng::sumo
