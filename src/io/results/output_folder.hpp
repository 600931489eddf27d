// The folder that a command writes into.
#pragma once

#include <string>
#include <vector>

#include "io/part_file.hpp"

namespace throng {

/// No other Throng writes into the folder while this lives.
class OutputFolder {
public:
    /// Makes it. Throws InputError if that cannot be done, or if another Throng is writing there.
    OutputFolder(std::filesystem::path path, std::vector<std::string> inputs);

    const std::filesystem::path& path() const { return path_; }
    bool holds_input(std::string_view name) const;
    /// Throws InputError if the file cannot be written, or is one of the inputs.
    std::string writable_path(std::string_view name) const;

private:
    std::filesystem::path path_;
    std::vector<std::string> inputs_;
    FileLock lock_;
};

/// Throws InputError if writing to `path` would replace one of `inputs`.
void refuse_to_replace(const std::vector<std::string>& inputs, const std::string& path);

}  // namespace throng
