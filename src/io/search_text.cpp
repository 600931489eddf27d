#include "io/search_text.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

namespace throng {

std::string folded_for_search(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeString whole = icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())});
    const icu::UnicodeString parted =
        icu::Normalizer2::getNFDInstance(status)->normalize(whole.foldCase(), status);
    icu::UnicodeString bare;
    for (int32_t i = 0; i < parted.length(); ++i) {
        if (u_charType(parted[i]) != U_NON_SPACING_MARK) bare.append(parted[i]);
    }
    std::string folded;
    return bare.toUTF8String(folded);
}

}  // namespace throng
