#include "io/scenario/tables.hpp"

#include "core/angle.hpp"
#include "core/error.hpp"

namespace throng {
namespace {

/// Besides `time`, a [[set]] takes any parameter that can change during a run.
void declare_changes(Fields& fields, SetParams& set) {
    if (fields.reading()) {
        for (const DocumentField& field : fields.entry().fields) {
            if (field.key != "time") set.changes.push_back({field.key});
        }
    }
    Params params;
    const ParamTable table = table_of(params);
    for (SetParam& change : set.changes) {
        fields.required(change.key, change.value);
        const Param& param = table.at(change.key);
        if (param.info().restart)
            throw InputError("{} shapes the run, so it cannot change during it", change.key);
        param.set(change.value);
    }
}

}  // namespace

void declare_time(Fields& fields, double& time) {
    if (fields.reading() || time != 0) fields.optional("time", time, kAnyTime);
}

void declare_angle(Fields& fields, std::string_view key, std::optional<double>& angle) {
    std::optional<double> typed;
    if (angle) typed = std::round(degrees(*angle) * 1e9) / 1e9;  // so that 30 is saved as 30 again
    fields.optional(key, typed, {.unit = "°", .min = -360, .max = 360});
    if (fields.reading() && typed) angle = radians(*typed);
}

const std::vector<Table>& all_tables() {
    static const std::vector<Table> tables = [] {
        std::vector<Table> all;
        add_drawn_tables(all);
        add_world_tables(all);
        add_wave_tables(all);
        add_player_tables(all);
        add_crowd_tables(all);
        add_traffic_tables(all);
        add_demand_tables(all);
        all.push_back(event_table<Command>("set", declare_changes));
        return all;
    }();
    return tables;
}

}  // namespace throng
