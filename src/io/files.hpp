// Reading and writing files so that every failure names the file and the reason.
#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <iterator>
#include <string>
#include <string_view>

namespace throng {

/// Up to `most` bytes from the start of a file. Throws InputError if it is missing, empty or no file.
std::string read_start(const std::string& path, size_t most);

/// Also throws InputError if the file is larger than `limit` bytes.
std::string read_whole(const std::string& path, size_t limit);

/// UTF-8 with no byte-order mark, from UTF-8 or UTF-16. A byte that is no UTF-8 is taken for Latin-1.
std::string as_utf8(std::string_view bytes);

/// A whole file as UTF-8, in which each line ends with a line feed.
std::string read_text(const std::string& path, size_t limit);

/// Whatever happens, `path` holds either what it held before or all of `bytes`. It keeps its mode.
void replace_file(const std::string& path, std::string_view bytes);

/// Throws InputError unless a file could be made at `path`: better said before a long run than after it.
void require_writable(const std::string& path);

/// Whether `path` is a file, and its first bytes are of that kind.
bool starts_as(const std::string& path, bool (*is_kind)(std::string_view));
/// Throws InputError if `path` is a file whose start is not of that kind: arguments in the wrong order must
/// not cost a map.
void refuse_to_replace_other(const std::string& path, std::string_view kind,
                             bool (*is_kind)(std::string_view));

/// A file that grows during a run. Any failed write throws.
class OutputFile {
public:
    enum class Mode : uint8_t { Replace, Append };

    explicit OutputFile(std::string path, Mode mode = Mode::Replace);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    template <class... Args>
    void print(fmt::format_string<Args...> format, Args&&... args) {
        fmt::format_to(std::back_inserter(pending_), format, std::forward<Args>(args)...);
        if (pending_.size() > kBufferBytes) flush();
    }
    /// Call it last: a destructor cannot report a failure.
    void flush();

private:
    static constexpr size_t kBufferBytes = 1U << 16U;

    std::string path_;
    std::FILE* file_;
    std::string pending_;
};

/// A user's text, after an apostrophe if a spreadsheet would take it for a formula.
std::string spreadsheet_text(std::string_view text);

/// That as one CSV cell.
std::string csv_cell(std::string_view text);

/// A user's text as a file's name: whatever a file system might mind is written as %XX.
std::string file_name_for(std::string_view text);

/// A user's text for XML or SVG, between tags or in quotes.
std::string xml_text(std::string_view text);

}  // namespace throng
