#include "measure/sweep_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/csv.hpp"
#include "io/results/chart.hpp"
#include "io/results/summary.hpp"

namespace throng {
namespace {

constexpr size_t kLargestSweepTable = size_t{2} << 30U;

/// Figures that the first release lacked follow `error`, so that no column that a script knows has moved.
bool precedes_error(const std::string& figure) {
    constexpr std::array kLater{"traffic.unfinished",
                                "traffic.mean_unfinished_seconds",
                                "traffic.mean_depart_delay_seconds",
                                "traffic.mean_standing_seconds",
                                "traffic.mean_journey_seconds",
                                "traffic.total_journey_seconds",
                                "traffic.detectors.",
                                "walkers.stuck",
                                "walkers.out_"};
    return std::ranges::none_of(kLater, [&](const char* it) { return figure.starts_with(it); });
}

std::string value_cell(const ParamValue& value) {
    return std::holds_alternative<double>(value) ? to_text(value) : csv_cell(plain_text(value));
}

/// Names the line of the chart that a run belongs to, by the varied keys after the first.
std::string series_name(const SweepPlan& plan, size_t run) {
    std::string name;
    for (size_t i = 1; plan.is_grid() && i < plan.variations().size(); ++i) {
        const std::string& key = plan.variations()[i].key;
        name += fmt::format("{}{} {}", i > 1 ? ", " : "", key.substr(key.find('.') + 1),
                            plain_text(plan.value_of(run, i)));
    }
    return name;
}

double chart_x(const SweepPlan& plan, size_t run) {
    if (plan.variations().empty()) return plan.seed_of(run);
    const ParamValue value = plan.value_of(run, 0);
    const std::vector<ParamValue>& values = plan.variations().front().values;
    return std::holds_alternative<double>(value)
               ? std::get<double>(value)
               : static_cast<double>(std::ranges::find(values, value) - values.begin());
}

}  // namespace

SweepColumns::SweepColumns(const SweepPlan& plan, const Figures& example) : plan_(plan) {
    // Only timings may differ from one machine or rank to another.
    constexpr std::array kOfTheMachine{"threads", "simd", "peak_rss_mb", "waves.backend", "waves.device"};
    for (const Figure& figure : example) {
        if (!figure.name.starts_with("stages.") && std::ranges::count(kOfTheMachine, figure.name) == 0)
            figure_names_.push_back(figure.name);
    }
    before_error_ =
        figure_names_.size() - std::ranges::stable_partition(figure_names_, precedes_error).size();
}

std::string SweepColumns::joined(const std::string& start, std::vector<std::string> cells,
                                 const std::string& error) const {
    cells.insert(cells.begin() + static_cast<ptrdiff_t>(before_error_), error);
    return fmt::format("{}{}", start, fmt::join(cells, ","));
}

std::string SweepColumns::head() const {
    std::string head = "run,seed,";
    for (const Variation& variation : plan_.variations()) head += variation.key + ",";
    std::vector<std::string> cells;
    for (const std::string& name : figure_names_) {
        // A count that is both varied and reported needs two names.
        const bool varied = std::ranges::count(plan_.variations(), name, &Variation::key) > 0;
        cells.push_back(csv_cell(varied ? name + "_at_end" : name));
    }
    return joined(head, cells, "error");
}

std::string SweepColumns::row_start(size_t run) const {
    std::string row = fmt::format("{},{},", run, plan_.seed_of(run));
    for (size_t i = 0; i < plan_.variations().size(); ++i) row += value_cell(plan_.value_of(run, i)) + ",";
    return row;
}

std::string SweepColumns::row(size_t run, const Figures& figures) const {
    std::vector<std::string> cells;
    for (const std::string& name : figure_names_) {
        const auto figure = std::ranges::find(figures, name, &Figure::name);
        cells.push_back(figure == figures.end() ? "" : figure_text(*figure));
    }
    return joined(row_start(run), cells, "");
}

std::string SweepColumns::failed_row(size_t run, std::string_view why) const {
    std::string line(why);
    std::ranges::replace(line, '\n', ' ');
    return joined(row_start(run), std::vector<std::string>(figure_names_.size()), csv_cell(line));
}

std::string SweepColumns::cell_in(const std::string& row, size_t index) const {
    const std::vector<std::string> cells = csv_cells(row);
    const size_t column = 2 + plan_.variations().size() + index;
    return column < cells.size() ? cells[column] : "";
}

std::optional<double> SweepColumns::number_in(const std::string& row, std::string_view figure) const {
    const auto index = static_cast<size_t>(std::ranges::find(figure_names_, figure) - figure_names_.begin());
    return parse_number(cell_in(row, index < before_error_ ? index : index + 1));
}

SweepTable::SweepTable(std::string path, const std::string& signature_path, const SweepSignature& signature,
                       std::string head)
    : path_(std::move(path)), head_(std::move(head)) {
    if (std::filesystem::exists(path_)) resume(signature_path, signature);
    replace_file(signature_path, signature.machine + '\n' + signature.runs);
    finish();
    file_.emplace(path_, OutputFile::Mode::Append);
}

void SweepTable::resume(const std::string& signature_path, const SweepSignature& signature) {
    const std::string text = read_whole(path_, kLargestSweepTable);
    const std::vector<std::string_view> rows = csv_rows(text);
    const std::string stored =
        std::filesystem::exists(signature_path) ? read_whole(signature_path, kLargestSweepTable) : "";
    const std::string machine = stored.substr(0, stored.find('\n'));
    if (machine.starts_with("--simd") && machine != signature.machine) {
        throw InputError(
            "the rows of {} were made with {}, and cannot be mixed with those of {}: give the same options, "
            "or "
            "name another folder with --out",
            path_, machine, signature.machine);
    }
    if (rows.front() != head_ || stored != signature.machine + '\n' + signature.runs) {
        throw InputError(
            "{} is from another sweep, or its input has changed: remove that sweep's files, or name another "
            "folder with --out",
            path_);
    }
    for (size_t i = 1; i + 1 < rows.size(); ++i)
        take_up(std::string(rows[i]));  // the last was cut short, or is empty
}

void SweepTable::take_up(const std::string& row) {
    const std::optional<double> run = parse_number(row.substr(0, row.find(',')));
    if (!run || *run < 0 || *run > SweepPlan::kMostRuns)
        throw InputError("{}: a row does not begin with its run's number: {}", path_, row.substr(0, 40));
    rows_[static_cast<size_t>(*run)] = row;
}

void SweepTable::add(const std::string& row) {
    take_up(row);
    if (!file_) return;  // a row would run on from the one that was cut short
    try {
        file_->print("{}\n", row);
        file_->flush();
    } catch (const std::runtime_error&) {
        file_.reset();
        throw;
    }
}

void SweepTable::finish() {
    file_.reset();
    std::string text = head_ + "\n";
    for (const auto& [run, row] : rows_) text += row + "\n";
    replace_file(path_, text);
}

std::string sweep_chart(const SweepPlan& plan, const SweepColumns& columns, const SweepTable& table,
                        const std::string& figure) {
    std::map<std::string, std::map<double, std::vector<double>>> results;
    for (const auto& [run, row] : table.rows()) {
        if (const std::optional<double> number = columns.number_in(row, figure))
            results[series_name(plan, run)][chart_x(plan, run)].push_back(*number);
    }
    Chart chart{.title = "Mean over the seeds, with bars from the least to the greatest",
                .x_label = "seed",
                .y_label = figure};
    if (!plan.variations().empty()) {
        chart.x_label = plan.variations().front().key;
        for (const ParamValue& value : plan.variations().front().values) {
            if (!std::holds_alternative<double>(value)) chart.x_names.push_back(plain_text(value));
        }
    }
    for (const auto& [name, points] : results) {
        ChartSeries& series = chart.series.emplace_back(
            ChartSeries{.name = name, .joined = plan.is_grid() && chart.x_names.empty()});
        for (const auto& [x, numbers] : points) {
            const double mean =
                std::accumulate(numbers.begin(), numbers.end(), 0.0) / static_cast<double>(numbers.size());
            series.points.push_back({x, mean, std::ranges::min(numbers), std::ranges::max(numbers)});
        }
    }
    return chart_svg(chart);
}

}  // namespace throng
