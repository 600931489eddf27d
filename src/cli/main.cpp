#include <csignal>
#include <cstdio>
#include <new>

#include "cli/subcommand.hpp"
#include "core/error.hpp"

namespace {

throng::ExitStatus fail(throng::ExitStatus status, const char* message) {
    std::fprintf(stderr, "throng: %s\n", message);
    return status;
}

}  // namespace

int main(int argc, char** argv) {
    using namespace throng;
    std::signal(SIGXFSZ, SIG_IGN);  // a write past `ulimit -f` then fails like any other
    try {
        const std::vector commands{window_command(), run_command(),    check_command(),
                                   stress_command(), bench_command(),  sweep_command(),
                                   params_command(), scenes_command(), devices_command()};
        const ExitStatus status = parse_and_run(commands, {argv + 1, argv + argc});
        const bool written = std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
        return written ? status : fail(RunFailed, "cannot write to standard output");
    } catch (const InputError& error) {
        return fail(BadInput, error.what());
    } catch (const std::bad_alloc&) {
        return fail(RunFailed, "out of memory: try fewer agents or a smaller map");
    } catch (const std::exception& error) {
        return fail(RunFailed, error.what());
    }
}
