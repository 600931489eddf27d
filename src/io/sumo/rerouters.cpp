#include "io/sumo/rerouters.hpp"

#include <algorithm>

namespace throng::sumo {
namespace {

constexpr size_t kMostDiversions = 10'000;
constexpr size_t kMostDiversionEdges = 10'000;  ///< with signs, or closed
constexpr size_t kMostRerouterFiles = 10'000;

void limit_edges(const XmlElement& element, size_t edges) {
    if (edges > kMostDiversionEdges)
        element.fail("a rerouter has more than the limit of {} edges", kMostDiversionEdges);
}

}  // namespace

/// `diversion` comes with the signs and the share of its rerouter.
void RerouterReader::take_interval(const XmlElement& interval, Diversion diversion) {
    std::vector<ClassMask> banned;
    diversion.begin = seconds(interval, "begin", kNotNegative, 0);
    diversion.end = seconds(interval, "end", kNotNegative, kNotNegative.high);
    for (const XmlElement& child : interval.children) {
        if (child.name != "closingReroute") {
            in_.unsupported.add_element(child);
            continue;
        }
        // Without a list of classes the edge stays open to those who see no sign, or have no other way.
        banned.push_back(kAllClasses & ~permissions_of(child) & ~mask_of(VehicleClass::Ignoring));
        diversion.closed.push_back({in_.net.roads.at(child, required(child, "id"))});
    }
    if (diversion.closed.empty() ||
        diversion.end <= std::max(diversion.begin, in_.configuration.period.begin))
        return;
    limit_edges(interval, diversion.closed.size());
    if (in_.setup.diversions.size() >= kMostDiversions)
        interval.fail("rerouters have more than the limit of {} intervals", kMostDiversions);
    in_.budget.spend<uint32_t>(interval, static_cast<double>(diversion.signs.size()));
    in_.budget.spend<ClosedRoad>(interval, 2.0 * static_cast<double>(diversion.closed.size()));
    banned_.insert(banned_.end(), banned.begin(), banned.end());
    in_.setup.diversions.push_back(std::move(diversion));
}

void RerouterReader::take(const XmlElement& element, std::vector<std::string>& files) {
    if (flag(element, "off")) return;
    in_.unsupported.tolerate("the rest of the rerouter is left out", [&] {
        Diversion signed_only{
            .share = static_cast<float>(std::min(number(element, "probability", kNotNegative, 1), 1.0))};
        for (const std::string_view id : words(element["edges"], " ;\t\r\n"))
            signed_only.signs.push_back(in_.net.roads.at(element, id));
        limit_edges(element, signed_only.signs.size());
        std::ranges::sort(signed_only.signs);
        const auto take_child = [&](const XmlElement& child) {
            if (child.name == "interval") take_interval(child, signed_only);
        };
        const auto take_files = [&](const XmlElement& namer, std::string_view attribute) {
            for (const std::string& path : files_named(namer, attribute)) {
                if (++files_read_ > kMostRerouterFiles)
                    namer.fail("rerouters name more than the limit of {} files", kMostRerouterFiles);
                files.push_back(path);
                read_xml(path, [](const XmlElement& /*root*/) {}, take_child);
            }
        };
        take_files(element, "file");
        for (const XmlElement& child : element.children) {
            if (child.name == "include") take_files(child, "href");
            take_child(child);
        }
        for (const std::string_view of_looks : {"id", "pos", "visible"}) element.has(of_looks);
        in_.unsupported.add_unread_attributes(element);
    });
}

void RerouterReader::bar_roads() {
    ClassMask present = 0;
    for (const Departure& departure : in_.setup.departures) {
        for (const Weighted& type : departure.types)
            present |= mask_of(in_.setup.types[type.index].vehicle_class);
    }
    auto next = banned_.begin();
    for (Diversion& diversion : in_.setup.diversions) {
        for (ClosedRoad& closed : diversion.closed) {
            const ClassMask banned = *next++ & present;
            closed.is_barred = banned == present;
            if (closed.is_barred || banned == 0) continue;
            in_.unsupported.add_fault("only those who pass a rerouter keep off it",
                                      fmt::format("edge '{}' is closed to only some of the vehicles",
                                                  in_.network.id_of(closed.road)));
        }
    }
}

}  // namespace throng::sumo
