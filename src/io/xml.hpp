// Reads XML of any size, one child of the root at a time.
#pragma once

#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/function_ref.hpp"

namespace throng {

struct XmlAttribute {
    std::string_view name;
    std::string_view value;
    mutable bool asked_for = false;
};

/// It lasts only for the call that it is handed to.
struct XmlElement {
    std::string_view name;
    std::string_view file;
    uint64_t line = 0;
    std::pmr::vector<XmlAttribute> attributes;
    std::pmr::vector<XmlElement> children;
    std::string_view text;  ///< only its first line

    /// The attribute's value; empty if there is none.
    std::string_view operator[](std::string_view attribute) const;
    bool has(std::string_view attribute) const { return !(*this)[attribute].empty(); }

    template <class... Args>
    [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
        throw InputError("{}:{}: {}", file, line, fmt::format(format, std::forward<Args>(args)...));
    }
};

using XmlVisitor = FunctionRef<void(const XmlElement&)>;

/// Hands over the root, without its children, and then each of those. The file may be packed, and in UTF-8,
/// UTF-16 or Latin-1, whichever of them it declares. Throws InputError, with the line, if it is no whole XML
/// file.
void read_xml(const std::string& path, XmlVisitor take_root, XmlVisitor take_child);

}  // namespace throng
