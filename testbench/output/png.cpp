#include "testbench/output/png.h"

#include <isa-l/igzip_lib.h>

#include <format>
#include <memory>
#include <stdexcept>
#include <string_view>

// libpng's zlib would take longer over a frame than the simulation does, so the rows go through ISA-L.
namespace rastersim {
namespace {

std::string big_endian(std::size_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

void add_chunk(std::string& file, std::string_view type, std::string_view data) {
    file += big_endian(data.size());
    const std::size_t start = file.size();
    file.append(type).append(data);
    file += big_endian(extend_crc32(0, &file[start], file.size() - start));
}

/// Each row as its difference from the row above, which is PNG's filter 2.
void filter_rows(const rgb_image& image, byte* out) {
    const std::size_t row_bytes = std::size_t{3} * image.width;
    const std::vector<byte> black(row_bytes);
    for (int y = 0; y < image.height; ++y, out += row_bytes) {
        const byte* row = image.at(0, y);
        const byte* above = y == 0 ? black.data() : image.at(0, y - 1);
        *out++ = 2;
#pragma omp simd
        for (std::size_t i = 0; i < row_bytes; ++i) out[i] = static_cast<byte>(row[i] - above[i]);
    }
}

/// Returns the size of the zlib stream.
std::size_t compress_rows(byte* rows, std::size_t bytes, char* out, std::size_t capacity) {
    struct compressor {
        isal_zstream stream;
        byte tables[ISAL_DEF_LVL1_DEFAULT];
    };
    const auto state = std::make_unique_for_overwrite<compressor>();
    isal_zstream& stream = state->stream;
    isal_deflate_stateless_init(&stream);
    stream.level = 1;
    stream.level_buf = state->tables;
    stream.level_buf_size = sizeof state->tables;
    stream.gzip_flag = IGZIP_ZLIB;
    stream.next_in = rows;
    stream.avail_in = bytes;
    stream.next_out = reinterpret_cast<byte*>(out);
    stream.avail_out = capacity;
    if (const int status = isal_deflate_stateless(&stream); status != COMP_OK)
        throw std::runtime_error(
            std::format("PNG compression of {} bytes failed: ISA-L status {}", bytes, status));
    return stream.total_out;
}

}  // namespace

std::string encode_png(const rgb_image& image) {
    const std::size_t filtered_bytes = image.rgb.size() + image.height;
    const std::size_t bound = filtered_bytes + filtered_bytes / 1000 + 1000;  // stored as it is, at worst
    const std::unique_ptr<byte[]> filtered(new byte[filtered_bytes]);
    const std::unique_ptr<char[]> packed(new char[bound]);
    filter_rows(image, filtered.get());
    const std::size_t packed_bytes = compress_rows(filtered.get(), filtered_bytes, packed.get(), bound);

    const std::string eight_bit_rgb{8, 2, 0, 0, 0};
    std::string file = "\x89PNG\r\n\x1a\n";
    add_chunk(file, "IHDR", big_endian(image.width) + big_endian(image.height) + eight_bit_rgb);
    add_chunk(file, "IDAT", {packed.get(), packed_bytes});
    add_chunk(file, "IEND", "");
    return file;
}

bool matches_png_encoder(std::string_view file) {
    constexpr std::size_t idat_offset = 33;
    constexpr std::size_t overhead_bytes = 57;  // the signature, IHDR, IEND and the framing of IDAT
    return file.size() > overhead_bytes &&
           file.substr(idat_offset).starts_with(big_endian(file.size() - overhead_bytes) + "IDAT\x78");
}

}  // namespace rastersim
