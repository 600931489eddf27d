// The files that a run writes under --out.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "io/results/result_folder.hpp"
#include "io/results/summary.hpp"

namespace throng {

struct ResultOptions {
    std::string folder;
    double sample_seconds = 0;               ///< between samples of trajectories; 0 for none
    bool lat_lon = false;                    ///< add latitude and longitude to places
    bool pedpy = false;                      ///< also PedPy's trajectory text
    bool sumo = false;                       ///< also SUMO's FCD and tripinfo XML
    std::vector<std::string> other_outputs;  ///< of the run, whose paths no result may take
};

/// Writes one file, or a few that belong together.
class ResultWriter {
public:
    ResultWriter() = default;
    ResultWriter(const ResultWriter&) = delete;
    ResultWriter& operator=(const ResultWriter&) = delete;
    virtual ~ResultWriter() = default;

    virtual void after_step(Simulation& /*simulation*/) {}
    /// At the start, and then every `sample_seconds`.
    virtual void sample(Simulation& /*simulation*/) {}
    /// Must flush, so that a failed write is reported.
    virtual void finish(Simulation& simulation) = 0;
};

class Results {
public:
    /// Makes the folder and opens the drafts. Throws InputError if that cannot be done.
    Results(Simulation& simulation, ResultOptions options);

    void after_step(Simulation& simulation);
    /// Only now do the files replace those of an earlier run.
    void finish(Simulation& simulation, const Summary& summary = {});

    const ResultOptions& options() const { return options_; }
    /// Where to write a file of the folder. Throws InputError if it would replace anything but a result.
    std::string path_of(std::string_view name);
    /// For a file that an input has named. It lies in the folder whatever the name says, and gets another
    /// name, with a warning, if that one is taken.
    std::string free_path_for(std::string_view wanted, Simulation& simulation);
    template <class Writer, class... Args>
    void add(Args&&... args) {
        writers_.push_back(std::make_unique<Writer>(std::forward<Args>(args)...));
    }

private:
    void sample_if_due(Simulation& simulation);
    bool is_free(const std::string& name) const;

    ResultOptions options_;
    std::optional<ResultFolder> folder_;  ///< until the end
    std::set<std::string> taken_;         ///< names in lower case, since some file systems know no other
    std::string summary_path_;
    std::vector<std::unique_ptr<ResultWriter>> writers_;
    double start_time_;
    double samples_taken_ = 0;
};

/// trajectories.csv and trips.csv.
void add_agent_results(Results& results, Simulation& simulation);
/// roads.csv and roads.geojson.
void add_road_results(Results& results, Simulation& simulation);
/// detectors.csv.
void add_detector_results(Results& results, Simulation& simulation);
/// lines.csv, areas.csv and pedpy.txt.
void add_crowd_results(Results& results, Simulation& simulation);
/// heard.csv, waves.json and the exposure map.
void add_wave_results(Results& results, Simulation& simulation);

/// Throws InputError if the options ask for latitudes, and the map has none.
void require_projection(const ResultOptions& options, const Simulation& simulation);

/// Throws InputError if two outputs, of which either may be empty, would be one file.
void refuse_to_share(const std::string& path, const std::string& other);

/// A reading of the clock without the rounding errors that summing the steps left in it.
double tidy_time(double seconds);

}  // namespace throng
