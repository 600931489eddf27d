#include "core/validate.hpp"

namespace throng {

void validate(const Emission& emission) {
    constexpr Expect kWave("a wave");
    kWave.place(emission.at);
    kWave.up_to(kLatestSaved, emission.time);
    kWave.below(kSourceNames.size(), emission.source);
}

void validate(const Hearing& hearing) {
    validate(Emission{hearing.origin, hearing.time, hearing.source});
    Expect("a hearing").within(0, 1e30, hearing.intensity, hearing.path_length);
    Expect("a hearing").up_to(1e10, hearing.toward.x, hearing.toward.y);
}

void validate(const Body& body) {
    constexpr Expect kBody("an outside body");
    kBody.place(body.centre);
    kBody.up_to(1000, body.heading, body.speed);
    kBody.within(0, 1000, body.length, body.width);
}

}  // namespace throng
