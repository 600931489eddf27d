// Most of the scalar work's time goes to branches that the processor guesses wrongly. These take none.
#pragma once

namespace throng::driving {

/// 1 or 0. The compiler cannot see which, and so cannot branch on it after all.
inline unsigned one_if(bool test) {
    unsigned value = test ? 1 : 0;
    asm("" : "+r"(value));
    return value;
}

template <class... Tests>
bool both(Tests... tests) {
    return (one_if(tests) & ...) != 0;
}

template <class... Tests>
bool either(Tests... tests) {
    return (one_if(tests) | ...) != 0;
}

}  // namespace throng::driving
