#pragma once

#include "models/graphics/convert/pixel_converter.h"
#include "models/graphics/framebuffer/window.h"
#include "models/graphics/image/image_operands.h"
#include "models/graphics/texture/texture_object.h"
#include "models/raster/texture/tile_reader.h"

namespace rastersim {

/// A 2D image of a level, without its border.
struct texture_slice {
    texel_format format;
    int width = 0;
    int height = 0;
    std::vector<word> texels;  ///< colours as 8-bit RGBA; depths in `format`
};

/// Defines, changes, filters and reads back the levels of one raster engine's textures.
class texture_images {
public:
    texture_images(const texture_owner& owner, const texture_config& config, texture_store& store)
        : owner_(owner), config_(config), store_(store) {}

    /// Rows in the layout `rows` follow from the bottom, slice by slice. They are dropped if the operands are
    /// in error.
    void start(texture_level& level, const texture_operands& operands, const pixel_layout& rows);
    /// Indices and depths take a word each; with stencil values they are packed as in the level.
    void store_row(const void* pixels);
    /// A row of compressed blocks.
    void store_blocks(const byte* blocks);
    /// Ends the image, even if rows are missing.
    void finish();
    bool is_uploading() const { return upload_.level != nullptr; }

    /// Filters the levels of one face that follow the base level.
    void generate_mipmaps(texture_object& texture, word face, int dimension_count);

    /// Empty if the level cannot be read in that format.
    std::vector<word> read(const texture_level& level, const image_format& format);
    std::vector<word> read_blocks(const texture_level& level);
    texture_slice read_slice(const texture_level& level, word slice);

    void erase(texture_level& level);

private:
    /// The image whose rows are arriving.
    struct upload {
        texture_level* level = nullptr;
        rectangle area;  ///< of the current slice, from the border on
        int later_slice_count = 0;
        int next_row = 0;
        int first_unwritten_row = 0;
        bool is_new = false;
    };

    void define(texture_level& level, const texel_format& format, const texture_operands& operands);
    void begin_upload(texture_level& level, const texture_operands& operands, const pixel_layout& rows);
    void store_indices(const word* indices);
    void compress_row(const word* colors);
    void advance_rows(int row_count);
    void write_rows(int end);
    void filter_level(const texture_level& source, texture_level& target, int dimension_count);

    texture_owner owner_;
    const texture_config& config_;
    texture_store& store_;
    std::uint64_t version_ = 0;
    std::uint64_t defined_bytes_ = 0;
    upload upload_;
    pixel_converter encode_;
    std::vector<byte> encoded_row_;
    std::vector<s3tc::texel_block> block_row_;  ///< the blocks that the arriving rows are compressed into

    counter uploaded_texels_{&owner_.engine, "texels_stored",
                             "Texels defined or changed, in each engine's copy"};
    counter generated_texels_{&owner_.engine, "texels_generated",
                              "Texels of mipmaps that the texture units filtered, in each engine's copy"};
};

}  // namespace rastersim
