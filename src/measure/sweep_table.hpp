// sweep.csv: one row a run, written as the runs finish.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/files.hpp"
#include "measure/sweep_plan.hpp"

namespace throng {

/// Turns results into rows. Its columns are the run, its seed, the varied keys, and the figures with `error`.
class SweepColumns {
public:
    /// `example` holds the figures of any run of the sweep.
    SweepColumns(const SweepPlan& plan, const Figures& example);

    std::string head() const;
    std::string row(size_t run, const Figures& figures) const;
    std::string failed_row(size_t run, std::string_view why) const;

    std::span<const std::string> figure_names() const { return figure_names_; }
    /// Nothing if the run failed or the figure is not a number.
    std::optional<double> number_in(const std::string& row, std::string_view figure) const;
    bool has_failed(const std::string& row) const { return !cell_in(row, before_error_).empty(); }

private:
    std::string row_start(size_t run) const;
    std::string joined(const std::string& start, std::vector<std::string> cells,
                       const std::string& error) const;
    /// `index` counts from the first figure.
    std::string cell_in(const std::string& row, size_t index) const;

    const SweepPlan& plan_;
    std::vector<std::string> figure_names_;
    size_t before_error_ = 0;
};

/// What must be the same for rows to share a table.
struct SweepSignature {
    std::string machine;  ///< one line of options
    std::string runs;
};

class SweepTable {
public:
    /// Takes up the whole rows of a file that a sweep with the same `signature` left. Throws InputError if
    /// the file is another sweep's.
    SweepTable(std::string path, const std::string& signature_path, const SweepSignature& signature,
               std::string head);

    /// The row is in the file when this returns.
    void add(const std::string& row);
    /// Puts the file's rows in order.
    void finish();
    /// By run.
    const std::map<size_t, std::string>& rows() const { return rows_; }

private:
    void resume(const std::string& signature_path, const SweepSignature& signature);
    void take_up(const std::string& row);

    std::string path_;
    std::string head_;
    std::map<size_t, std::string> rows_;
    std::optional<OutputFile> file_;
};

/// `figure` against the first varied key: the mean over the seeds, with a bar from the least to the greatest.
std::string sweep_chart(const SweepPlan& plan, const SweepColumns& columns, const SweepTable& table,
                        const std::string& figure);

}  // namespace throng
