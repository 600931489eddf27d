#include "core/archive.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/error.hpp"
#include "core/machine.hpp"

namespace throng {
namespace {

/// Bytes of memory that one saved byte may become. An empty vector takes 24 for its one.
constexpr size_t kMostGrowth = 64;
/// Records that are split into columns at a time, so that they stay in the cache meanwhile.
constexpr size_t kRecordBlock = 512;
/// Bytes: shorter pieces are gathered before they are hashed.
constexpr size_t kHashBlock = 4096;

/// Calls `visit` with a zero of that type.
template <class Visit>
void with_number(ColumnType type, const Visit& visit) {
    switch (type) {
        case ColumnType::U8: return visit(uint8_t{});
        case ColumnType::U16: return visit(uint16_t{});
        case ColumnType::U32: return visit(uint32_t{});
        case ColumnType::U64: return visit(uint64_t{});
        case ColumnType::I8: return visit(int8_t{});
        case ColumnType::I16: return visit(int16_t{});
        case ColumnType::I32: return visit(int32_t{});
        case ColumnType::I64: return visit(int64_t{});
        case ColumnType::F32: return visit(float{});
        default: return visit(double{});
    }
}

void copy_numbers(char* to, size_t to_stride, const char* from, size_t from_stride, size_t count,
                  ColumnType type) {
    with_number(type, [=](auto number) {
        if (to_stride == from_stride && to_stride == sizeof number) {
            std::memcpy(to, from, count * sizeof number);
            return;
        }
        for (size_t i = 0; i < count; ++i)
            std::memcpy(to + i * to_stride, from + i * from_stride, sizeof number);
    });
}

/// Reads one number of the column's type as another. Only a float may be rounded.
void convert_number(Column& column, char* to, ColumnType type) {
    long double value = 0;
    with_number(column.type, [&](auto saved) {
        column.read(sizeof saved).copy(reinterpret_cast<char*>(&saved), sizeof saved);
        value = static_cast<long double>(saved);
    });
    with_number(type, [&]<class Number>(Number wanted) {
        using Limits = std::numeric_limits<Number>;
        const bool is_in_range = value >= Limits::lowest() && value <= Limits::max();
        if (Limits::is_integer ? !is_in_range || value != std::trunc(value)
                               : !is_in_range && std::isfinite(value)) {
            throw InputError("the saved {} holds a number that does not fit", column.name);
        }
        wanted = static_cast<Number>(value);
        std::memcpy(to, &wanted, sizeof wanted);
    });
}

void read_numbers(Column& column, char* to, size_t stride, size_t count, ColumnType type) {
    if (column.type == type) {
        const char* const from = column.read(count * width_of(type)).data();
        copy_numbers(to, stride, from, width_of(type), count, type);
    } else {
        for (size_t i = 0; i < count; ++i) convert_number(column, to + i * stride, type);
    }
}

void write_numbers(Column& column, const char* from, size_t stride, size_t count) {
    const size_t width = width_of(column.type);
    const size_t start = column.written.size();
    column.written.resize(start + count * width);
    copy_numbers(column.written.data() + start, width, from, stride, count, column.type);
}

void accept_column(Column& column, ColumnType type) {
    if (column.type != type && (width_of(column.type) == 0 || width_of(type) == 0))
        throw InputError("the saved {} is of the wrong type", column.name.empty() ? "state" : column.name);
    column.is_known = true;
}

void forget_column(Column& column) {
    column.is_known = true;
    column.unread = {};
    column.children.clear();
}

/// Calls `visit(path, column)` for each column below `parent`, and goes into those for which it is true.
template <class Visit>
void walk_columns(const Column& parent, std::vector<std::string_view>& path, const Visit& visit) {
    for (const auto& child : parent.children) {
        path.push_back(child->name);
        if (visit(path, *child)) walk_columns(*child, path, visit);
        path.pop_back();
    }
}

/// The names come from a file, and go into a message.
std::string dotted_path(const std::vector<std::string_view>& path) {
    std::string text;
    for (const std::string_view name : path) {
        if (name != kListItems) text.append(text.empty() ? "" : ".").append(name);
    }
    std::ranges::replace_if(text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return text;
}

}  // namespace

bool Archive::has(std::string_view name) {
    return is_restoring() && column_ != nullptr && column_->find(name) != nullptr;
}

void Archive::retire(std::string_view name) {
    if (mode_ != Mode::Restore || column_ == nullptr) {
        is_flat_ = false;
    } else if (Column* retired = column_->find(name)) {
        forget_column(*retired);
    }
}

Column* Archive::enter(std::string_view name, ColumnType type) {
    Column* const outer = column_;
    if (outer == nullptr) return nullptr;
    column_ = mode_ == Mode::Restore ? outer->find(name) : &outer->child(name, type);
    if (mode_ == Mode::Restore && column_ != nullptr) accept_column(*column_, type);
    return outer;
}

size_t Archive::index(size_t present, size_t limit) {
    if (mode_ == Mode::Hash) add_to_hash(&present, sizeof present);
    if (mode_ == Mode::Save) column_->write_count(present);
    if (mode_ != Mode::Restore) return present;
    const uint64_t saved = column_->read_count();
    if (saved >= limit) throw InputError("the saved state holds an item of an unknown kind");
    return saved;
}

void Archive::numbers(void* first, size_t count, ColumnType type) {
    char* const bytes = static_cast<char*>(first);
    switch (mode_) {
        case Mode::Hash: add_to_hash(first, count * width_of(type)); break;
        case Mode::Save: column_->written.append(bytes, count * width_of(type)); break;
        case Mode::Survey: column_->unread = {bytes, width_of(type)}; break;
        case Mode::Restore:
            if (column_ != nullptr) read_numbers(*column_, bytes, width_of(type), count, type);
            break;
    }
}

std::optional<Archive::FlatLayout> Archive::surveyed(const Column& fields, const void* sample,
                                                     size_t size) const {
    FlatLayout layout{size};
    bool is_flat = is_flat_;
    std::vector<std::string_view> start;
    walk_columns(fields, start, [&](const std::vector<std::string_view>& path, const Column& field) {
        if (field.type == ColumnType::Record) return true;
        const size_t offset =
            reinterpret_cast<uintptr_t>(field.unread.data()) - reinterpret_cast<uintptr_t>(sample);
        is_flat = is_flat && offset < size;
        layout.leaves.push_back({path, field.type, offset});
        return false;
    });
    if (!is_flat) return std::nullopt;
    std::vector<FlatLayout::Leaf> in_memory = layout.leaves;
    std::ranges::sort(in_memory, {}, &FlatLayout::Leaf::offset);
    for (const FlatLayout::Leaf& leaf : in_memory) {
        if (layout.runs.empty() || layout.runs.back().first + layout.runs.back().second != leaf.offset)
            layout.runs.emplace_back(leaf.offset, 0);
        layout.runs.back().second += width_of(leaf.type);
    }
    return layout;
}

void Archive::find_leaves(const FlatLayout& layout) {
    Column* const records = column_;
    for (const FlatLayout::Leaf& leaf : layout.leaves) {
        for (size_t depth = 0; depth < leaf.path.size(); ++depth)
            enter(leaf.path[depth], depth + 1 < leaf.path.size() ? ColumnType::Record : leaf.type);
        records->leaves.push_back(std::exchange(column_, records));
    }
}

void Archive::flat_records(void* first, size_t count, const FlatLayout& layout) {
    char* const bytes = static_cast<char*>(first);
    if (mode_ == Mode::Hash) {
        // Padding holds whatever was in memory, and would make equal states hash differently.
        const bool is_dense = layout.runs.size() == 1 && layout.runs[0].second == layout.stride;
        if (is_dense) add_to_hash(bytes, count * layout.stride);
        for (size_t i = 0; i < count && !is_dense; ++i) {
            for (const auto& [offset, size] : layout.runs)
                add_to_hash(bytes + i * layout.stride + offset, size);
        }
        return;
    }
    if (column_ == nullptr) return;
    if (column_->leaves.empty()) find_leaves(layout);
    for (size_t done = 0; done < count; done += kRecordBlock) {
        const size_t block = std::min(kRecordBlock, count - done);
        for (size_t n = 0; n < layout.leaves.size(); ++n) {
            const FlatLayout::Leaf& leaf = layout.leaves[n];
            Column* const values = column_->leaves[n];
            char* const field = bytes + done * layout.stride + leaf.offset;
            if (mode_ != Mode::Restore) {
                if (values->written.empty()) values->written.reserve(count * width_of(leaf.type));
                write_numbers(*values, field, layout.stride, block);
            } else if (values != nullptr) {
                read_numbers(*values, field, layout.stride, block, leaf.type);
            }
        }
    }
}

void Archive::add_to_hash(const void* data, size_t size) {
    const std::string_view bytes(static_cast<const char*>(data), size);
    if (unhashed_.size() + size > kHashBlock) finish_hash();
    if (size > kHashBlock) {
        hash_ = hash_bytes(bytes, hash_);
    } else {
        unhashed_ += bytes;
    }
}

uint64_t Archive::finish_hash() {
    hash_ = hash_bytes(unhashed_, hash_);
    unhashed_.clear();
    return hash_;
}

void Archive::begin_restoring(size_t saved_bytes, ColumnType type) {
    accept_column(*column_, type);
    bytes_to_claim_ = kMostGrowth * saved_bytes;
}

void Archive::claim(size_t count, size_t item_size) {
    constexpr size_t kWorthAsking = size_t{256} << 20U;
    if (count > bytes_to_claim_ / item_size) throw InputError("the saved state ends early");
    const size_t bytes = count * item_size;
    bytes_to_claim_ -= bytes;
    if (bytes > kWorthAsking && bytes > available_memory_bytes())
        throw InputError("the saved state holds a list that is larger than the free memory");
}

void Archive::require_length(std::string_view name, bool is_right) {
    if (!is_right) throw InputError("the saved {} has the wrong length", name);
}

std::vector<std::string> Archive::unknown_columns(const Column& root) {
    std::vector<std::string> unknown;
    std::vector<std::string_view> start;
    walk_columns(root, start, [&](const std::vector<std::string_view>& path, const Column& column) {
        if (!column.is_known) unknown.push_back(dotted_path(path));
        if (column.is_known && !column.unread.empty()) require_length(dotted_path(path), false);
        return column.is_known;
    });
    return unknown;
}

uint64_t hash_bytes(std::string_view bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace throng
