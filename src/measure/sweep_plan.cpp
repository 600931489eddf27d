#include "measure/sweep_plan.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "io/scenario/scenario_file.hpp"

namespace throng {
namespace {

ParamValue checked_value(const Param& param, const ParamValue& value) {
    param.set(value);
    return param.get();
}

void parse_range(const Param& param, const std::vector<std::string_view>& parts, Variation& variation) {
    if (parts.size() > 3) throw InputError("write a range as FROM:TO:STEP");
    variation.from = std::get<double>(checked_value(param, std::string(parts[0])));
    variation.to = std::get<double>(checked_value(param, std::string(parts[1])));
    if (variation.from > variation.to) throw InputError("the range ends before it begins");
    if (parts.size() == 2) return;
    const double step = parse_number(parts[2]).value_or(0);
    const double steps = (variation.to - variation.from) / step;
    if (step <= 0 || steps > SweepPlan::kMostRuns)
        throw InputError("the step must be a number above 0 that gives at most {} values",
                         SweepPlan::kMostRuns);
    for (int i = 0; i <= steps + 1e-9; ++i) {
        // Through text, so that 0.1 + 2 × 0.1 is 0.3.
        variation.values.push_back(checked_value(param, fmt::format("{:.12g}", variation.from + i * step)));
    }
}

void parse_list(const Param& param, std::string_view list, Variation& variation) {
    const bool pairs = param.kind() == ParamKind::Pair;
    for (std::string_view item : split_at(list, pairs ? ']' : ',')) {
        if (pairs) item = item.substr(std::min(item.size(), item.find('[') + 1));
        if (!pairs || !item.empty())
            variation.values.push_back(checked_value(param, std::string(trimmed(item))));
    }
    if (variation.values.empty()) throw InputError("it has no values");
}

}  // namespace

Variation parse_variation(const std::string& typed) {
    Variation variation;
    blame("--vary " + typed, [&] {
        const size_t equals = typed.find('=');
        if (equals == std::string::npos) throw InputError("write it as KEY=FROM:TO:STEP or KEY=A,B,C");
        Params params;
        const ParamTable table = table_of(params);
        const Param& param = table.at(trimmed(typed.substr(0, equals)));
        if (param.key() == "seed") throw InputError("use --seeds N, and --seed for the first of them");
        variation.key = param.key();
        variation.whole = param.kind() == ParamKind::Integer;
        const std::string_view values = std::string_view(typed).substr(equals + 1);
        const std::vector<std::string_view> parts = split_at(values, ':');
        if (parts.size() > 1 && std::holds_alternative<double>(param.get())) {
            parse_range(param, parts, variation);
        } else {
            parse_list(param, values, variation);
        }
    });
    return variation;
}

SweepPlan::SweepPlan(std::vector<Variation> variations, int samples, int first_seed, int seeds)
    : variations_(std::move(variations)),
      samples_(static_cast<size_t>(samples)),
      first_seed_(first_seed),
      seeds_(static_cast<size_t>(seeds)) {
    for (const Variation& variation : variations_) {
        if (std::ranges::count(variations_, variation.key, &Variation::key) > 1)
            throw InputError("--vary names {} twice", variation.key);
        if (is_grid() && variation.values.empty())
            throw InputError("--vary {}: a range needs a step, as in FROM:TO:STEP, or --random N",
                             variation.key);
        points_ = std::min(points_ * variation.values.size(), kMostRuns + 1);
    }
    if (!is_grid()) points_ = samples_;
    if (runs() > kMostRuns)
        throw InputError("the sweep has more than {} runs: take wider steps, or --random N", kMostRuns);
    if (first_seed > INT32_MAX - seeds) throw InputError("the seeds would pass {}", INT32_MAX);
}

ParamValue SweepPlan::value_of(size_t run, size_t variation) const {
    const Variation& own = variations_[variation];
    size_t point = point_of(run);
    if (is_grid()) {
        for (size_t later = variation + 1; later < variations_.size(); ++later)
            point /= variations_[later].values.size();
        return own.values[point % own.values.size()];
    }
    Random random(static_cast<uint64_t>(first_seed_), "sweep", point, variation);
    if (!own.values.empty()) return own.values[random.below(static_cast<uint32_t>(own.values.size()))];
    if (own.whole) return std::floor(random.uniform(own.from, own.to + 1));
    return std::clamp(*parse_number(fmt::format("{:.6g}", random.uniform(own.from, own.to))), own.from,
                      own.to);
}

std::vector<Override> SweepPlan::overrides_of(size_t run) const {
    std::vector<Override> overrides{{{"seed", static_cast<double>(seed_of(run))}, "--seeds"}};
    for (size_t i = 0; i < variations_.size(); ++i) {
        const SetParam setting{variations_[i].key, value_of(run, i)};
        overrides.push_back({setting, fmt::format("{}={}", setting.key, plain_text(setting.value))});
    }
    return overrides;
}

std::string plain_text(const ParamValue& value) {
    const auto* text = std::get_if<std::string>(&value);
    return text ? *text : to_text(value);
}

}  // namespace throng
