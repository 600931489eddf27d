// How a value lay in a file of format 1: field after field, with no names and no padding.
#pragma once

#include "core/column.hpp"

namespace throng::format1 {

struct Field;

struct Shape {
    ColumnType type = ColumnType::Record;
    std::vector<Field> parts;
    bool is_optional = false;  ///< a list whose length takes one byte, and not eight
    /// If set, this reads the value.
    void (*convert)(Column& file, Column& out) = nullptr;
};

struct Field {
    std::string_view name;  ///< in format 2; empty if the field is left out there
    Shape shape;
};

Shape record(std::vector<Field> fields);
Shape list(Shape item);
Shape optional(Shape item);
Shape array(size_t size, const Shape& item);
/// The index of a kind in one byte, and then a value of that kind.
Shape variant(std::vector<Shape> kinds);

/// Reads one value from `file`, and appends it to `out`. Throws InputError if it does not fit the shape.
void copy_value(const Shape& shape, Column& file, Column& out);
void write_text(std::string_view text, Column& out);

template <class T>
T read_raw(Column& file) {
    T value{};
    file.read(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}
/// Of a list whose items take at least that many bytes each.
size_t read_length(Column& file, size_t item_size);
/// The bytes of a list of such items.
std::string_view read_list(Column& file, size_t item_size);

// Flags and enums took one byte.
inline const Shape kU8{ColumnType::U8};
inline const Shape kU16{ColumnType::U16};
inline const Shape kU32{ColumnType::U32};
inline const Shape kU64{ColumnType::U64};
inline const Shape kI8{ColumnType::I8};
inline const Shape kI32{ColumnType::I32};
inline const Shape kI64{ColumnType::I64};
inline const Shape kF32{ColumnType::F32};
inline const Shape kF64{ColumnType::F64};
inline const Shape kText = list(kU8);
inline const Shape kPoint = record({{"x", kF64}, {"y", kF64}});
inline const Shape kRock = record({{"at", kPoint}, {"radius", kF64}, {"orientation", kF64}});
inline const Shape kWall = record({{"a", kPoint}, {"b", kPoint}});
inline const Shape kEmission = record({{"at", kPoint}, {"time", kF64}, {"source", kU8}});

// The layouts of a scenario, and the parts of it that a state holds too
Shape scenario_shape();
Shape recording_shape();
Shape param_change_shape();
Shape set_junction_shape();
Shape events_shape();
Shape obstacles_shape();
Shape flock_shape();
Shape emitter_shape();
Shape body_shape();
Shape player_pose_shape();
Shape pedals_shape();
Shape held_controls_shape();

/// Of a whole simulation.
Shape state_shape();
/// Writes the traffic in its plain saved form.
void convert_traffic(Column& file, Column& out);

}  // namespace throng::format1
