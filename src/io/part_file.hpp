// Files that take the place of earlier ones only once they are whole.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/function_ref.hpp"

namespace throng {

/// Where the results of a run lie, below their folder, until it ends.
constexpr std::string_view kDraftFolder = ".throng.part/new/";

/// Throws std::runtime_error with the reason in errno. It names a draft by the path that it was to get.
[[noreturn]] void fail_to_write(const std::string& path);

/// Tells other processes that a file or a folder is in use. The system lifts it when a process is killed.
class FileLock {
public:
    explicit FileLock(const std::filesystem::path& path);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    bool is_held_by_another() const { return is_held_by_another_; }

private:
    int descriptor_;
    bool is_held_by_another_;
};

/// A draft beside its target, NAME.PID.part, which is removed unless it is kept. A link is followed, and a
/// pipe or a device is its own draft.
class PartFile {
public:
    explicit PartFile(const std::string& target);
    PartFile(const PartFile&) = delete;
    PartFile& operator=(const PartFile&) = delete;
    ~PartFile();

    const std::string& path() const { return path_; }
    /// Removes the drafts of the same target that killed processes have left.
    void clear_abandoned() const;
    /// Puts it in the target's place.
    void keep();
    void keep_with(std::string_view bytes);

private:
    std::string target_;
    std::string path_;
    std::optional<FileLock> lock_;  ///< while there is a draft to remove
};

/// Sees that a finished draft is on the disk, and gives it the mode of the file that it will replace.
void seal_draft(const std::string& draft, const std::string& target);

/// Removes each NAME.PID.part in the folder that no process is writing, if `is_ours` holds for its NAME.
void clear_part_files(const std::filesystem::path& folder, FunctionRef<bool(const std::string&)> is_ours);

}  // namespace throng
