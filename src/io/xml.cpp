#include "io/xml.hpp"

#include <expat.h>

#include <algorithm>
#include <array>
#include <exception>
#include <memory>

#include "core/text.hpp"
#include "io/files.hpp"
#include "io/unpack.hpp"

namespace throng {
namespace {

constexpr std::string_view kWebPage = "is a web page: the download probably failed, and the page may say why";
constexpr size_t kMostXmlBytes = size_t{4} << 30U;
/// Of one child of the root, which is held in memory.
constexpr size_t kMostElementBytes = size_t{32} << 20U;
constexpr size_t kMostElementParts = 500'000;
constexpr size_t kDeepestXml = 32;

class XmlReader {
public:
    XmlReader(const std::string& path, XmlVisitor take_root, XmlVisitor take_child)
        : path_(path), take_root_(take_root), take_child_(take_child) {}

    void read() {
        read_unpacked(path_, kMostXmlBytes, [this](std::string_view piece) { feed(piece); });
        if (!parser_) throw InputError("{}: the file is empty", path_);
        parse(as_utf8(held_back_), true);
    }

private:
    /// An exception must not unwind through Expat.
    template <auto Member, class... Args>
    static void call(void* self, Args... args) {
        auto& reader = *static_cast<XmlReader*>(self);
        try {
            if (!reader.failure_) (reader.*Member)(args...);
        } catch (...) {
            reader.failure_ = std::current_exception();
            XML_StopParser(reader.parser_.get(), XML_FALSE);
        }
    }

    /// Editors change the encoding and leave the declaration, so the bytes decide.
    void open_parser(std::string_view& start) {
        is_wide_ = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") ||
                   start.substr(0, 2).find('\0') != std::string_view::npos;
        const size_t blanks = is_wide_ ? 0 : std::min(start.find_first_not_of(" \t\r\n"), start.size());
        lines_skipped_ += std::ranges::count(start.substr(0, blanks), '\n');
        start.remove_prefix(blanks);
        if (start.empty()) return;
        parser_.reset(XML_ParserCreate(is_wide_ ? "UTF-16" : "UTF-8"));
        if (!parser_) throw std::bad_alloc();
        XML_SetUserData(parser_.get(), this);
        XML_SetXmlDeclHandler(parser_.get(), call<&XmlReader::declare>);
        XML_SetElementHandler(parser_.get(), call<&XmlReader::start>, call<&XmlReader::end>);
        XML_SetCharacterDataHandler(parser_.get(), call<&XmlReader::add_text>);
    }

    void feed(std::string_view piece) {
        if (!parser_) open_parser(piece);
        if (piece.empty()) return;
        element_bytes_ += piece.size();
        if (element_bytes_ > kMostElementBytes)
            fail(fmt::format("one element is larger than the limit of {} MiB", kMostElementBytes >> 20U));
        if (is_wide_) {
            parse(piece, false);
            return;
        }
        // A letter of several bytes must not be cut in two.
        held_back_ += piece;
        const size_t whole = held_back_.rfind('>') + 1;
        parse(as_utf8(std::string_view(held_back_).substr(0, whole)), false);
        held_back_.erase(0, whole);
    }

    void parse(std::string_view text, bool last) {
        if (XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), last ? 1 : 0) ==
            XML_STATUS_OK)
            return;
        if (failure_) std::rethrow_exception(failure_);
        const XML_Error error = XML_GetErrorCode(parser_.get());
        if (error == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
        if (!rooted_ && lower_case(text).find("<html") != std::string::npos) fail(kWebPage);
        if (is_closed_) fail("something follows the end of the XML");
        if (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN || (last && rooted_))
            fail("the XML is cut short");
        fail(
            fmt::format("{}: {}", rooted_ ? "the XML is damaged" : "is no XML file", XML_ErrorString(error)));
    }

    uint64_t line() const { return XML_GetCurrentLineNumber(parser_.get()) + lines_skipped_; }
    [[noreturn]] void fail(std::string_view what) const {
        throw InputError("{}:{}: {}", path_, line(), what);
    }

    std::string_view keep(std::string_view text) {
        auto* copy = static_cast<char*>(arena_.allocate(text.size() + 1, 1));
        std::ranges::copy(text, copy);
        return {copy, text.size()};
    }

    void declare(const char* /*version*/, const char* encoding, int /*standalone*/) {
        constexpr std::array<std::string_view, 6> kKnown{"utf",  "8859-1", "latin",
                                                         "1252", "ascii",  "unicode"};
        const std::string name = lower_case(encoding ? encoding : "utf");
        if (std::ranges::none_of(
                kKnown, [&](std::string_view part) { return name.find(part) != std::string::npos; })) {
            fail(fmt::format("the encoding {} is not read: save the file as UTF-8", encoding));
        }
    }

    void start(const char* name, const char** attributes) {
        if (open_.size() >= kDeepestXml)
            fail(fmt::format("the XML is nested deeper than the limit of {}", kDeepestXml));
        if (++element_parts_ > kMostElementParts)
            fail(fmt::format("one element holds more than the limit of {} others", kMostElementParts));
        XmlElement element{keep(name), path_, line(), std::pmr::vector<XmlAttribute>(&arena_),
                           std::pmr::vector<XmlElement>(&arena_)};
        element.attributes.reserve(static_cast<size_t>(XML_GetSpecifiedAttributeCount(parser_.get())) / 2);
        for (const char** pair = attributes; *pair; pair += 2)
            element.attributes.push_back({keep(pair[0]), keep(pair[1])});
        if (rooted_) {
            open_.push_back(std::move(element));
            return;
        }
        rooted_ = true;
        if (lower_case(name) == "html") fail(kWebPage);
        take_root_(element);
    }

    void add_text(const char* text, int size) {
        if (open_.empty() || !open_.back().text.empty()) return;
        if (const std::string_view words = trimmed({text, static_cast<size_t>(size)}); !words.empty())
            open_.back().text = keep(words);
    }

    void end(const char* /*name*/) {
        is_closed_ = open_.empty();
        if (is_closed_) return;
        if (open_.size() == 1) {
            take_child_(open_.back());
        } else {
            open_[open_.size() - 2].children.push_back(std::move(open_.back()));
        }
        open_.pop_back();
        if (!open_.empty()) return;
        arena_.release();
        element_bytes_ = element_parts_ = 0;
    }

    const std::string& path_;
    XmlVisitor take_root_;
    XmlVisitor take_child_;
    std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{nullptr, XML_ParserFree};
    std::exception_ptr failure_;
    std::string held_back_;
    std::vector<char> first_block_ = std::vector<char>(size_t{1} << 16U);
    std::pmr::monotonic_buffer_resource arena_{first_block_.data(), first_block_.size()};
    std::vector<XmlElement> open_;  ///< below the root
    size_t element_bytes_ = 0;
    size_t element_parts_ = 0;
    uint64_t lines_skipped_ = 0;
    bool is_wide_ = false;
    bool rooted_ = false;
    bool is_closed_ = false;  ///< the root has ended
};

}  // namespace

std::string_view XmlElement::operator[](std::string_view attribute) const {
    const auto found = std::ranges::find(attributes, attribute, &XmlAttribute::name);
    if (found == attributes.end()) return {};
    found->asked_for = true;
    return found->value;
}

void read_xml(const std::string& path, XmlVisitor take_root, XmlVisitor take_child) {
    XmlReader(path, take_root, take_child).read();
}

}  // namespace throng
