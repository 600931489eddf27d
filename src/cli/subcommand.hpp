// How a command declares its options. The parser, --help and the manual page all work from these.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/params.hpp"

namespace throng {

enum ExitStatus : uint8_t { Success, RunFailed, BadInput };

struct Option {
    std::string name;   ///< "--seconds", or a word in capitals for a positional argument
    std::string value;  ///< what the help calls its value; empty for a flag
    std::string help;
    std::function<void(const std::string&)> take;  ///< called for each use; may throw InputError
    bool repeats = false;
};

/// The fields that its options are bound to must live as long as `run` does.
struct Subcommand {
    std::string name;
    std::string help;
    std::vector<Option> options;
    std::function<ExitStatus()> run;

    void flag(std::string option, bool& field, std::string about);
    void text(std::string option, std::string value, std::string& field, std::string about);
    /// `names` are those of the enum's values, in order.
    template <class Enum>
    void choice(const std::string& option, Enum& field, std::span<const std::string_view> names,
                std::string_view about) {
        ParamTable table;
        table.add_choice(option, field, {names.begin(), names.end()}, {.help = about});
        add(table.all().front(), "");
    }
    /// `range.help` is its help.
    void number(std::string option, std::string value, Param::Field field, const ParamInfo& range);
    /// The option is named by the key. The values of a choice stand for themselves.
    void add(const Param& param, std::string value);
    /// The first that is given, of the options from place `first` on, leaves its name in `used`.
    void note_first_use(size_t first, std::string& used);
};

Subcommand window_command();
Subcommand run_command();
Subcommand check_command();
Subcommand stress_command();
Subcommand bench_command();
Subcommand sweep_command();
Subcommand params_command();
Subcommand scenes_command();
Subcommand devices_command();

/// Runs the command that the arguments name, or else the first one.
ExitStatus parse_and_run(std::span<const Subcommand> commands, std::vector<std::string> arguments);

}  // namespace throng
