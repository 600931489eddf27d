#include "io/sumo/distributions.hpp"

namespace throng::sumo {
namespace {

void require_few_members(const XmlElement& element, const std::vector<Weighted>& members) {
    constexpr size_t kMostMembers = 1'000'000;
    if (members.size() > kMostMembers)
        element.fail("a distribution has more than the limit of {} members", kMostMembers);
}

}  // namespace

std::vector<Weighted> listed_members(const XmlElement& element, std::string_view attribute,
                                     FunctionRef<std::vector<Weighted>(std::string_view)> find) {
    const std::vector<std::string_view> ids = words(element[attribute]);
    const std::vector<std::string_view> weights = words(element["probabilities"]);
    std::vector<Weighted> members;
    for (size_t i = 0; i < ids.size(); ++i) {
        const double weight = i < weights.size() ? parse_number(weights[i]).value_or(-1) : 1;
        if (weight < 0 || weight > kNotNegative.high) element.fail("'{}' is no probability", weights[i]);
        for (const Weighted& member : find(ids[i]))
            members.push_back(
                {member.index, i < weights.size() ? static_cast<float>(weight) : member.weight});
        require_few_members(element, members);
    }
    return members;
}

void require_some_weight(const XmlElement& element, std::vector<Weighted>& members) {
    std::erase_if(members, [](const Weighted& member) { return member.weight <= 0; });
    if (members.empty()) element.fail("'{}' has nothing with a probability above 0", element["id"]);
}

float probability_of(const XmlElement& element) {
    return static_cast<float>(number(element, "probability", kNotNegative, 1));
}

}  // namespace throng::sumo
