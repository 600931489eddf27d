// The saved form of any value: a tree of named, length-prefixed columns.
//
// A column holds every value that one field takes. The lengths of all lanes lie in one column, their widths
// in the next, so a name is stored once however many lanes there are.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace throng {

/// Stored in files: add new types at the end.
enum class ColumnType : uint8_t {
    Record,  ///< no values of its own, and a child for each field
    List,    ///< a length for each list, and one child with the items of them all
    Choice,  ///< the index of each value's kind, and a child for each kind that occurs
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64
};

/// In bytes; 0 unless it is a number.
size_t width_of(ColumnType type);

/// The name of a list's child.
constexpr std::string_view kListItems = "items";
/// The most elements of an array, and kinds of a variant.
constexpr size_t kMostPlaces = 256;
/// The name of an array's element or a variant's kind: its index, in decimal.
std::string_view name_of_place(size_t index);

struct Column {
    std::string_view name;
    ColumnType type = ColumnType::Record;
    std::string written;      ///< while saving
    std::string_view unread;  ///< while restoring
    std::vector<std::unique_ptr<Column>> children;
    size_t next_child = 0;        ///< where the search for a name starts: fields come in the same order
    bool is_known = false;        ///< a reader has asked for it
    std::vector<Column*> leaves;  ///< the Archive's note of where a flat record's numbers go

    /// Null if there is none.
    Column* find(std::string_view child_name);
    /// Adds it if there is none. The name must outlive the column.
    Column& child(std::string_view child_name, ColumnType child_type);

    /// A length or an index, in LEB128.
    void write_count(uint64_t count);
    /// These throw InputError at the column's end.
    uint64_t read_count();
    std::string_view read(size_t bytes);
};

/// Frees the values as it copies them.
std::string pack_columns(Column& root);
/// Points into `bytes`. Throws InputError if they are damaged, or hold too many columns.
Column unpack_columns(std::string_view bytes);

}  // namespace throng
