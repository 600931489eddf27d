#include "io/files.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/unistr.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>

#include "core/error.hpp"
#include "io/part_file.hpp"

namespace throng {
namespace {

/// An editor may have added a line in another encoding, so each stray byte is judged by itself.
void read_as_latin(const void* latin, UConverterToUnicodeArgs* out, const char* bytes, int32_t size,
                   UConverterCallbackReason reason, UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) return;
    *status = U_ZERO_ERROR;
    const icu::UnicodeString letters(
        bytes, size, static_cast<const icu::LocalUConverterPointer*>(latin)->getAlias(), *status);
    ucnv_cbToUWriteUChars(out, letters.getBuffer(), letters.length(), 0, status);
}

const char* likely_encoding(std::string_view bytes) {
    if (bytes.size() < 2) return "UTF-8";
    if (bytes.starts_with("\xff\xfe") || (bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
    if (bytes.starts_with("\xfe\xff") || (bytes[0] == 0 && bytes[1] != 0)) return "UTF-16BE";
    return "UTF-8";
}

bool has_content(const std::string& path) {
    std::error_code unreachable;
    return std::filesystem::is_regular_file(path, unreachable) &&
           !std::filesystem::is_empty(path, unreachable);
}

}  // namespace

std::string read_start(const std::string& path, size_t most) {
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) throw InputError("{}: is a folder, not a file", path);
    // A file is opened twice, first to tell its kind, and a pipe would have lost its start by then.
    if (std::filesystem::is_other(path, error))
        throw InputError("{}: is a pipe or a device: save what it gives as a file first", path);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) throw InputError("{}: cannot open it: {}", path, std::strerror(errno));
    std::string bytes;
    while (bytes.size() < most && !std::feof(file.get())) {
        const size_t had = bytes.size();
        bytes.resize(std::min(most, had * 2 + 4096));
        bytes.resize(had + std::fread(bytes.data() + had, 1, bytes.size() - had, file.get()));
        if (std::ferror(file.get())) throw InputError("{}: cannot read it: {}", path, std::strerror(errno));
    }
    if (bytes.empty()) throw InputError("{}: the file is empty", path);
    return bytes;
}

std::string read_whole(const std::string& path, size_t limit) {
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(path, error);
    if (error || size <= limit) {
        std::string bytes = read_start(path, limit + 1);
        if (bytes.size() <= limit) return bytes;
    }
    throw InputError("{}: the file is larger than the limit of {} MiB for its kind", path, limit >> 20U);
}

std::string as_utf8(std::string_view bytes) {
    const std::string encoding = likely_encoding(bytes);
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer latin(ucnv_open("windows-1252", &status));
    const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
    if (encoding == "UTF-8") {
        ucnv_setToUCallBack(converter.getAlias(), read_as_latin, &latin, nullptr, nullptr, &status);
    } else {
        bytes.remove_suffix(bytes.size() % 2);
    }
    std::string text;
    icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()), converter.getAlias(), status)
        .toUTF8String(text);
    if (U_FAILURE(status) != 0)
        throw std::runtime_error(fmt::format("cannot convert text: {}", u_errorName(status)));
    constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
    std::string_view rest = text;
    while (rest.starts_with(kByteOrderMark)) rest.remove_prefix(kByteOrderMark.size());
    return std::string(rest);
}

std::string read_text(const std::string& path, size_t limit) {
    std::string text = as_utf8(read_whole(path, limit));
    size_t kept = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i] == '\r' ? '\n' : text[i];
    }
    text.resize(kept);
    return text;
}

void replace_file(const std::string& path, std::string_view bytes) {
    PartFile draft(path);
    draft.clear_abandoned();
    draft.keep_with(bytes);
}

void require_writable(const std::string& path) {
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) throw InputError("cannot write {}: it is a folder", path);
    const std::filesystem::path folder = std::filesystem::absolute(path, error).parent_path();
    const bool exists = std::filesystem::exists(path, error);
    if (access(exists ? path.c_str() : (folder / "").c_str(), W_OK) != 0) {
        throw InputError("cannot write {}: {}", path, std::strerror(errno));
    }
}

bool starts_as(const std::string& path, bool (*is_kind)(std::string_view)) {
    constexpr size_t kMagicBytes = 64;
    return has_content(path) && is_kind(read_start(path, kMagicBytes));
}

void refuse_to_replace_other(const std::string& path, std::string_view kind,
                             bool (*is_kind)(std::string_view)) {
    if (has_content(path) && !starts_as(path, is_kind))
        throw InputError("{} is there already and is no {}, so it will not be written over", path, kind);
}

OutputFile::OutputFile(std::string path, Mode mode)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), mode == Mode::Append ? "ab" : "wb")) {
    if (!file_) fail_to_write(path_);
}

OutputFile::~OutputFile() {
    std::fwrite(pending_.data(), 1, pending_.size(), file_);
    std::fclose(file_);
}

void OutputFile::flush() {
    const bool written = std::fwrite(pending_.data(), 1, pending_.size(), file_) == pending_.size();
    pending_.clear();
    if (!written || std::fflush(file_) != 0) fail_to_write(path_);
}

std::string spreadsheet_text(std::string_view text) {
    const bool formula =
        !text.empty() && text.find_first_of("=+-@\t\r") == std::min(text.find_first_not_of(' '), text.size());
    return fmt::format("{}{}", formula ? "'" : "", text);
}

std::string csv_cell(std::string_view text) {
    std::string shown = spreadsheet_text(text);
    if (shown == text && text.find_first_of(",;\"\t\r\n") == std::string_view::npos) return shown;
    std::string cell = "\"";
    for (const char letter : shown) cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

std::string file_name_for(std::string_view text) {
    std::string name;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        const bool is_mark = std::string_view(" ._-").find(letter) != std::string_view::npos;
        const bool is_safe = (code < 0x80 && std::isalnum(code)) || (is_mark && !name.empty());
        name += is_safe ? std::string(1, letter) : fmt::format("%{:02X}", code);
    }
    return name;
}

std::string xml_text(std::string_view text) {
    // A file's name may be in any encoding, and XML has no way to write U+FFFE and U+FFFF.
    const bool is_ascii = std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; });
    std::string legal = is_ascii ? std::string(text) : as_utf8(text);
    for (const char* banned : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
        for (size_t at = legal.find(banned); at != std::string::npos; at = legal.find(banned, at))
            legal.replace(at, 3, "\ufffd");
    }
    std::string escaped;
    for (const char letter : legal) {
        if (std::string_view("&<>\"'").find(letter) != std::string_view::npos) {
            escaped += fmt::format("&#{};", static_cast<int>(letter));
        } else {
            escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
    }
    return escaped;
}

}  // namespace throng
