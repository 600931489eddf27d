// The results of `throng bench`: as a table, as JSON, and beside those of an earlier run.
#pragma once

#include <string>
#include <vector>

#include "measure/measure.hpp"

namespace throng {

struct BenchResult {
    std::string workload;
    int threads = 0;
    double median_rate = 0;  ///< updates a second, over the repeats
    double lowest_rate = 0;
    double highest_rate = 0;
    Measurement typical;  ///< the repeat in the middle, with the steps of all repeats
};

BenchResult combine_repeats(std::string workload, int threads, std::vector<Measurement> repeats);

std::string bench_table_head();
std::string bench_table_row(const BenchResult& result);
std::string bench_json(const std::vector<BenchResult>& results);
bool is_bench_json(std::string_view start);

/// The names, rates and hashes in a file that bench_json() wrote. Throws InputError if it is anything else.
std::vector<BenchResult> read_bench_json(const std::string& path);

/// A change counts if the ranges of the repeats do not meet, and the medians differ by more than 5%.
std::string bench_comparison(const std::vector<BenchResult>& old_results,
                             const std::vector<BenchResult>& results);

}  // namespace throng
