#include "cli/manual.hpp"

#include <fmt/core.h>

namespace throng {
namespace {

constexpr const char* kManualHead = R"(.TH THRONG 1 "" "throng )" THRONG_VERSION R"("
.SH NAME
throng \- a real-time simulator of a living city
.SH SYNOPSIS
.B throng
.RI [ COMMAND "] [" INPUT "] [" OPTION ...]
.SH DESCRIPTION
Throng simulates traffic on real maps, flocks, crowds, and waves that they hear.
With no command it opens the window.
.I INPUT
is a scenario, an OpenStreetMap file, a SUMO scenario or network, a snapshot, a recording, or the name of a
built-in scene.
.SH COMMANDS
)";

constexpr const char* kManualFoot = R"(.SH EXIT STATUS
0 on success, 1 if the run failed, 2 for bad usage or input.
.SH FILES
.TP
.I summary.json, trips.csv, roads.csv, roads.geojson, detectors.csv
Under \-\-out: the summary, each finished trip, each road's counts, delay and queue by the minute, the roads as a
layer for a GIS, and the detectors' intervals.
The outputs that a SUMO scenario names are written there too, and nowhere else.
.TP
.I $XDG_CONFIG_HOME/throng/presets
The presets saved in the window.
.SH EXAMPLES
.nf
throng helsinki.osm.pbf
throng run town \-\-seconds 300 \-\-check \-\-out results \-\-sample 1
throng sweep ring \-\-vary traffic.brake_distance=20:80:10 \-\-seeds 5
throng sweep study.toml \-\-seeds 5 \-\-keep\-results \-\-out before
.fi
.SH SEE ALSO
The manual, in share/doc/throng under the prefix that Throng is installed in.
)";

std::string roff_text(std::string_view text) {
    std::string escaped = "\\&";  // so that a leading dot or apostrophe is no request
    for (const char letter : text) {
        if (letter == '-' || letter == '\\') escaped += '\\';
        escaped += letter == '\\' ? 'e' : letter;
    }
    return escaped;
}

}  // namespace

std::string manual_page(std::span<const Subcommand> commands) {
    std::string page = kManualHead;
    for (const Subcommand& command : commands) {
        page += fmt::format(".SS throng {}\n{}.\n", command.name, roff_text(command.help));
        for (const Option& option : command.options) {
            page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff_text(option.name),
                                roff_text(option.value), roff_text(option.help));
        }
    }
    return page + kManualFoot;
}

}  // namespace throng
