#include "models/graphics/image/image_operands.h"

#include "models/graphics/image/texel_format.h"

namespace rastersim {

image_operands::image_operands(const command& source) {
    const auto describe = [&](word columns, word rows, image_format form, word data) {
        width = columns, height = rows, format = form, first_data_word = data;
    };
    const auto format_at = [&](word index) { return image_format{source.u(index), source.u(index + 1)}; };
    constexpr image_format bits{GL_COLOR_INDEX, GL_BITMAP};
    constexpr image_format two_words{GL_LUMINANCE_ALPHA, GL_UNSIGNED_INT};
    if (texture_operands::describes(source.code)) {
        const texture_operands texture(source);
        const word next = texture.next_word;
        const auto [columns, rows, slices] = texture.size;
        if (texture.is_compressed) {
            const auto count_blocks = [](word texels) {
                return divide_up(std::min(texels, 4 * max_image_pixels), 4U);
            };
            describe(count_blocks(columns) * texel_format(texture.internal_format).get_block_bytes(),
                     count_blocks(rows), {GL_ALPHA}, next);
        } else {
            describe(columns, rows, texture.is_copy ? image_format{} : format_at(next),
                     texture.is_copy ? 0 : next + 2);
        }
        depth = slices;
        return;
    }
    switch (source.code) {
        case op::get_color_table: describe(0, 0, format_at(1), 0); break;
        case op::get_tex_image: describe(0, 0, format_at(2), 0); break;
        case op::draw_pixels: describe(source.u(0), source.u(1), format_at(2), 4); break;
        case op::read_pixels: describe(source.u(2), source.u(3), format_at(4), 0); break;
        case op::bitmap: describe(source.u(0), source.u(1), bits, 6); break;
        case op::draw_depth_image: describe(source.u(0), source.u(1), two_words, 4); break;
        case op::accum_read: describe(source.u(2), source.u(3), {}, 0); break;
        case op::accum_write: describe(source.u(2), source.u(3), {}, 4); break;
        case op::draw_glyph: describe(source.u(2), source.u(3), bits, 5); break;
        default: break;
    }
}

bool image_operands::usable() const {
    return format.valid() && width <= max_image_pixels && height <= max_image_pixels &&
           depth <= max_image_pixels && bytes() <= max_image_bytes;
}

}  // namespace rastersim
