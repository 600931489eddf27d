#include "core/archive.hpp"

#include "core/error.hpp"
#include "support/catch.hpp"

namespace throng {
namespace {

struct Parcel {
    bool open = false;
    double weight = 0;
    std::vector<std::vector<float>> rows;
    std::vector<std::optional<double>> notes;
    std::variant<int, std::string> label;

    void transfer(Archive& archive) { archive(open, weight, rows, notes, label); }
    bool operator==(const Parcel&) const = default;
};

Parcel full_parcel() {
    return {true, 2.5, {{1, 2}, {}, {3}}, {std::nullopt, 4.0}, "fragile"};
}

TEST_CASE("what was saved is restored, and hashes the same") {
    Parcel parcel = full_parcel();
    Parcel copy;
    CHECK(hash_of(copy) != hash_of(parcel));
    restore(copy, bytes_of(parcel));
    CHECK(copy == parcel);
    CHECK(hash_of(copy) == hash_of(parcel));
}

TEST_CASE("saved state cut at any length is refused") {
    Parcel parcel = full_parcel();
    const std::string bytes = bytes_of(parcel);
    for (size_t length = 0; length < bytes.size(); ++length) {
        Parcel copy;
        CHECK_THROWS_AS(restore(copy, bytes.substr(0, length)), InputError);
    }
}

#if __has_builtin(__builtin_clear_padding)
TEST_CASE("a struct with padding is not hashed byte by byte") {
    struct Padded {
        bool open = false;
        double weight = 0;
    } padded;
    CHECK_THROWS_WITH(hash_of(padded), mentions("padding"));
}
#endif

}  // namespace
}  // namespace throng
