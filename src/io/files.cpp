#include "io/files.hpp"

#include <iconv.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>

#include "core/error.hpp"

namespace throng {
namespace {

[[noreturn]] void fail_to_write(const std::string& path) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

class Converter {
public:
    explicit Converter(const char* encoding) : handle_(iconv_open("UTF-8", encoding)) {
        if (reinterpret_cast<intptr_t>(handle_) != -1) return;
        throw std::runtime_error(
            fmt::format("cannot convert text from {}: {}", encoding, std::strerror(errno)));
    }
    Converter(const Converter&) = delete;
    Converter& operator=(const Converter&) = delete;
    ~Converter() { iconv_close(handle_); }

    /// Moves the start of `bytes` to `text`, as far as it is valid.
    void take_valid(std::string_view& bytes, std::string& text) const {
        std::array<char, 4096> buffer;
        for (bool is_full = true; is_full;) {
            char* in = const_cast<char*>(bytes.data());  // iconv only reads it
            char* out = buffer.data();
            size_t in_left = bytes.size();
            size_t out_left = buffer.size();
            is_full =
                iconv(handle_, &in, &in_left, &out, &out_left) == static_cast<size_t>(-1) && errno == E2BIG;
            bytes.remove_prefix(bytes.size() - in_left);
            text.append(buffer.data(), out);
        }
    }

private:
    iconv_t handle_;
};

/// A byte of Latin-1, as Windows extends it.
const std::string& latin_letter(char byte) {
    static const std::array<std::string, 256> letters = [] {
        std::array<std::string, 256> all;
        for (const char* encoding : {"WINDOWS-1252", "ISO-8859-1"}) {
            const Converter converter(encoding);
            for (size_t code = 0; code < all.size(); ++code) {
                const auto letter = static_cast<char>(code);
                std::string_view one(&letter, 1);
                if (all[code].empty()) converter.take_valid(one, all[code]);
            }
        }
        return all;
    }();
    return letters[static_cast<unsigned char>(byte)];
}

const char* likely_encoding(std::string_view bytes) {
    if (bytes.size() < 2) return "UTF-8";
    if (bytes.starts_with("\xff\xfe") || (bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
    if (bytes.starts_with("\xfe\xff") || (bytes[0] == 0 && bytes[1] != 0)) return "UTF-16BE";
    return "UTF-8";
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
    if (encoding != "UTF-8") bytes.remove_suffix(bytes.size() % 2);
    const Converter converter(encoding.c_str());
    std::string text;
    // An editor may have added a line in another encoding, so each stray byte is judged by itself.
    while (!bytes.empty()) {
        converter.take_valid(bytes, text);
        if (bytes.empty()) break;
        text += encoding == "UTF-8" ? latin_letter(bytes.front()) : "\ufffd";
        bytes.remove_prefix(encoding == "UTF-8" ? 1 : 2);
    }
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
    std::error_code error;
    const bool is_special = std::filesystem::is_other(path, error);  // a pipe or a device cannot be replaced
    const std::string target = std::filesystem::is_symlink(path, error) && !is_special
                                   ? std::filesystem::weakly_canonical(path).string()
                                   : path;
    const std::string draft = is_special ? path : fmt::format("{}.{}.part", target, getpid());
    std::FILE* file = std::fopen(draft.c_str(), "wb");
    if (!file) fail_to_write(path);
    bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                   std::fflush(file) == 0 && (is_special || fsync(fileno(file)) == 0);
    written = std::fclose(file) == 0 && written;
    if (written && (is_special || std::rename(draft.c_str(), target.c_str()) == 0)) return;
    const int cause = errno;
    if (!is_special) std::filesystem::remove(draft, error);
    errno = cause;
    fail_to_write(path);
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

void refuse_to_replace_other(const std::string& path, std::string_view kind,
                             bool (*is_kind)(std::string_view)) {
    constexpr size_t kMagicBytes = 64;
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error) || std::filesystem::is_empty(path, error)) return;
    if (!is_kind(read_start(path, kMagicBytes)))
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
