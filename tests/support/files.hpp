// Files for tests: scratch folders, and the real inputs that are not part of the project.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace throng::test {

/// A new empty folder that is removed with this object.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    const std::filesystem::path& path() const { return path_; }
    /// Writes a file into the folder and returns its path.
    std::filesystem::path write(std::string_view name, std::string_view content) const;

private:
    std::filesystem::path path_;
};

std::string contents_of(const std::filesystem::path& file);

/// A file below $THRONG_DATA, such as "maps/helsinki.osm.pbf". If it is not there, returns nothing, and the
/// program ends as skipped. Tag the test [real].
std::optional<std::filesystem::path> real_input(std::string_view name);
bool lacked_real_input();

}  // namespace throng::test
