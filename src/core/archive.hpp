// One list of what a thing's state is, used three ways: to hash it, to save it and to restore it.
//
//     void Lizards::transfer(Archive& archive) { archive("lizards", lizards_, "next_id", next_id_); }
//
// Files know a field by its name, so fields may be added and reordered, and a number may change its type.
// A field that a file lacks keeps the value that it has: in a vector's records, that of its initialiser.
// Enums and variants are saved by index, so add to them only at the end.
#pragma once

#include <glm/vec2.hpp>

#include <array>
#include <bit>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>

#include "core/column.hpp"

namespace throng {

class Archive {
public:
    /// Takes pairs of a name, which is a literal, and a field. A field is a number, an enum, a string, a
    /// point, a struct with a `transfer` member (or a `transfer_fields(Archive&, T&)` beside it), or a
    /// vector, array, optional or variant of such.
    template <class T, class... More>
    void operator()(std::string_view name, T& field, More&... more) {
        Column* const outer = enter(name, type_of(&field));
        item(field);
        column_ = outer;
        if constexpr (sizeof...(more) > 0) (*this)(more...);
    }

    /// A vector with a value for each of `count` things. If the file lacks it, each gets `fallback`; if it
    /// has another length there, this throws InputError.
    template <class T, class Allocator>
    void column(std::string_view name, std::vector<T, Allocator>& values, size_t count,
                const std::type_identity_t<T>& fallback = {}) {
        if (is_restoring() && !has(name)) {
            claim(count, sizeof(T));
            values.assign(count, fallback);
        }
        (*this)(name, values);
        if (is_restoring()) require_length(name, values.size() == count);
    }

    /// If so, `transfer` ends by checking its state, and rebuilding whatever it derives from that.
    bool is_restoring() {
        is_flat_ = false;
        return mode_ == Mode::Restore;
    }
    /// Whether the field is in what is being restored.
    bool has(std::string_view name);
    /// For a field that older files hold and nothing reads any more, so that it is not reported as unknown.
    void retire(std::string_view name);

    template <class T>
    static uint64_t hash(T& thing) {
        Archive archive(Mode::Hash, nullptr);
        archive.item(thing);
        return archive.finish_hash();
    }
    /// As the child `name` of `parent`.
    template <class T>
    static Column& save(T& thing, Column& parent, std::string_view name) {
        Archive(Mode::Save, &parent)(name, thing);
        return *parent.find(name);
    }
    template <class T>
    static std::vector<std::string> restore(T& thing, std::string_view bytes) {
        Column root = unpack_columns(bytes);
        Archive archive(Mode::Restore, &root);
        archive.begin_restoring(bytes.size(), type_of(&thing));
        archive.item(thing);
        return unknown_columns(root);
    }

private:
    /// Survey finds where a record's numbers lie, so that a vector of them is copied a column at a time.
    enum class Mode : uint8_t { Hash, Save, Restore, Survey };

    /// Of a record that only lists numbers of its own.
    struct FlatLayout {
        struct Leaf {
            std::vector<std::string_view> path;
            ColumnType type;
            size_t offset;
        };

        size_t stride = 0;
        std::vector<Leaf> leaves;
        std::vector<std::pair<size_t, size_t>> runs;  ///< the offset and size of each stretch without a gap
    };

    Archive(Mode mode, Column* column) : mode_(mode), column_(column) {}

    template <class T>
    static constexpr bool kIsNumber = std::is_arithmetic_v<T> || std::is_enum_v<T>;

    template <class T>
    static constexpr ColumnType type_of(const T* /*value*/) {
        if constexpr (std::is_floating_point_v<T>) {
            return sizeof(T) == 4 ? ColumnType::F32 : ColumnType::F64;
        } else if constexpr (std::is_enum_v<T>) {
            return type_of<std::underlying_type_t<T>>(nullptr);
        } else if constexpr (std::is_integral_v<T>) {
            constexpr auto kNarrowest =
                std::is_signed_v<T> && !std::is_same_v<T, char> ? ColumnType::I8 : ColumnType::U8;
            return static_cast<ColumnType>(static_cast<int>(kNarrowest) + std::countr_zero(sizeof(T)));
        } else if constexpr (
            requires(T list) { list.shrink_to_fit(); } || requires(T maybe) { maybe.has_value(); }) {
            return ColumnType::List;
        } else {
            return requires(T one) { one.valueless_by_exception(); } ? ColumnType::Choice
                                                                     : ColumnType::Record;
        }
    }

    template <class T>
    void item(T& value) {
        if constexpr (kIsNumber<T>) {
            numbers(&value, 1, type_of(&value));
        } else if constexpr (requires { value.transfer(*this); }) {
            value.transfer(*this);
        } else if constexpr (!std::is_empty_v<T>) {
            transfer_fields(*this, value);
        }
    }
    template <class T>
    void item(glm::vec<2, T>& point) {
        (*this)("x", point.x, "y", point.y);
    }
    template <class T, size_t Size>
    void item(std::array<T, Size>& items) {
        static_assert(Size <= kMostPlaces);
        for (size_t i = 0; i < Size; ++i) (*this)(name_of_place(i), items[i]);
    }
    void item(std::string& text) { list(text); }
    template <class T, class Allocator>
    void item(std::vector<T, Allocator>& items) {
        list(items);
    }
    template <class T>
    void item(std::optional<T>& maybe) {
        if (is_missing()) return;
        const bool is_there = index(maybe.has_value() ? 1 : 0, 2) == 1;
        if (is_restoring()) maybe.reset();
        if (is_there) (*this)(kListItems, maybe ? *maybe : maybe.emplace());
    }
    template <class... Kinds>
    void item(std::variant<Kinds...>& one) {
        if (is_missing()) return;
        const size_t held = index(one.index(), sizeof...(Kinds));
        size_t kind = 0;
        if (is_restoring()) ((kind++ == held ? void(one.template emplace<Kinds>()) : void()), ...);
        std::visit([&](auto& value) { (*this)(name_of_place(held), value); }, one);
    }

    template <class List>
    void list(List& items) {
        using T = typename List::value_type;
        if (is_missing()) return;
        const size_t count = index(items.size(), SIZE_MAX);
        if (is_restoring()) {
            claim(count, sizeof(T));
            items.clear();
            items.resize(count);
        }
        if (count == 0) return;
        Column* const outer = enter(kListItems, type_of(items.data()));
        if constexpr (kIsNumber<T>) {
            numbers(items.data(), count, type_of(items.data()));
        } else if (const FlatLayout* layout = flat_layout_of<T>()) {
            flat_records(items.data(), count, *layout);
        } else {
            for (T& each : items) item(each);
        }
        column_ = outer;
    }

    /// Null unless the record is flat.
    template <class T>
    static const FlatLayout* flat_layout_of() {
        if constexpr (std::is_trivially_copyable_v<T>) {
            static const std::optional<FlatLayout> layout = [] {
                T sample{};
                Column fields;
                Archive survey(Mode::Survey, &fields);
                survey.item(sample);
                return survey.surveyed(fields, &sample, sizeof sample);
            }();
            return layout ? &*layout : nullptr;
        } else {
            return nullptr;
        }
    }

    bool is_missing() { return is_restoring() && column_ == nullptr; }
    /// Moves on to a child of the present column, and returns the column to come back to.
    Column* enter(std::string_view name, ColumnType type);
    /// Transfers a length or a kind, which must be below `limit`.
    size_t index(size_t present, size_t limit);
    void numbers(void* first, size_t count, ColumnType type);
    void flat_records(void* first, size_t count, const FlatLayout& layout);
    void find_leaves(const FlatLayout& layout);
    std::optional<FlatLayout> surveyed(const Column& fields, const void* sample, size_t size) const;

    void add_to_hash(const void* data, size_t size);
    uint64_t finish_hash();

    void begin_restoring(size_t saved_bytes, ColumnType type);
    /// Throws InputError if that many items are more than the saved bytes can stand for, or memory can hold.
    void claim(size_t count, size_t item_size);
    static void require_length(std::string_view name, bool is_right);
    static std::vector<std::string> unknown_columns(const Column& root);

    Mode mode_;
    Column* column_;  ///< null while hashing, and while restoring a field that the file lacks
    bool is_flat_ = true;
    size_t bytes_to_claim_ = 0;
    uint64_t hash_ = 0;
    std::string unhashed_;
};

uint64_t hash_bytes(std::string_view bytes, uint64_t seed);

/// Of the values alone: their names do not count.
template <class T>
uint64_t hash_of(T& thing) {
    return Archive::hash(thing);
}

template <class T>
std::string bytes_of(T& thing) {
    Column file;
    return pack_columns(Archive::save(thing, file, ""));
}

/// Returns the fields that `bytes` hold and `thing` does not know, such as "waves.flight.colour". Throws
/// InputError if they are damaged.
template <class T>
std::vector<std::string> restore(T& thing, std::string_view bytes) {
    return Archive::restore(thing, bytes);
}

}  // namespace throng
