#pragma once

#include <optional>
#include "models/graphics/image/image_format.h"
#include "testbench/opengl/client_state.h"

namespace rastersim::driver {

/// An image as glPixelStore lays it out in the program's memory. Commands carry images with no padding.
class client_image {
public:
    client_image(const opengl::pixel_storage& storage, image_format format, int width, int height,
                 std::optional<int> depth = std::nullopt);

    /// Narrows it to a part of itself.
    void crop(int x, int y, int width, int height);
    /// Appends the image, padded to whole words.
    void unpack(const void* pixels, std::vector<word>& words) const;
    void pack(const std::vector<word>& words, void* pixels) const;

private:
    /// Where a row starts in the program's memory. The rows of all slices are numbered in sequence.
    std::size_t get_row_offset(int row) const {
        return (skipped_rows_ + row / height_ * slice_rows_ + row % height_) * stride_;
    }
    void copy_row(const byte* from, byte* to, bool to_client) const;

    image_format format_;
    int width_;
    int height_;
    int depth_;
    std::size_t slice_rows_;
    std::size_t stride_;
    std::size_t skipped_rows_;
    std::size_t skipped_pixels_;
    std::size_t swapped_bytes_;  ///< the size of the units whose bytes are reversed
    bool low_bit_first_;
};

}  // namespace rastersim::driver
