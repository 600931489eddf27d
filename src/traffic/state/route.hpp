// The roads that a vehicle will drive. A wanderer knows only the next few, and those need no memory of their
// own.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "core/archive.hpp"
#include "world/vehicle_class.hpp"

namespace throng::driving {

constexpr ClassMask kRescueClasses = mask_of(VehicleClass::Emergency, VehicleClass::Passenger);

class Route {
public:
    Route() = default;
    Route(const Route&) = delete;
    Route& operator=(const Route&) = delete;
    Route(Route&& other) noexcept { *this = std::move(other); }
    Route& operator=(Route&& other) noexcept {
        index = other.index;
        class_ = other.class_;
        const bool was_borrowed = is_borrowed_;
        is_borrowed_ = other.is_borrowed_;
        other.is_borrowed_ = was_borrowed;
        std::swap(size_, other.size_);
        std::swap(held_, other.held_);
        return *this;
    }
    ~Route() { release(); }

    std::span<const uint32_t> roads() const { return {size_ <= kHeld ? held_.data() : block(), size_}; }
    /// Those after the one that the vehicle is on.
    std::span<const uint32_t> onward() const { return roads().subspan(index + 1); }
    uint32_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    uint32_t operator[](size_t place) const { return roads()[place]; }
    bool is_on_last_road() const { return uint32_t{index} + 1 >= size_; }

    /// The vehicle is then on the first. They must not be a part of this route.
    void assign(std::span<const uint32_t> roads) {
        release();
        uint32_t* place = held_.data();
        if (roads.size() > kHeld) {
            place = new uint32_t[roads.size()];
            std::memcpy(held_.data(), static_cast<const void*>(&place), sizeof place);
        }
        std::ranges::copy(roads, place);
        size_ = roads.size();
        index = 0;
    }

    /// The same without a copy, for roads that outlive it.
    void borrow(std::span<const uint32_t> roads) {
        assign(roads.first(roads.size() <= kHeld ? roads.size() : 0));
        if (roads.size() <= kHeld) return;
        const uint32_t* const place = roads.data();
        std::memcpy(held_.data(), static_cast<const void*>(&place), sizeof place);
        size_ = roads.size();
        is_borrowed_ = true;
    }

    void transfer(Archive& archive) {
        thread_local std::vector<uint32_t> listed;
        listed.assign(roads().begin(), roads().end());
        archive("roads", listed);
        if (archive.is_restoring()) assign(listed);
        uint32_t place = index;
        ClassMask classes = access();
        archive("index", place, "access", classes);
        index = std::min(place, kLastIndex);
        set_access(classes);
    }

    /// The vehicle's class. An emergency vehicle that Throng sends is a passenger car as well.
    ClassMask access() const { return uint32_t{class_} == kRescue ? kRescueClasses : 1U << class_; }
    void set_access(ClassMask classes) {
        class_ =
            std::has_single_bit(classes & kAllClasses) ? std::countr_zero(classes & kAllClasses) : kRescue;
    }

    uint32_t index : 24 = 0;  ///< of the road that the vehicle is on

private:
    static constexpr uint32_t kLastIndex = (1U << 24U) - 1;
    static constexpr uint32_t kRescue = kVehicleClassNames.size();
    static constexpr uint32_t kHeld = 2;

    uint32_t* block() const {
        uint32_t* block = nullptr;
        std::memcpy(static_cast<void*>(&block), held_.data(), sizeof block);
        return block;
    }
    void release() {
        if (std::exchange(size_, 0) > kHeld && !is_borrowed_) delete[] block();
        is_borrowed_ = false;
    }

    uint32_t class_ : 7 = 0;
    bool is_borrowed_ : 1 = false;
    uint32_t size_ = 0;
    std::array<uint32_t, kHeld> held_{};  ///< the roads, or the address of more than kHeld
};

}  // namespace throng::driving
