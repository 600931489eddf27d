// Which classes of vehicle OpenStreetMap's tags let along a way, past a barrier or round a turn.
#pragma once

#include "io/osm/osm_data.hpp"
#include "world/vehicle_class.hpp"

namespace throng {

constexpr ClassMask kBuses = mask_of(VehicleClass::Bus, VehicleClass::Coach);
constexpr ClassMask kPublicService = kBuses | mask_of(VehicleClass::Taxi);
constexpr ClassMask kHeavyGoods = mask_of(VehicleClass::Truck, VehicleClass::Trailer);
constexpr ClassMask kGoods = kHeavyGoods | mask_of(VehicleClass::Delivery);

/// The classes that may use a road along its nodes (`way` 0) or against them, were it not one-way.
ClassMask road_access(const Tags& tags, size_t way);

/// The classes that may not go that way because the road is one-way for them. `for_all` is what plain
/// `oneway` says of that direction.
ClassMask barred_by_one_way(const Tags& tags, size_t way, bool for_all);

/// Whether the node is a bollard, a locked gate or the like, which no car passes.
bool blocks_traffic(const Tags& tags);

struct TurnRule {
    ClassMask bound = 0;
    bool only = false;
};

/// What a restriction relation demands, and of whom. Empty if it binds nobody that drives here.
std::vector<TurnRule> turn_rules(const Tags& tags);

}  // namespace throng
