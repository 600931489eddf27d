// throng params: the parameter table, for people and for programs.
#include "sim/params.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/subcommand.hpp"
#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "core/text.hpp"

namespace throng {
namespace {

struct ParamsOptions {
    std::string filter;
    bool json = false;
    bool markdown = false;
};

bool has_range(const Param& param) {
    return param.kind() == ParamKind::Number || param.kind() == ParamKind::Integer ||
           param.kind() == ParamKind::Pair;
}

std::string range_text(const Param& param) {
    if (param.kind() == ParamKind::Choice) return fmt::format("{}", fmt::join(param.choices(), ", "));
    if (param.kind() == ParamKind::Flag) return "true, false";
    if (!has_range(param)) return "text";
    return std::string(
        trimmed(fmt::format("{:.10g} to {:.10g} {}", param.info().min, param.info().max, param.info().unit)));
}

std::string default_text(const Param& param) {
    return param.kind() == ParamKind::Number ? fmt::format("{:.6g}", std::get<double>(param.get()))
                                             : to_text(param.get());
}

void print_params_json(const std::vector<Param>& params) {
    using Json = nlohmann::ordered_json;
    Json list = Json::array();
    for (const Param& param : params) {
        Json& item = list.emplace_back(Json{{"key", param.key()},
                                            {"unit", param.info().unit},
                                            {"help", param.info().help},
                                            {"live", !param.info().restart}});
        item["default"] = std::visit(Overloaded{[](Point pair) { return Json{pair.x, pair.y}; },
                                                [](const auto& value) { return Json(value); }},
                                     param.get());
        if (has_range(param))
            item.update({{"min", param.info().min},
                         {"max", param.info().max},
                         {"integer", param.kind() == ParamKind::Integer}});
        if (param.kind() == ParamKind::Choice)
            item["choices"] = std::vector(param.choices().begin(), param.choices().end());
    }
    fmt::print("{}\n", list.dump(2));
}

void print_params_markdown(const std::vector<Param>& params) {
    fmt::print(
        "# Parameters\n\nEach is a key of a [scenario](scenarios.md), a value for `--set` and a control in "
        "the window. One marked †\n"
        "shapes the run, and cannot change during it. `throng params --markdown` writes this page.\n");
    std::string_view section = "?";
    for (const Param& param : params) {
        const std::string_view key = param.key();
        const size_t dot = key.find('.');
        if (const std::string_view own = key.substr(0, dot == std::string_view::npos ? 0 : dot);
            own != section) {
            section = own;
            fmt::print("\n## {}\n\n| key | default | range | meaning |\n|---|---|---|---|\n",
                       own.empty() ? "Top level" : fmt::format("[{}]", own));
        }
        fmt::print("| `{}`{} | {} | {} | {} |\n", key.substr(dot + 1), param.info().restart ? " †" : "",
                   default_text(param), range_text(param), param.info().help);
    }
}

ExitStatus print_params(const ParamsOptions& options) {
    Params defaults;
    const ParamTable table = table_of(defaults);
    std::vector<Param> params;
    for (const Param& param : table.all()) {
        if (param.key().find(lower_case(options.filter)) != std::string::npos) params.push_back(param);
    }
    if (params.empty()) throw InputError("no key holds '{}'", options.filter);
    if (options.json) {
        print_params_json(params);
    } else if (options.markdown) {
        print_params_markdown(params);
    } else {
        for (const Param& param : params)
            fmt::print("{} = {}  ({})\n    {}\n", param.key(), default_text(param), range_text(param),
                       param.info().help);
    }
    return Success;
}

}  // namespace

Subcommand params_command() {
    const auto options = std::make_shared<ParamsOptions>();
    Subcommand command{"params", "List the parameters with their defaults, ranges and units"};
    command.text("WORD", "", options->filter, "List only the keys that hold this word");
    command.flag("--json", options->json, "As JSON");
    command.flag("--markdown", options->markdown, "As the manual's reference page");
    command.run = [options] { return print_params(*options); };
    return command;
}

}  // namespace throng
