// No call renames several files at once. So for a moment each result's name is a link through `current`,
// and one rename turns them all from the earlier files to the new:
//
//     trips.csv -> .throng.part/current/trips.csv        current -> old, and then current -> new
//
// The files then move out to replace their links, which changes nothing that a reader sees.
#include "io/results/result_folder.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>

#include "core/archive.hpp"
#include "core/error.hpp"
#include "io/files.hpp"

namespace throng {
namespace {

namespace fs = std::filesystem;

constexpr const char* kList = ".throng-results";
constexpr const char* kSummary = "summary.json";
/// In place of a fingerprint.
constexpr const char* kStray = "?";
constexpr std::string_view kCurrent = ".throng.part/current/";

/// How results begin, for folders with no list: those of the first release, and copies. After a line
/// feed, it is how a later line begins.
constexpr std::array<std::pair<std::string_view, std::string_view>, 18> kResultStarts{
    {{kSummary, "{\n  \"steps\": "},
     {"trips.csv", "kind,id,depart,arrive,"},
     {"trajectories.csv", "time,kind,id,x,y,"},
     {"roads.csv", "begin,end,road,name,flow,"},
     {"roads.geojson", "\n{\"type\":\"Feature\",\"properties\":{\"road\":"},
     {"detectors.csv", "begin,end,detector,count,"},
     {"lines.csv", "time,line,forward,"},
     {"areas.csv", "time,area,density,"},
     {"pedpy.txt", "# framerate: "},
     {"heard.csv", "time,listener,wave,"},
     {"waves.json", "[\n]\n"},
     {"waves.json", "[\n{\"id\": "},
     {"exposure.asc", "ncols "},
     {"exposure_db.asc", "ncols "},
     {"exposure.prj", "PROJCS[\"Throng_"},
     {"exposure_db.prj", "PROJCS[\"Throng_"},
     {"tripinfo.xml", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<tripinfos>"},
     {"fcd.xml", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<fcd-export>"}}};

/// Empty if it is no file.
std::string first_block(const fs::path& path) {
    std::string block(4096, '\0');
    std::error_code missing;
    if (!is_regular_file(path, missing)) return {};
    block.resize(std::ifstream(path, std::ios::binary).read(block.data(), std::ssize(block)).gcount());
    return block;
}

bool begins_as_result(const fs::path& path) {
    return std::ranges::any_of(kResultStarts, [&](const auto& kind) {
        const size_t place =
            path.filename() == kind.first ? first_block(path).find(kind.second) : std::string::npos;
        return place == 0 || (place != std::string::npos && kind.second.starts_with('\n'));
    });
}

/// Shows most edits without reading gigabytes, and survives a copy, as the file's date would not.
std::string fingerprint_of(const fs::path& path) {
    std::error_code missing;
    return fmt::format("{:016x}", hash_bytes(first_block(path), file_size(path, missing)));
}

/// Where `from` has no such file, `folder` is left with none.
void move_out(const fs::path& from, const fs::path& folder, const std::string& name) {
    if (exists(from / name)) {
        rename(from / name, folder / name);
    } else {
        remove(folder / name);
    }
}

}  // namespace

ResultFolder::ResultFolder(fs::path folder, std::vector<std::string> inputs)
    : OutputFolder(std::move(folder), std::move(inputs)), work_(path() / *fs::path(kDraftFolder).begin()) {
    settle();
    read_list();
    clear_part_files(path(), [](const std::string& name) {
        return std::ranges::any_of(kResultStarts, [&](const auto& kind) { return name == kind.first; });
    });
    if (std::error_code error; !create_directories(path() / kDraftFolder, error))
        throw InputError("cannot write into {}: {}", path().string(), error.message());
}

ResultFolder::~ResultFolder() {
    try {
        settle();
    } catch (const fs::filesystem_error&) {  // NOLINT(bugprone-empty-catch): the next run tries again
    }
}

void ResultFolder::read_list() {
    std::ifstream list(path() / kList);
    for (std::string fingerprint, name; std::getline(list, fingerprint, ' ') && std::getline(list, name);) {
        if (name.find('/') == std::string::npos) earlier_[name] = fingerprint;
    }
    if (list.is_open()) return;
    // Without a summary, they may be those of a killed run, or copies that the user has put here.
    const bool is_whole = begins_as_result(path() / kSummary);
    for (const auto& [name, start] : kResultStarts) {
        if (begins_as_result(path() / name))
            earlier_[std::string(name)] = is_whole ? fingerprint_of(path() / name) : kStray;
    }
}

bool ResultFolder::holds_other(const std::string& name) const {
    if (name == kList || name == work_.filename()) return true;
    return !earlier_.contains(name) && !first_block(path() / name).empty() &&
           !begins_as_result(path() / name);
}

std::string ResultFolder::draft_of(const std::string& name) {
    const std::string target = writable_path(name);
    if (holds_other(name)) {
        throw InputError(
            "{} is there already and is no result of Throng's: move it, or name another folder with --out",
            target);
    }
    const fs::file_status status = fs::symlink_status(target);
    if (!exists(status) || is_regular_file(status)) return path() / kDraftFolder / name;
    const PartFile& draft = redirected_.try_emplace(name, target).first->second;
    draft.clear_abandoned();
    return draft.path();
}

Messages ResultFolder::commit() {
    const fs::path drafts = path() / kDraftFolder;
    std::set<std::string> names;
    for (const fs::directory_entry& draft : fs::directory_iterator(drafts))
        names.insert(draft.path().filename());
    OutputFile list(drafts / kList);
    for (const std::string& name : names) list.print("{} {}\n", fingerprint_of(drafts / name), name);
    for (const auto& [name, draft] : redirected_) list.print("- {}\n", name);
    list.flush();
    names.insert(kList);
    for (const std::string& name : names) seal_draft(drafts / name, path() / name);

    Messages warnings;
    names.merge(leftovers(names, warnings));
    switch_all(names);
    for (auto& [name, draft] : redirected_) draft.keep();
    settle();
    return warnings;
}

std::set<std::string> ResultFolder::leftovers(const std::set<std::string>& drafted,
                                              Messages& warnings) const {
    std::set<std::string> names;
    for (const auto& [name, fingerprint] : earlier_) {
        const fs::path file = path() / name;
        if (drafted.contains(name) || !is_regular_file(symlink_status(file)) || holds_input(name)) continue;
        if (fingerprint_of(file) == fingerprint) {
            names.insert(name);
        } else {
            warnings.push_back(
                fmt::format("{} is from an earlier run, and is kept because {}", file.string(),
                            fingerprint == kStray ? "no summary.json came with it" : "it was changed"));
        }
    }
    return names;
}

void ResultFolder::switch_all(const std::set<std::string>& names) const {
    const auto point = [&](const fs::path& link, const fs::path& target) {
        create_symlink(target, work_ / "link");
        rename(work_ / "link", link);
    };
    try {
        create_directory(work_ / "old");
        for (const std::string& name : names) {
            if (exists(path() / name)) create_hard_link(path() / name, work_ / "old" / name);
        }
        point(work_ / "current", "old");
    } catch (const fs::filesystem_error& error) {
        if (error.code().value() == ENOSPC || error.code().value() == EDQUOT) throw;
        // A file system with no links, such as FAT. There a folder is complete if it has a summary.
        remove(path() / kSummary);
        for (const std::string& name : names) {
            if (name != kSummary) move_out(work_ / "new", path(), name);
        }
        move_out(work_ / "new", path(), kSummary);
        return;
    }
    for (const std::string& name : names) point(path() / name, fs::path(kCurrent) / name);
    point(work_ / "current", "new");
}

/// Replaces the links by the files that they show, and drops all others.
void ResultFolder::settle() const {
    if (!exists(symlink_status(work_))) return;
    std::vector<std::string> linked;
    for (const fs::directory_entry& entry : fs::directory_iterator(path())) {
        const fs::path name = entry.path().filename();
        if (entry.is_symlink() && read_symlink(entry) == kCurrent / name) linked.push_back(name);
    }
    for (const std::string& name : linked) move_out(path() / kCurrent, path(), name);
    remove_all(work_);
}

}  // namespace throng
