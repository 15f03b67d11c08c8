#pragma once

#include <functional>

#include "models/graphics/convert/pixel_transfer.h"
#include "models/raster/pixels/painter.h"
#include "models/raster/pixels/zoom.h"
#include "models/raster/texture/texture_unit.h"

namespace rastersim {

/// The DMA funnels of a raster engine: they move images between the host, the frame buffer and textures, at
/// up to one word a clock.
class pixel_unit {
public:
    /// Every engine sees every image, so only one of them `counts`.
    pixel_unit(block& owner, pixel_path& path, texture_unit& textures, bool counts)
        : owner_(owner), path_(path), textures_(textures), counts_(counts) {}

    /// Takes every message but primitives and draw marks, and passes on what concerns textures.
    void apply(const command& next);
    /// Gives the attributes of the fragments of an image, with the extra ones of the raster position.
    void set_up_image(const window_vertex& attributes, extended_primitive& shape) const;

private:
    struct pixel_state {
        pixel_transfer transfer;
        float zoom_x = 1;
        float zoom_y = 1;
        bool right_to_left = false;
        bool top_to_bottom = false;
        pen_state pen;
        void restore(const pixel_state& saved, word groups);
    };
    /// Uses row `y` of an arriving image, and returns how many fragments it drew.
    using row_handler = std::function<std::uint64_t(const byte* row, int y)>;
    /// The image whose `data` messages are arriving.
    struct incoming_image {
        row_handler take_row;
        word words_left = 0;
        std::size_t row_bytes = 0;
        int rows = 0;
        int next_row = 0;
        std::vector<byte> waiting;
    };

    // From the host
    void receive(const command& bulk);
    void take_data(const command& data);
    void take_rows(const byte* next, const byte* end);
    row_handler texture_rows(const command& next, const image_operands& image);
    row_handler pixel_rows(const image_operands& image);
    row_handler depth_stencil_rows(int width);
    row_handler bit_rows(const command& next, const image_operands& image);
    row_handler depth_image_rows(const command& next, const image_operands& image);
    row_handler accumulated_rows(const command& next, const image_operands& image);

    // From the frame buffer
    void read_pixels(const command& next);
    void copy_pixels(const command& next);
    void copy_area(const command& next);
    void copy_to_texture(const command& next);
    void pack_row(word* stored, int width, byte* row);
    /// Calls `use(pixels, rows, last)` for each band of a few rows, bottom row first within the band.
    template <class Use>
    void read_in_bands(pixel_kind kind, const rectangle& area, bool from_top, Use use);
    /// Zero outside the window. The pixels last until the next call.
    word* read_area(pixel_kind kind, const rectangle& area);
    word* read_planes(pixel_kind kind, const rectangle& area);
    void send(const word* words, std::size_t size, std::uint64_t clocks_spent, bool last);

    // From a texture
    void draw_texture(const command& next);

    void add_to(counter& which, std::uint64_t amount) const { which += counts_ ? amount : 0; }

    /// The raster position at the nearest corner of a pixel, as Mesa has it, so that images compare.
    window_vertex image_origin() const;
    /// Turns `values_` into a row of depths, stencil values or colour indices, after the pixel transfer.
    pixel_row transfer_values(word format);
    /// The pixel transfer of GL_UNSIGNED_INT_24_8, in place.
    void transfer_depth_stencil(word* pixels, int count);
    void load_values(word format, const word* stored, int count);

    block& owner_;
    pixel_path& path_;
    texture_unit& textures_;
    bool counts_;
    attribute_stack<pixel_state> state_;
    raster_position position_;
    extended_primitive position_extras_{};
    incoming_image incoming_;
    zoomed_image zoomed_;
    image_codec codec_;
    color_unpacker unpacker_;
    std::vector<word> area_, answer_;
    // One row, in each of its forms
    std::vector<word> words_, depths_;
    std::vector<double> values_;
    std::vector<rgba> colors_;
    std::vector<byte> covered_;

    counter words_in_{&owner_, "dma_words_in", "Words of images and textures that came from the host"};
    counter words_out_{&owner_, "dma_words_out", "Words of images and textures that went to the host"};
    counter pixels_copied_{&owner_, "pixels_copied", "Pixels read to be copied within the board"};
    counter primitives_2d_{&owner_, "primitives_2d", "X11-style 2D commands drawn"};
};

}  // namespace rastersim
