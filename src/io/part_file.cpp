#include "io/part_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>

namespace throng {
namespace {

/// The NAME of NAME.PID.part; empty for any other file.
std::string target_of_part(const std::filesystem::path& path) {
    const std::string number = path.stem().extension();
    const bool is_part = path.extension() == ".part" && number.size() > 1 &&
                         number.find_first_not_of("0123456789", 1) == std::string::npos;
    return is_part ? path.stem().stem() : "";
}

}  // namespace

void fail_to_write(const std::string& path) {
    const char* const reason = std::strerror(errno);
    std::filesystem::path shown = path;
    if (const std::string target = target_of_part(path); !target.empty()) {
        shown.replace_filename(target);
    } else if (const size_t at = path.rfind(kDraftFolder); at != std::string::npos) {
        shown = std::string(path).erase(at, kDraftFolder.size());
    }
    throw std::runtime_error(fmt::format("cannot write {}: {}", shown.string(), reason));
}

// Over NFS a file can be locked only if it is open for writing.
FileLock::FileLock(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), (is_directory(path) ? O_RDONLY : O_RDWR) | O_CLOEXEC)),
      is_held_by_another_(flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {}

FileLock::~FileLock() {
    close(descriptor_);
}

PartFile::PartFile(const std::string& target) : target_(target), path_(target) {
    std::error_code error;
    if (std::filesystem::is_other(target, error)) return;
    if (std::filesystem::is_symlink(target, error)) target_ = std::filesystem::weakly_canonical(target);
    path_ = fmt::format("{}.{}.part", target_, getpid());
    if (!std::ofstream(path_)) fail_to_write(path_);
    lock_.emplace(path_);
}

PartFile::~PartFile() {
    if (lock_) std::remove(path_.c_str());
}

void PartFile::clear_abandoned() const {
    const std::filesystem::path target = std::filesystem::absolute(target_);
    clear_part_files(target.parent_path(),
                     [&](const std::string& name) { return name == target.filename(); });
}

void PartFile::keep() {
    if (!lock_) return;
    seal_draft(path_, target_);
    if (std::rename(path_.c_str(), target_.c_str()) != 0) fail_to_write(path_);
    lock_.reset();
}

void PartFile::keep_with(std::string_view bytes) {
    std::ofstream file(path_, std::ios::binary);
    (file << bytes).flush();
    if (!file) fail_to_write(path_);
    keep();
}

void seal_draft(const std::string& draft, const std::string& target) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(draft.c_str(), "rb"), std::fclose);
    if (!file || fsync(fileno(file.get())) != 0) fail_to_write(draft);
    std::error_code error;  // some file systems know no modes
    if (const auto earlier = std::filesystem::status(target, error); exists(earlier))
        std::filesystem::permissions(draft, earlier.permissions(), error);
}

void clear_part_files(const std::filesystem::path& folder, FunctionRef<bool(const std::string&)> is_ours) {
    std::error_code error;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, error)) {
        const std::string target = target_of_part(entry.path());
        if (target.empty() || !is_ours(target) || !entry.is_regular_file(error)) continue;
        if (!FileLock(entry.path()).is_held_by_another()) std::filesystem::remove(entry.path(), error);
    }
}

}  // namespace throng
