#include "io/results/output_folder.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/files.hpp"

namespace throng {
namespace {

bool is_one_of(const std::vector<std::string>& files, const std::string& path) {
    return std::ranges::any_of(files, [&](const std::string& file) {
        std::error_code missing;
        return std::filesystem::equivalent(file, path, missing);
    });
}

std::filesystem::path made_folder(std::filesystem::path path) {
    std::error_code error;
    std::filesystem::create_directories(path, error);
    if (error) throw InputError("cannot make the folder {}: {}", path.string(), error.message());
    return path;
}

}  // namespace

OutputFolder::OutputFolder(std::filesystem::path path, std::vector<std::string> inputs)
    : path_(made_folder(std::move(path))), inputs_(std::move(inputs)), lock_(path_) {
    if (lock_.is_held_by_another()) {
        throw InputError("another run is writing into {}: wait for it, or name another folder with --out",
                         path_.string());
    }
}

bool OutputFolder::holds_input(std::string_view name) const {
    return is_one_of(inputs_, path_ / name);
}

std::string OutputFolder::report_path(std::string_view name, bool (*is_report)(std::string_view)) const {
    std::string path = writable_path(name);
    refuse_to_replace_other(path, "result of Throng's", is_report);
    return path;
}

std::string OutputFolder::writable_path(std::string_view name) const {
    std::string path = path_ / name;
    refuse_to_replace(inputs_, path);
    require_writable(path);
    return path;
}

void refuse_to_replace(const std::vector<std::string>& inputs, const std::string& path) {
    if (is_one_of(inputs, path))
        throw InputError("{} is an input of this run, and will not be written over", path);
}

}  // namespace throng
