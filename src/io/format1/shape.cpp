#include "io/format1/shape.hpp"

#include "core/error.hpp"

namespace throng::format1 {
namespace {

void copy_field(const Field& field, Column& file, Column& parent) {
    if (field.name.empty()) {
        Column discarded;
        copy_value(field.shape, file, discarded);
    } else {
        copy_value(field.shape, file, parent.child(field.name, field.shape.type));
    }
}

size_t read_choice(Column& file, size_t choices) {
    const auto index = read_raw<uint8_t>(file);
    if (index >= choices) throw InputError("the saved state holds an item of an unknown kind");
    return index;
}

void copy_list(const Shape& shape, Column& file, Column& out) {
    const Shape& item = shape.parts.front().shape;
    const size_t width = width_of(item.type);
    const size_t length =
        shape.is_optional ? read_choice(file, 2) : read_length(file, std::max<size_t>(width, 1));
    out.write_count(length);
    if (length == 0) return;
    Column& items = out.child(kListItems, item.type);
    if (width > 0) {
        items.written += file.read(length * width);
    } else {
        for (size_t i = 0; i < length; ++i) copy_value(item, file, items);
    }
}

}  // namespace

Shape record(std::vector<Field> fields) {
    return {ColumnType::Record, std::move(fields)};
}

Shape list(Shape item) {
    return {ColumnType::List, {{kListItems, std::move(item)}}};
}

Shape optional(Shape item) {
    return {ColumnType::List, {{kListItems, std::move(item)}}, true};
}

Shape array(size_t size, const Shape& item) {
    Shape all = variant(std::vector(size, item));
    all.type = ColumnType::Record;
    return all;
}

Shape variant(std::vector<Shape> kinds) {
    Shape choice{ColumnType::Choice};
    for (Shape& kind : kinds) choice.parts.push_back({name_of_place(choice.parts.size()), std::move(kind)});
    return choice;
}

void copy_value(const Shape& shape, Column& file, Column& out) {
    if (shape.convert != nullptr) {
        shape.convert(file, out);
    } else if (shape.type == ColumnType::Record) {
        for (const Field& field : shape.parts) copy_field(field, file, out);
    } else if (shape.type == ColumnType::List) {
        copy_list(shape, file, out);
    } else if (shape.type == ColumnType::Choice) {
        const size_t kind = read_choice(file, shape.parts.size());
        out.write_count(kind);
        copy_field(shape.parts[kind], file, out);
    } else {
        out.written += file.read(width_of(shape.type));
    }
}

void write_text(std::string_view text, Column& out) {
    out.write_count(text.size());
    if (!text.empty()) out.child(kListItems, ColumnType::U8).written += text;
}

size_t read_length(Column& file, size_t item_size) {
    const auto length = read_raw<uint64_t>(file);
    if (length > file.unread.size() / item_size) throw InputError("the saved state ends early");
    return length;
}

std::string_view read_list(Column& file, size_t item_size) {
    return file.read(read_length(file, item_size) * item_size);
}

}  // namespace throng::format1
