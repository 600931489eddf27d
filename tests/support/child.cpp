#include "support/child.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>

#include "support/files.hpp"

namespace throng::test {
namespace {

int decoded(int wait_status) {
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

}  // namespace

Child::Child(std::vector<std::string> command, const std::vector<std::string>& environment,
             const std::filesystem::path& folder, const std::string& log)
    : log_(folder / log) {
    command.insert(command.begin(), environment.begin(), environment.end());
    command.insert(command.begin(), "env");
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    const int file = open(log_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    pid_ = fork();
    if (pid_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (dup2(file, STDOUT_FILENO) >= 0 && dup2(file, STDERR_FILENO) >= 0 && chdir(folder.c_str()) == 0)
            execvp("env", arguments.data());
        _exit(127);
    }
    close(file);
    if (pid_ < 0) throw std::runtime_error("cannot start a process");
}

Child::~Child() {
    if (status()) return;
    kill(pid_, SIGTERM);
    wait();
}

std::optional<int> Child::status() {
    if (int code = 0; !status_ && waitpid(pid_, &code, WNOHANG) == pid_) status_ = decoded(code);
    return status_;
}

int Child::wait() {
    if (int code = 0; !status_ && waitpid(pid_, &code, 0) == pid_) status_ = decoded(code);
    return status_.value_or(-1);
}

void Child::send(int signal) const {
    kill(pid_, signal);
}

std::string Child::output() const {
    return contents_of(log_);
}

}  // namespace throng::test
