#include "io/unpack.hpp"

#include <zlib.h>

#include <boost/iostreams/device/file.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filtering_stream.hpp>
#include <filesystem>

#include "core/error.hpp"
#include "io/files.hpp"

namespace throng {
namespace {

constexpr int kPieceBytes = 1 << 18;

/// Takes the next piece, and returns whether it wants more.
using TakePiece = FunctionRef<bool(std::string_view)>;

/// zlib passes a file that is not packed through as it is.
void unpack_gzip(const std::string& path, TakePiece take) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    std::string piece(kPieceBytes, '\0');
    for (int size = 0; (size = gzread(file.get(), piece.data(), kPieceBytes)) > 0;) {
        if (!take({piece.data(), static_cast<size_t>(size)})) return;
    }
    int status = Z_ERRNO;
    gzerror(file.get(), &status);
    if (status != Z_OK) throw InputError("{}: the gzip file is damaged or cut short", path);
}

void unpack_bzip2(const std::string& path, TakePiece take) {
    namespace streams = boost::iostreams;
    streams::filtering_istream file(streams::bzip2_decompressor() | streams::file_source(path));
    std::string piece(kPieceBytes, '\0');
    while (file.read(piece.data(), kPieceBytes).gcount() > 0) {
        if (!take({piece.data(), static_cast<size_t>(file.gcount())})) return;
    }
    if (file.bad()) throw InputError("{}: the bzip2 file is damaged or cut short", path);
}

void unpack(const std::string& path, TakePiece take) {
    (read_start(path, 3) == "BZh" ? unpack_bzip2 : unpack_gzip)(path, take);
}

}  // namespace

std::string unpacked_start(const std::string& path) {
    std::string start;
    unpack(path, [&](std::string_view piece) { return (start = piece).empty(); });
    return start;
}

void read_unpacked(const std::string& path, size_t limit, FunctionRef<void(std::string_view)> take) {
    std::error_code missing;
    const uintmax_t packed = std::filesystem::file_size(path, missing);
    uintmax_t total = 0;
    unpack(path, [&](std::string_view piece) {
        total += piece.size();
        if (std::max(total, packed) > limit)
            throw InputError("{}: holds more than the limit of {} MiB, once unpacked", path, limit >> 20U);
        take(piece);
        return true;
    });
    if (total == 0) throw InputError("{}: the file is empty", path);
}

}  // namespace throng
