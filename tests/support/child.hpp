// A program run by a test. It never outlives the test.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace throng::test {

class Child {
public:
    /// Runs in `folder`, with `environment` ("NAME=value") added, and writes all its output to `log` there.
    Child(std::vector<std::string> command, const std::vector<std::string>& environment,
          const std::filesystem::path& folder, const std::string& log);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    /// Its exit status, or 128 and the signal, once it has ended.
    std::optional<int> status();
    int wait();
    void send(int signal) const;
    std::string output() const;

private:
    std::filesystem::path log_;
    pid_t pid_ = 0;
    std::optional<int> status_;
};

}  // namespace throng::test
