// A column is packed as its name, its type, its values and its children. All but the type follow a count.
#include "core/column.hpp"

#include <array>
#include <bit>
#include <stdexcept>

#include "core/error.hpp"

namespace throng {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are saved as they lie in memory");

constexpr size_t kMostColumns = 65'536;
constexpr size_t kMostChildren = 1024;
constexpr size_t kDeepestColumn = 32;
constexpr size_t kLongestColumnName = 64;

size_t packed_size_bound(const Column& column) {
    constexpr size_t kCountsAndType = 32;
    size_t size = kCountsAndType + column.name.size() + column.written.size();
    for (const auto& child : column.children) size += packed_size_bound(*child);
    return size;
}

void pack_column(Column& column, Column& file) {
    file.write_count(column.name.size());
    file.written += column.name;
    file.written += static_cast<char>(column.type);
    file.write_count(column.written.size());
    file.written += column.written;
    std::string().swap(column.written);
    file.write_count(column.children.size());
    for (const auto& child : column.children) pack_column(*child, file);
}

Column unpack_column(Column& file, size_t depth, size_t& columns) {
    Column column;
    column.name = file.read(file.read_count());
    column.type = static_cast<ColumnType>(file.read(1).front());
    column.unread = file.read(file.read_count());
    const uint64_t children = file.read_count();
    if (column.name.size() > kLongestColumnName || children > kMostChildren || depth > kDeepestColumn ||
        ++columns > kMostColumns) {
        throw InputError("the saved state has more columns, or longer names, than a Throng writes");
    }
    for (uint64_t i = 0; i < children; ++i)
        column.children.push_back(std::make_unique<Column>(unpack_column(file, depth + 1, columns)));
    return column;
}

}  // namespace

size_t width_of(ColumnType type) {
    constexpr std::array<size_t, 13> kWidths{0, 0, 0, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8};
    const auto index = static_cast<size_t>(type);
    return index < kWidths.size() ? kWidths[index] : 0;
}

std::string_view name_of_place(size_t index) {
    static const std::array<std::string, kMostPlaces> names = [] {
        std::array<std::string, kMostPlaces> all;
        for (size_t i = 0; i < all.size(); ++i) all[i] = std::to_string(i);
        return all;
    }();
    return names.at(index);
}

Column* Column::find(std::string_view child_name) {
    for (size_t tried = 0; tried < children.size(); ++tried) {
        if (next_child >= children.size()) next_child = 0;
        Column* candidate = children[next_child++].get();
        if (candidate->name == child_name) return candidate;
    }
    return nullptr;
}

Column& Column::child(std::string_view child_name, ColumnType child_type) {
    Column* found = find(child_name);
    if (found == nullptr)
        found = children.emplace_back(std::make_unique<Column>(Column{child_name, child_type})).get();
    if (found->type != child_type || child_name.size() > kLongestColumnName)
        throw std::logic_error(fmt::format("the name {} is too long, or is given to two fields", child_name));
    return *found;
}

void Column::write_count(uint64_t count) {
    for (; count >= 0x80; count >>= 7U) written += static_cast<char>(count | 0x80U);
    written += static_cast<char>(count);
}

uint64_t Column::read_count() {
    uint64_t count = 0;
    for (unsigned shift = 0; shift < 63; shift += 7) {
        const auto byte = static_cast<uint8_t>(read(1).front());
        count |= uint64_t{byte & 0x7fU} << shift;
        if (byte < 0x80) return count;
    }
    throw InputError("the saved state holds a length that makes no sense");
}

std::string_view Column::read(size_t bytes) {
    if (bytes > unread.size()) throw InputError("the saved state ends early");
    const std::string_view taken = unread.substr(0, bytes);
    unread.remove_prefix(bytes);
    return taken;
}

std::string pack_columns(Column& root) {
    Column file;
    file.written.reserve(packed_size_bound(root));
    pack_column(root, file);
    return std::move(file.written);
}

Column unpack_columns(std::string_view bytes) {
    Column file{.unread = bytes};
    size_t columns = 0;
    Column root = unpack_column(file, 0, columns);
    if (!file.unread.empty()) throw InputError("the saved state goes on past its end");
    return root;
}

}  // namespace throng
