#include "core/archive.hpp"

#include <cstring>

#include "core/error.hpp"
#include "core/vec.hpp"
#include "support/catch.hpp"

namespace throng {
namespace {

/// Flat, and with padding.
struct Stamp {
    bool franked = false;
    Point at{};
    std::array<int16_t, 2> code{};

    void transfer(Archive& archive) { archive("franked", franked, "at", at, "code", code); }
    bool operator==(const Stamp&) const = default;
};

struct Parcel {
    double weight = 0;
    std::vector<Stamp> stamps;
    std::vector<std::vector<float>> rows;
    std::vector<std::optional<double>> notes;
    std::variant<int, std::string> label;

    void transfer(Archive& archive) {
        archive("weight", weight, "stamps", stamps, "rows", rows, "notes", notes, "label", label);
    }
    bool operator==(const Parcel&) const = default;
};

/// What a later version makes of them.
struct NewStamp {
    float value = 7;
    std::array<int64_t, 3> code{0, 0, 9};
    Point at{};

    void transfer(Archive& archive) { archive("value", value, "code", code, "at", at); }
};

struct NewParcel {
    std::variant<int, std::string, Point> label;
    std::string sender = "unknown";
    std::vector<NewStamp> stamps;
    std::vector<int> colours;
    float weight = 0;

    void transfer(Archive& archive) {
        archive("label", label, "sender", sender, "stamps", stamps, "weight", weight);
        archive.column("colours", colours, stamps.size(), 5);
        archive.retire("rows");
    }
};

std::vector<Parcel> full_parcels() {
    return {
        {2.5, {{true, {1, 2}, {3, -4}}, {false, {5, 6}}}, {{1, 2}, {}, {3}}, {std::nullopt, 4.0}, "fragile"},
        {},
        {1, {{true, {7, 8}}}, {{4}}, {5.0}, 12}};
}

TEST_CASE("what was saved is restored, and hashes the same") {
    std::vector<Parcel> parcels = full_parcels();
    for (int i = 0; i < 2000; ++i) parcels[1].stamps.push_back({i % 3 == 0, {i, -i}});
    std::vector<Parcel> copy(5, parcels[0]);
    CHECK(hash_of(copy) != hash_of(parcels));
    CHECK(restore(copy, bytes_of(parcels)).empty());
    CHECK(copy == parcels);
    CHECK(hash_of(copy) == hash_of(parcels));
    copy[1].stamps[1500].code[1] = 1;
    CHECK(hash_of(copy) != hash_of(parcels));
}

TEST_CASE("a vector of records is saved as one column a field, under its name") {
    std::vector<Stamp> stamps{{true, {1, 2}}, {false, {3, 4}}};
    const std::string bytes = bytes_of(stamps);
    Column root = unpack_columns(bytes);
    const std::array<double, 2> ys{2, 4};
    CHECK(root.read_count() == 2);
    CHECK(root.find("items")->find("at")->find("y")->unread ==
          std::string_view(reinterpret_cast<const char*>(ys.data()), sizeof ys));
    stamps.resize(1002);
    CHECK(bytes_of(stamps).size() < bytes.size() + 1000 * (1 + 16 + 4) + 20);
}

TEST_CASE("fields are found by name: new ones take their defaults, and numbers change their types") {
    std::vector<Parcel> old = full_parcels();
    std::vector<NewParcel> parcels;
    CHECK(restore(parcels, bytes_of(old)) == std::vector<std::string>{"stamps.franked", "notes"});
    REQUIRE(parcels.size() == 3);
    CHECK(std::get<std::string>(parcels[0].label) == "fragile");
    CHECK(parcels[0].sender == "unknown");
    CHECK(parcels[0].weight == 2.5F);
    CHECK(parcels[0].colours == std::vector{5, 5});
    CHECK(parcels[0].stamps.at(0).value == 7);
    CHECK(parcels[0].stamps.at(0).code == std::array<int64_t, 3>{3, -4, 9});
    CHECK(parcels[2].stamps.at(0).at == Point(7, 8));
}

TEST_CASE("what a field cannot hold is refused") {
    NewParcel parcel{.stamps = {{}}, .colours = {1}};
    Parcel old;
    CHECK_NOTHROW(restore(old, bytes_of(parcel)));
    SECTION("a number") {
        parcel.stamps[0].code[0] = 40'000;
        CHECK_THROWS_WITH(restore(old, bytes_of(parcel)), mentions("does not fit"));
    }
    SECTION("a kind") {
        parcel.label = Point();
        CHECK_THROWS_WITH(restore(old, bytes_of(parcel)), mentions("unknown kind"));
    }
    SECTION("a column of another length") {
        parcel.colours.clear();
        CHECK_THROWS_WITH(restore(parcel, bytes_of(parcel)), mentions("colours has the wrong length"));
    }
    SECTION("another type") {
        CHECK_THROWS_WITH(restore(old, bytes_of(parcel.colours)), mentions("wrong type"));
    }
}

TEST_CASE("a list is refused if it is longer or shorter than its columns") {
    const auto with_length = [](uint64_t length) {
        std::vector<Stamp> stamps(2);
        Column file;
        Column& list = Archive::save(stamps, file, "");
        list.written.clear();
        list.write_count(length);
        restore(stamps, pack_columns(list));
    };
    CHECK_NOTHROW(with_length(2));
    for (const uint64_t length : {uint64_t{1}, uint64_t{3}, uint64_t{1} << 40U, UINT64_MAX})
        CHECK_THROWS_AS(with_length(length), InputError);
}

TEST_CASE("columns that nest without end are refused") {
    std::string bytes;
    for (int i = 0; i < 100'000; ++i) bytes += std::string_view("\0\0\0\1", 4);
    CHECK_THROWS_WITH(unpack_columns(bytes), mentions("more columns"));
}

TEST_CASE("saved state cut at any length is refused") {
    std::vector<Parcel> parcels = full_parcels();
    const std::string bytes = bytes_of(parcels);
    for (size_t length = 0; length < bytes.size(); ++length)
        CHECK_THROWS_AS(restore(parcels, bytes.substr(0, length)), InputError);
}

TEST_CASE("padding is neither hashed nor saved") {
    std::vector<Stamp> clean(3);
    std::vector<Stamp> dirty(3);
    std::memset(reinterpret_cast<char*>(&dirty[1]) + 1, 0xff, 3);
    CHECK(hash_of(dirty) == hash_of(clean));
    CHECK(bytes_of(dirty) == bytes_of(clean));
}

TEST_CASE("a small record's own check runs for each one in a vector") {
    struct Even {
        int number = 0;

        void transfer(Archive& archive) {
            archive("number", number);
            if (archive.is_restoring() && number % 2 != 0) throw InputError("odd");
        }
    };
    std::vector<Even> numbers{{2}, {3}};
    CHECK_THROWS_WITH(restore(numbers, bytes_of(numbers)), "odd");
}

}  // namespace
}  // namespace throng
