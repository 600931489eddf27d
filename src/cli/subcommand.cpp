#include "cli/subcommand.hpp"

namespace throng {

void Subcommand::flag(std::string option, bool& field, std::string about) {
    options.push_back(
        {std::move(option), "", std::move(about), [&field](const std::string& /*none*/) { field = true; }});
}

void Subcommand::text(std::string option, std::string value, std::string& field, std::string about) {
    options.push_back({std::move(option), std::move(value), std::move(about),
                       [&field](const std::string& given) { field = given; }});
}

void Subcommand::number(std::string option, std::string value, Param::Field field, const ParamInfo& range) {
    const Param param(option, field, range);
    options.push_back({std::move(option), std::move(value), std::string(range.help),
                       [param](const std::string& given) { param.set(given); }});
}

}  // namespace throng
