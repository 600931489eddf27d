#include "io/unpack.hpp"

#include <bzlib.h>
#include <zlib.h>

#include <filesystem>
#include <memory>

#include "core/error.hpp"
#include "io/files.hpp"

namespace throng {
namespace {

constexpr int kPieceBytes = 1 << 18;

/// zlib passes a file that is not packed through as it is.
void unpack_gzip(const std::string& path, FunctionRef<void(std::string_view)> take) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    if (!file) throw InputError("{}: cannot be opened", path);
    std::string piece(kPieceBytes, '\0');
    for (int size = 0; (size = gzread(file.get(), piece.data(), kPieceBytes)) > 0;) {
        take({piece.data(), static_cast<size_t>(size)});
    }
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status != Z_OK) throw InputError("{}: the gzip file is damaged or cut short", path);
}

/// Parallel packers write several streams, one after the other.
void unpack_bzip2(const std::string& path, FunctionRef<void(std::string_view)> take) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) throw InputError("{}: cannot be opened", path);
    std::string packed(kPieceBytes, '\0');
    std::string piece(kPieceBytes, '\0');
    bz_stream stream{};
    std::unique_ptr<bz_stream, int (*)(bz_stream*)> open_stream(nullptr, BZ2_bzDecompressEnd);
    while (true) {
        if (stream.avail_in == 0) {
            stream.next_in = packed.data();
            stream.avail_in = static_cast<unsigned>(std::fread(packed.data(), 1, packed.size(), file.get()));
        }
        const bool at_end = stream.avail_in == 0;
        if (at_end && !open_stream) return;
        if (!open_stream && BZ2_bzDecompressInit(&stream, 0, 0) == BZ_OK) open_stream.reset(&stream);
        stream.next_out = piece.data();
        stream.avail_out = kPieceBytes;
        const int status = BZ2_bzDecompress(&stream);
        const size_t size = kPieceBytes - stream.avail_out;
        if (status < 0 || (at_end && size == 0 && status != BZ_STREAM_END)) {
            throw InputError("{}: the bzip2 file is damaged or cut short", path);
        }
        take({piece.data(), size});
        if (status == BZ_STREAM_END) open_stream.reset();
    }
}

}  // namespace

void read_unpacked(const std::string& path, size_t limit, FunctionRef<void(std::string_view)> take) {
    const auto require_within_limit = [&](uintmax_t bytes) {
        if (bytes > limit)
            throw InputError("{}: holds more than the limit of {} MiB, once unpacked", path, limit >> 20U);
    };
    size_t total = 0;
    const auto counted = [&](std::string_view piece) {
        total += piece.size();
        require_within_limit(total);
        take(piece);
    };
    const auto unpack = read_start(path, 3) == "BZh" ? unpack_bzip2 : unpack_gzip;
    require_within_limit(std::filesystem::file_size(path));
    unpack(path, counted);
    if (total == 0) throw InputError("{}: the file is empty", path);
}

}  // namespace throng
