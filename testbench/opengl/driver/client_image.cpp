#include "testbench/opengl/driver/client_image.h"

namespace rastersim::driver {

client_image::client_image(const opengl::pixel_storage& storage, image_format format, int width, int height,
                           std::optional<int> depth)
    : format_(format),
      width_(width),
      height_(height),
      depth_(depth.value_or(1)),
      slice_rows_(storage.image_height > 0 ? storage.image_height : height),
      skipped_rows_(storage.skip_rows + (depth ? storage.skip_images * slice_rows_ : 0)),
      skipped_pixels_(storage.skip_pixels),
      low_bit_first_(storage.lsb_first != 0) {
    const std::uint64_t alignment = storage.alignment;
    stride_ = divide_up(format.row_bytes(storage.row_length > 0 ? storage.row_length : width), alignment) *
              alignment;
    const std::size_t unit =
        format.type <= GL_FLOAT ? opengl::get_type_size(format.type) : format.pixel_bits() / 8;
    swapped_bytes_ = storage.swap_bytes != 0 ? unit : 1;
}

void client_image::crop(int x, int y, int width, int height) {
    skipped_pixels_ += x;
    skipped_rows_ += y;
    width_ = width;
    height_ = height;
}

void client_image::copy_row(const byte* from, byte* to, bool to_client) const {
    if (format_.type == GL_BITMAP) {
        const auto bit = [&](std::size_t x, bool client) {
            if (client) x += skipped_pixels_;
            return std::pair(x / 8, client && low_bit_first_ ? 1 << x % 8 : 0x80 >> x % 8);
        };
        for (int x = 0; x < width_; ++x) {
            const auto [source, source_bit] = bit(x, !to_client);
            const auto [target, target_bit] = bit(x, to_client);
            to[target] =
                (from[source] & source_bit) != 0 ? to[target] | target_bit : to[target] & ~target_bit;
        }
        return;
    }
    const std::size_t skipped = skipped_pixels_ * format_.pixel_bits() / 8;
    const std::size_t size = format_.row_bytes(width_);
    if (to_client) to += skipped;
    std::memcpy(to, to_client ? from : from + skipped, size);
    for (std::size_t at = 0; swapped_bytes_ > 1 && at < size; at += swapped_bytes_) {
        std::reverse(to + at, to + at + swapped_bytes_);
    }
}

void client_image::unpack(const void* pixels, std::vector<word>& words) const {
    const std::size_t first = words.size();
    const std::size_t row_bytes = format_.row_bytes(width_);
    words.resize(first + divide_up(row_bytes * height_ * depth_, sizeof(word)));
    auto* tight = reinterpret_cast<byte*>(words.data() + first);
    for (int y = 0; pixels != nullptr && width_ > 0 && y < height_ * depth_; ++y) {
        copy_row(static_cast<const byte*>(pixels) + get_row_offset(y), tight + y * row_bytes, false);
    }
}

void client_image::pack(const std::vector<word>& words, void* pixels) const {
    const std::size_t row_bytes = format_.row_bytes(width_);
    if (pixels == nullptr || words.size() * sizeof(word) < row_bytes * height_ * depth_) return;
    const auto* tight = reinterpret_cast<const byte*>(words.data());
    for (int y = 0; y < height_ * depth_; ++y) {
        copy_row(tight + y * row_bytes, static_cast<byte*>(pixels) + get_row_offset(y), true);
    }
}

}  // namespace rastersim::driver
