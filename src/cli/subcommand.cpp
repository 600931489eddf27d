#include "cli/subcommand.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace throng {
namespace {

/// A parameter allows for rounding at the ends of its range, but a typed number has had none.
void set_as_typed(const Param& param, const std::string& given) {
    param.set(given);
    const ParamInfo& info = param.info();
    if (param.kind() == ParamKind::Number && parse_number(given).value_or(info.max) > info.max)
        throw InputError("{} = {} is out of range: it takes at most {} {}", param.key(), given, info.max,
                         info.unit);
}

}  // namespace

void Subcommand::flag(std::string option, bool& field, std::string about) {
    options.push_back(
        {std::move(option), "", std::move(about), [&field](const std::string& /*none*/) { field = true; }});
}

void Subcommand::text(std::string option, std::string value, std::string& field, std::string about) {
    options.push_back({std::move(option), std::move(value), std::move(about),
                       [&field](const std::string& given) { field = given; }});
}

void Subcommand::number(std::string option, std::string value, Param::Field field, const ParamInfo& range) {
    add(Param(std::move(option), field, range), std::move(value));
}

void Subcommand::add(const Param& param, std::string value) {
    for (const std::string_view choice : param.choices())
        value.append(value.empty() ? "" : "|").append(choice);
    options.push_back({param.key(), std::move(value), std::string(param.info().help),
                       [param](const std::string& given) { set_as_typed(param, given); }});
}

void Subcommand::note_first_use(size_t first, std::string& used) {
    for (Option& option : std::span(options).subspan(first)) {
        option.take = [&used, option_name = option.name, take = option.take](const std::string& typed) {
            if (used.empty()) used = option_name;
            take(typed);
        };
    }
}

}  // namespace throng
