// One list of what a thing's state is, used three ways: to hash it, to save it and to restore it.
//
//     void Lizards::transfer(Archive& archive) { archive(positions_, headings_, emitted_); }
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace throng {

class Archive;

template <class T>
concept HasTransfer = requires(T& item, Archive& archive) { item.transfer(archive); };

/// Taken byte by byte, so it must have no padding. A struct that has some lists its fields in `transfer`.
template <class T>
concept PlainData = std::is_trivially_copyable_v<T> && !HasTransfer<T>;

class Archive {
public:
    static Archive hashing() { return Archive(Mode::Hash); }
    static Archive saving() { return Archive(Mode::Save); }
    /// `bytes` must outlive the archive. Reading past their end throws InputError.
    static Archive restoring(std::string_view bytes) { return Archive(Mode::Restore, bytes); }

    /// If so, `transfer` ends by rebuilding whatever it derives from its state.
    bool is_restoring() const { return mode_ == Mode::Restore; }
    uint64_t hash() const { return hash_; }
    std::string take_saved() { return std::move(saved_); }

    /// Each item is plain data, has a `transfer` member, or is a string, vector, optional or variant of such.
    template <class... Items>
    void operator()(Items&... items) {
        (item(items), ...);
    }

private:
    enum class Mode : uint8_t { Hash, Save, Restore };

    explicit Archive(Mode mode, std::string_view unread = {}) : mode_(mode), unread_(unread) {}

    template <class T>
    void item(T& value) {
        if constexpr (HasTransfer<T>) {
            value.transfer(*this);
        } else {
            plain(&value, 1);
        }
    }
    void item(std::string& text) {
        text.resize(count(text.size(), 1));
        bytes(text.data(), text.size());
    }
    template <class T, class Allocator>
    void item(std::vector<T, Allocator>& items) {
        constexpr bool kFlat = std::is_arithmetic_v<T> || (PlainData<T> && !kIsWrapper<T>);
        items.resize(count(items.size(), kFlat ? sizeof(T) : 1));
        if constexpr (kFlat) {
            plain(items.data(), items.size());
        } else {
            for (T& each : items) item(each);
        }
    }
    template <class T>
    void item(std::optional<T>& maybe) {
        if (choice(maybe.has_value() ? 1 : 0, 2) == 0) return maybe.reset();
        item(maybe ? *maybe : maybe.emplace());
    }
    template <class... Kinds>
    void item(std::variant<Kinds...>& one) {
        const size_t index = choice(one.index(), sizeof...(Kinds));
        size_t kind = 0;
        if (is_restoring()) ((kind++ == index ? void(one.template emplace<Kinds>()) : void()), ...);
        std::visit([this](auto& held) { this->item(held); }, one);
    }

    template <PlainData T>
    void plain(T* first, size_t number) {
        refuse_padding<T>();
        if constexpr (!std::is_empty_v<T>) bytes(first, number * sizeof(T));
    }
    /// Padding holds whatever was in memory, and would make equal states hash differently.
    template <class T>
    static void refuse_padding() {
#if __has_builtin(__builtin_clear_padding)
        if constexpr (!std::is_empty_v<T>) {
            alignas(T) char probe[sizeof(T)];
            std::char_traits<char>::assign(probe, sizeof(T), 1);
            __builtin_clear_padding(reinterpret_cast<T*>(probe));
            if (std::char_traits<char>::find(probe, sizeof(T), 0)) report_padding(__PRETTY_FUNCTION__);
        }
#endif
    }
    [[noreturn]] static void report_padding(const char* where);

    /// Transfers a length. On restoring, that many items of at least `item_size` bytes must be left.
    size_t count(size_t present, size_t item_size);
    size_t choice(size_t present, size_t choices);
    void bytes(void* data, size_t size);

    template <class T>
    static constexpr bool kIsWrapper =
        requires(T held) { held.has_value(); } || requires(T held) { held.index(); };

    Mode mode_;
    std::string_view unread_;
    std::string saved_;
    uint64_t hash_ = 0;
};

template <class T>
uint64_t hash_of(T& thing) {
    Archive archive = Archive::hashing();
    archive(thing);
    return archive.hash();
}

template <class T>
std::string bytes_of(T& thing) {
    Archive archive = Archive::saving();
    archive(thing);
    return archive.take_saved();
}

template <class T>
void restore(T& thing, std::string_view bytes) {
    Archive::restoring(bytes)(thing);
}

}  // namespace throng
