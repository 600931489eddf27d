// When the vehicles of a flow depart.
#include <algorithm>

#include "io/sumo/departures.hpp"

namespace throng::sumo {
namespace {

constexpr double kDay = 86'400;  // s
constexpr Range kFlowPeriods{1e-3, 1e9};

/// `count` is below 0 if the flow gives none.
void take_pace(const XmlElement& flow, double count, double step_length, Departure& departure) {
    constexpr std::array kRates{"period", "vehsPerHour", "perHour", "probability"};
    if (std::ranges::count_if(kRates, [&](const char* name) { return flow.has(name); }) > 1)
        flow.fail("flow '{}' takes only one of period, vehsPerHour and probability", departure.id);
    const double hourly =
        number(flow, flow.has("perHour") ? "perHour" : "vehsPerHour", {0, 3600 / kFlowPeriods.low}, -1);
    const std::vector<std::string_view> period = words(flow["period"], "()");
    if (period.size() == 2 && period[0] == "exp") {
        departure.rate = parse_number(period[1]).value_or(-1);
        if (departure.rate <= 0 || departure.rate > 1 / kFlowPeriods.low)
            flow.fail("period=\"{}\" has no usable rate", flow["period"]);
    } else if (flow.has("probability")) {
        departure.rate = number(flow, "probability", {0, 1});
        departure.draw_period = step_length;
    } else if (flow.has("period") || hourly > 0) {
        departure.period = seconds(flow, "period", kFlowPeriods, 3600 / hourly);
    } else if (count > 0) {
        // However short its time is, all of them set off.
        departure.end = std::max(departure.end, departure.time + count * kFlowPeriods.low);
        departure.period = (departure.end - departure.time) / count;
    } else if (count < 0 && hourly < 0) {
        flow.fail("flow '{}' needs a period, vehsPerHour, a probability or a number", departure.id);
    }
}

}  // namespace

bool take_repeats(const XmlElement& flow, const std::optional<Period>& interval,
                  const Configuration& configuration, Departure& departure) {
    const double given = number(flow, "number", kNotNegative, -1);
    if (given != std::floor(given)) flow.fail("number=\"{}\" is no whole number", flow["number"]);
    departure.end = seconds(flow, "end", {departure.time, kNotNegative.high},
                            interval.value_or(configuration.period).end.value_or(departure.time + kDay));
    take_pace(flow, given, configuration.step_length, departure);
    const double scale = configuration.scale;
    const double count = std::min(std::round(given * scale), kNotNegative.high);
    if (scale == 0 || (given >= 0 && count == 0) || departure.rate + departure.period == 0) return false;
    departure.rate = std::min(departure.rate * scale, 1 / kFlowPeriods.low);
    if (departure.rate * departure.draw_period > 1) departure.draw_period = 0;
    if (departure.period > 0)
        departure.period = std::clamp(departure.period / scale, kFlowPeriods.low, kFlowPeriods.high);
    if (given < 0) return true;
    // The number outlasts the usual end, but not that of an interval.
    if (!flow.has("end") && !interval) departure.end = kNotNegative.high;
    if (departure.period > 0)
        departure.end = std::min(departure.end, departure.time + (count - 0.5) * departure.period);
    if (departure.rate > 0) departure.count = static_cast<uint32_t>(count);
    return true;
}

}  // namespace throng::sumo
