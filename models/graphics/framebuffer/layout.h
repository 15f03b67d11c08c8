#pragma once

#include <array>

#include "models/graphics/framebuffer/window.h"
#include "models/graphics/image/pixel_layout.h"

namespace rastersim {

/// Where the pixels of one buffer lie in memory. A linear surface is tiled with tiles one row high.
struct surface {
    std::uint64_t base = 0;
    word pixel_bytes = 0;      ///< 0 if the board has no such planes
    word tile_row_pixels = 0;  ///< from one row of tiles to the next
    int tile_width_log2 = 0;
    int tile_height_log2 = 0;
    /// A multisampled window has a row for each sample of a row of pixels.
    int sample_count = 1;
    int sample_row_offset = 0;

    /// The row of this surface that holds a sample of a row of the frame buffer.
    int get_sample_row(int row, int sample = 0) const {
        return sample_row_offset + row * sample_count + sample;
    }
    std::uint64_t address(int x, int row) const {
        return base + std::uint64_t{pixel_number(x, row)} * pixel_bytes;
    }
    /// The same in every surface of a frame buffer that has one sample.
    word pixel_number(int x, int row) const {
        if (tile_height_log2 == 0) return row * tile_row_pixels + x;
        const word in_row = x & ((1 << tile_width_log2) - 1);
        const word in_column = row & ((1 << tile_height_log2) - 1);
        return (row >> tile_height_log2) * tile_row_pixels + ((x - in_row) << tile_height_log2) +
               (in_column << tile_width_log2) + in_row;
    }
    /// How many pixels from `x` on follow each other in memory.
    int run_from(int x) const { return (1 << tile_width_log2) - (x & ((1 << tile_width_log2) - 1)); }
};

/// A buffer that holds colours or indices.
struct color_planes {
    surface buffer;
    bool in_depth_memory = false;
    bool indexed = false;
    std::array<bit_field, 4> channels;  ///< red, green, blue, alpha; an index is channel 0

    word mask() const {
        return channels[0].mask() | channels[1].mask() | channels[2].mask() | channels[3].mask();
    }
};

/// Depth is stored as its distance from the far plane, so that zeroed memory is a cleared buffer.
struct depth_planes {
    surface buffer;
    bit_field depth;
    bit_field stencil;
};

/// The map of the frame buffer. No two buffers overlap, so separate memories and one shared memory both hold
/// it.
class frame_layout {
public:
    /// Throws input_error if buffers overlap, or name a bank that does not exist.
    explicit frame_layout(const planes_config& planes);

    /// How many colour buffers the window cycles through; the two of a stereo window stand still.
    int buffers(const window_spec& window) const;
    /// What the display shows: the resolved pixels, if the window is multisampled.
    color_planes color(const window_spec& window, int buffer) const;
    /// What fragments are drawn in: the same, or the samples.
    color_planes get_draw_planes(const window_spec& window, int buffer) const;
    /// The number of the surface that holds a colour buffer; two buffers may share one.
    int get_surface_index(int buffer) const { return buffer < count_color_surfaces() ? buffer : 0; }
    color_planes overlay() const;
    color_planes clip_id() const;
    color_planes depth_as_color(const window_spec& window) const;
    depth_planes depth(const window_spec& window) const;

    /// The first aligned address after the frame buffer.
    std::uint64_t end() const;
    /// The bytes of the colour, overlay and clipping-ID buffers, or of the depth buffer.
    std::uint64_t get_bytes(plane_set planes) const;
    /// The same for one row of samples.
    std::uint64_t get_sample_row_bytes(plane_set planes) const;
    /// The samples of this many pixels of a row lie together in memory, one sample after the other.
    int get_sample_tile_width() const;
    /// The rows of samples come in multiples of this.
    int get_sample_tile_height() const { return max_samples << depth_.tile_height_log2; }
    /// The banks of the memory that holds these planes, with `bank_bytes` resolved.
    bank_geometry get_banks(plane_set planes) const;
    const address_allocator& get_allocations() const { return allocations_; }
    /// The bank in which the textures of a shared memory start, if the placement gives one.
    std::optional<std::uint64_t> get_texture_bank() const { return texture_bank_; }
    const planes_config& planes() const { return planes_; }

private:
    surface make_surface(int bits) const;
    std::uint64_t get_bytes(const surface& buffer) const;
    void allocate_buffers();
    int get_sample_stride() const;
    surface make_sample_surface(const window_spec& window, int preceding_color_count, word pixel_bytes) const;
    int count_color_surfaces() const;

    const planes_config& planes_;
    address_allocator allocations_;
    std::optional<std::uint64_t> texture_bank_;
    std::array<surface, 3> color_;
    surface ancillary_;
    surface depth_;
    /// It follows from the machine's memory map, which follows from this layout.
    mutable std::optional<sample_storage> sample_storage_;
};

}  // namespace rastersim
