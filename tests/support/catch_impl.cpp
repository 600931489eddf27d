#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"
#include "support/files.hpp"

int main(int argc, char** argv) {
    // Catch2 2 returns the number of failures, which could be the status for a skip.
    if (Catch::Session().run(argc, argv) != 0) return EXIT_FAILURE;
    return throng::test::lacked_real_input() ? THRONG_SKIPPED_STATUS : EXIT_SUCCESS;
}
