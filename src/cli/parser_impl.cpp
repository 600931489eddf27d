// Hands the commands' declarations to CLI11.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "cli/manual.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace throng {
namespace {

void declare_option(CLI::App& app, const Option& option) {
    if (option.value.empty() && option.name.starts_with('-')) {
        app.add_flag_callback(option.name, [&option] { option.take(""); }, option.help);
        return;
    }
    const auto take_each = [&option](const CLI::results_t& values) {
        std::ranges::for_each(values, option.take);
        return true;
    };
    app.add_option(option.name, CLI::callback_t(take_each), option.help)
        ->option_text(option.value.empty() ? " " : option.value)
        ->multi_option_policy(option.repeats ? CLI::MultiOptionPolicy::TakeAll
                                             : CLI::MultiOptionPolicy::TakeLast);
}

void refuse_leftovers(const CLI::App& app, const Subcommand& command) {
    const std::vector<std::string> leftovers = app.remaining();
    if (leftovers.empty()) return;
    std::vector<std::string_view> known;
    known.reserve(command.options.size());
    for (const Option& option : command.options) known.emplace_back(option.name);
    const std::string word = leftovers.front().substr(0, leftovers.front().find('='));
    const std::string hint = word.starts_with('-') ? suggestion(word, known) : "";
    throw InputError("'throng {}' does not take '{}'{}", command.name, word,
                     hint.empty() ? "; see --help" : hint);
}

/// "throng rnu town" would otherwise be taken for a window with two inputs.
void refuse_misspelt_command(std::span<const Subcommand> commands,
                             const std::vector<std::string>& arguments) {
    if (arguments.size() < 2 || arguments[0].starts_with('-') || arguments[1].starts_with('-')) return;
    std::vector<std::string_view> names;
    for (const Subcommand& command : commands) names.emplace_back(command.name);
    throw InputError("unknown command '{}'{}", arguments[0], suggestion(arguments[0], names));
}

}  // namespace

ExitStatus parse_and_run(std::span<const Subcommand> commands, std::vector<std::string> arguments) {
    CLI::App app(
        "Throng simulates a living city: traffic on real maps, flocks, crowds, and waves that they hear.\n"
        "With no command it opens the window: 'throng [INPUT]'.",
        "throng");
    app.set_version_flag("--version", "throng " THRONG_VERSION);
    app.add_flag_callback(
        "--man", [&] { throw CLI::CallForVersion(manual_page(commands), 0); }, "Print the manual page");
    app.footer(
        "'throng COMMAND --help' lists a command's options.\nExit status: 0 success, 1 the run failed, 2 bad "
        "usage or input.");
    app.require_subcommand(1);
    for (const Subcommand& command : commands) {
        CLI::App* sub = app.add_subcommand(command.name, command.help)->allow_extras()->footer("");
        for (const Option& option : command.options) declare_option(*sub, option);
    }

    const std::string first = arguments.empty() ? "" : arguments.front();
    auto chosen = std::ranges::find(commands, first, &Subcommand::name);
    if (chosen == commands.end() && first != "-h" && first != "--help" && first != "--version" &&
        first != "--man") {
        refuse_misspelt_command(commands, arguments);
        chosen = commands.begin();
        arguments.insert(arguments.begin(), chosen->name);
    }
    try {
        std::ranges::reverse(arguments);  // as CLI11 wants them
        app.parse(arguments);
    } catch (const CLI::Success& help) {
        app.exit(help);
        return Success;
    } catch (const CLI::ParseError& error) {
        throw InputError("{}; see --help", error.what());
    }
    refuse_leftovers(*app.get_subcommands().front(), *chosen);
    return chosen->run();
}

}  // namespace throng
