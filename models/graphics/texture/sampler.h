#pragma once

#include "models/graphics/setup/span.h"
#include "models/graphics/texture/texture_object.h"

namespace rastersim {

/// The texels that one span needs from one level: one or, for a linear filter, two or four a pixel.
struct texel_request {
    /// In the order of fetching. texel_grid::stored_texels() stands for the border colour, and for no texel.
    const std::int32_t* index;
    /// A bit for each entry of `index` that may lie in a tile which no earlier one touches.
    std::array<std::uint64_t, 4> new_tiles;
    int masks;  ///< how many of those words are in use
    int level;  ///< from the base level on
    word face = 0;
    word texels;  ///< how many are filtered
    /// Corner c of pixel i is entry `c * corner_stride + i` of `index`.
    int corner_count;
    int corner_stride;
    pixel_mask pixels;
};

class texel_source {
public:
    virtual ~texel_source() = default;
    /// An image of the level in which at least the tiles asked for are right, followed by the border texel.
    /// Four bytes can be read at each.
    virtual const byte* fetch(const texel_request& request) = 0;
};

/// The planes of one layer, divided by w.
struct texture_coordinates {
    std::array<plane, 3> stq;
    plane r;
    int origin_x;
    int origin_y;
    word face = 0;  ///< of a cube map, on which s and t lie
};

/// A channel is filtered at its position in the texel, which saves a shift and rounds alike. One that has the
/// sign bit moves down by one. Returns the filtered value of its lowest bit.
inline float get_channel_unit(const bit_field& channel) {
    return static_cast<float>(word{1} << (channel.shift - (channel.mask() >> 31)));
}

/// Filters a complete texture. Set the first members, then `prepare`.
struct sampler {
    texture_parameters parameters;
    float layer_lod_bias = 0;
    texel_format format;  ///< of the palette, if there is one
    /// For a texture of indices.
    struct {
        const word* entries = nullptr;
        word index_bits = 0;
        word index_mask = 0;
    } palette;
    word border_texel = 0;  ///< in `format`
    word target = GL_TEXTURE_2D;
    int levels = 0;
    /// For other pixels `filter` only fetches, and their sums are undefined. This needs no `prepare`.
    pixel_mask filtered_pixels = ~pixel_mask{0};
    std::array<texel_grid, max_texture_levels> grids;

    void prepare();
    /// Filters the texels of the pixels in `mask`. `sums` are in the units of `get_channel_unit`.
    void filter(texel_source& texels, const texture_coordinates& coordinates, const span& where,
                pixel_mask mask, span_colors& sums) const {
        mask &= first_pixels(where.count);
        if (feature(plan.is_extended)) return filter_extended(texels, coordinates, where, mask, sums);
        (where.count <= kernels_.max_short_pixels ? kernels_.short_span : kernels_.long_span)(
            *this, texels, coordinates, where, mask, sums);
    }

    // What `prepare` works out, in the form that the kernels load.
    struct axis {
        float size;
        int last;
        int border;
        int in_tile;  ///< the bits of a coordinate within its tile
    };
    struct level_plan {
        axis x;
        axis y;
        axis z;
        int slice_texels;
        int tile_log2;
        int tile_row_texels;
        int texels;
    };
    struct channel_plan {
        bool is_halved;
        int mask;
    };
    struct {
        bool minifies_linearly;
        bool magnifies_linearly;
        bool needs_detail;
        int dimensions;
        bool compares;
        bool decodes;      ///< indices or compressed blocks
        bool is_periodic;  ///< 2D and repeated, with sizes that are powers of two and no border
        bool is_extended;  ///< more than one probe of a plain 1D or 2D texture
        std::array<channel_plan, 4> channels;
        std::array<level_plan, max_texture_levels> levels;
    } plan{};
    struct kernels {
        using kernel = void (*)(const sampler&, texel_source&, const texture_coordinates&, const span&,
                                pixel_mask, span_colors&);
        kernel short_span;
        kernel long_span;
        kernel add_extended;  ///< adds to the sums
        int max_short_pixels;
    };

private:
    void filter_extended(texel_source& texels, const texture_coordinates& coordinates, const span& where,
                         pixel_mask mask, span_colors& sums) const;

    kernels kernels_{};
};

}  // namespace rastersim
