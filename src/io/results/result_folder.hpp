// A folder that holds the complete results of one run, whenever the next run is killed.
#pragma once

#include <map>
#include <set>

#include "core/report.hpp"
#include "io/results/output_folder.hpp"

namespace throng {

/// The new results are drafted in a hidden folder, and `commit` puts them in the place of the earlier ones
/// all at once. A hidden list names each run's files, so that those of the user are left alone.
class ResultFolder : public OutputFolder {
public:
    /// Also clears what a killed run has left.
    ResultFolder(std::filesystem::path folder, std::vector<std::string> inputs);
    ResultFolder(const ResultFolder&) = delete;
    ResultFolder& operator=(const ResultFolder&) = delete;
    ~ResultFolder();

    /// Whether the name belongs to something that is no earlier result.
    bool holds_other(const std::string& name) const;
    /// Where to write that result. Throws InputError if it could not take its place.
    std::string draft_of(const std::string& name);
    /// Returns warnings.
    Messages commit();

private:
    void read_list();
    /// Those of the earlier run's files that no draft will replace.
    std::set<std::string> leftovers(const std::set<std::string>& drafted, Messages& warnings) const;
    void switch_all(const std::set<std::string>& names) const;
    void settle() const;

    std::filesystem::path work_;
    std::map<std::string, std::string> earlier_;  ///< the earlier run's files, each with its fingerprint
    std::map<std::string, PartFile> redirected_;  ///< names that the user has made a link or a pipe
};

}  // namespace throng
