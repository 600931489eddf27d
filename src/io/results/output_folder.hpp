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
    /// Throws InputError if the file cannot be written, is one of the inputs, or is there and of another
    /// kind.
    std::string report_path(std::string_view name, bool (*is_report)(std::string_view start)) const;
    /// For a file whose earlier contents the caller looks at itself.
    std::string writable_path(std::string_view name) const;

private:
    std::filesystem::path path_;
    std::vector<std::string> inputs_;
    FileLock lock_;
};

/// Throws InputError if writing to `path` would replace one of `inputs`.
void refuse_to_replace(const std::vector<std::string>& inputs, const std::string& path);

}  // namespace throng
