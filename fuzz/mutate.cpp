#include "fuzz/mutate.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

namespace throng::fuzz {
namespace {

struct Piece {
    size_t first = 0;
    size_t size = 0;
};

template <class Items>
auto one_of(const Items& items, Random& random) {
    return items[random.below(static_cast<uint32_t>(items.size()))];
}

/// As libFuzzer would change it, with the dictionary and the comparisons that it has traced.
std::string mutated(std::string bytes, size_t growth) {
    const size_t size = bytes.size();
    bytes.resize(size + growth);
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
    return bytes;
}

std::vector<Piece> pieces_between(std::string_view text, std::string_view separators) {
    std::vector<Piece> pieces;
    for (size_t first = text.find_first_not_of(separators); first != std::string_view::npos;) {
        const size_t end = std::min(text.find_first_of(separators, first), text.size());
        pieces.push_back({first, end - first});
        first = text.find_first_not_of(separators, end);
    }
    return pieces;
}

/// The words that are no keys and no names of elements.
std::vector<Piece> values_in(std::string_view text) {
    std::vector<Piece> values = pieces_between(text, " \n\f\"',=[]{}()<>/");
    std::erase_if(values, [&](Piece word) {
        const std::string_view before = text.substr(0, word.first);
        const std::string_view after = text.substr(word.first + word.size);
        return after.starts_with('=') || after.starts_with(" =") || before.ends_with('<') ||
               before.ends_with("</");
    });
    return values;
}

/// What another key of the same name holds, if there is one: a road for a road, a latitude for a latitude.
std::string sibling_of(std::string_view text, Piece value, std::vector<Piece> values, Random& random) {
    const auto lead = [&](Piece piece) {
        const size_t letters = std::min<size_t>(piece.first, 4);
        return text.substr(piece.first - letters, letters);
    };
    std::erase_if(values, [&](Piece other) { return lead(other) != lead(value); });
    const Piece other = one_of(values, random);
    return std::string(text.substr(other.first, other.size));
}

void mutate_value(std::string& text, const std::vector<Piece>& values, Random& random) {
    constexpr std::array kExtremes{"0",    "-1",  "1",   "2",    "0.001", "0.01",  "0.1", "1e-9",
                                   "10",   "32",  "100", "256",  "1000",  "65535", "1e5", "1e7",
                                   "-1e7", "1e9", "5e9", "1e39", "1e308", "nan",   "inf", ""};
    const Piece value = one_of(values, random);
    std::string word = text.substr(value.first, value.size);
    switch (random.below(6)) {
        case 0: word = one_of(kExtremes, random); break;
        case 1: word = mutated(word, 32); break;
        case 2: word = mutated("", 32); break;
        case 3:
            word[random.below(static_cast<uint32_t>(word.size()))] =
                static_cast<char>('0' + random.below(10));
            break;
        default: word = sibling_of(text, value, values, random);
    }
    text.replace(value.first, value.size, word);
}

void mutate_lines(std::string& text, Random& random) {
    const std::vector<Piece> lines = pieces_between(text, "\n");
    const Piece line = one_of(lines, random);
    if (random.chance(0.4)) {
        text.erase(line.first, line.size + 1);
    } else {
        const std::string copy = random.chance(0.8) ? text.substr(line.first, line.size) : mutated("", 64);
        text.insert(random.chance(0.3) ? line.first : one_of(lines, random).first, copy + '\n');
    }
}

template <class Number>
void mutate_number(char* place, std::initializer_list<Number> extremes, Random& random) {
    Number number = 0;
    std::memcpy(&number, place, sizeof number);
    const std::array<Number, 4> near{static_cast<Number>(number + 1), static_cast<Number>(number - 1),
                                     static_cast<Number>(number * 2), static_cast<Number>(number * 1000)};
    number = random.chance(0.5) ? one_of(near, random) : one_of(std::vector(extremes), random);
    std::memcpy(place, &number, sizeof number);
}

/// The keys of the parameters take up much of a small snapshot, and a changed key is only refused.
bool is_among_keys(std::string_view bytes, size_t place) {
    const auto is_letter = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    return std::ranges::count_if(bytes.substr(place, 32), is_letter) >= 10;
}

}  // namespace

void mutate_text(std::string& text, Random& random) {
    const std::vector<Piece> values = values_in(text);
    if (values.empty() || random.chance(0.1)) {
        text = mutated(text, 256);
    } else if (random.chance(0.3)) {
        mutate_lines(text, random);
    } else {
        mutate_value(text, values, random);
    }
}

void mutate_saved(std::string& bytes, Random& random) {
    if (bytes.size() <= sizeof(double) || random.chance(0.05)) {
        bytes = mutated(bytes, 256);
        return;
    }
    // The state and the recording come last, and are small beside the world.
    const auto draw = [&] {
        const double share = 1 - std::pow(random.uniform(), 2);
        return static_cast<size_t>(share * static_cast<double>(bytes.size() - sizeof(double)));
    };
    size_t place = draw();
    for (int i = 0; i < 4 && is_among_keys(bytes, place); ++i) place = draw();
    char* number = bytes.data() + place;
    switch (random.below(5)) {
        case 0:
            mutate_number<float>(number, {0, -1, 1e-30F, 1e6F, -1e9F, 1e38F, INFINITY, NAN}, random);
            break;
        case 1:
            mutate_number<double>(number, {0, -1, 1e-300, 1e6, -1e9, 1e300, INFINITY, NAN}, random);
            break;
        case 2: mutate_number<uint32_t>(number, {0, 1, 2, 5, 1000, INT32_MAX, UINT32_MAX}, random); break;
        default: mutate_number<uint8_t>(number, {0, 1, 2, 3, 127, 128, 255}, random);
    }
}

}  // namespace throng::fuzz
