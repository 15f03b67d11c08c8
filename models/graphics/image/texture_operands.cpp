#include "models/graphics/image/texture_operands.h"

namespace rastersim {

texture_operands::texture_operands(const command& cmd) : target(cmd.u(0)) {
    const auto is = [&](auto... codes) { return ((cmd.code == codes) || ...); };
    using enum op;
    is_palette = is(color_table, color_sub_table);
    is_compressed = is(compressed_tex_image_2d, compressed_tex_sub_image_2d);
    is_copy = is(copy_tex_image_1d, copy_tex_image_2d, copy_tex_sub_image_1d, copy_tex_sub_image_2d,
                 copy_tex_sub_image_3d);
    is_definition = is(tex_image_1d, tex_image_2d, tex_image_3d, copy_tex_image_1d, copy_tex_image_2d,
                       compressed_tex_image_2d, color_table);
    if (is_palette || is(tex_image_1d, tex_sub_image_1d, copy_tex_image_1d, copy_tex_sub_image_1d))
        dimension_count = 1;
    if (is(tex_image_3d, tex_sub_image_3d, copy_tex_sub_image_3d)) dimension_count = 3;

    // All these commands have the same order of operands.
    next_word = 1;
    const auto read = [&](auto& values, int count) {
        for (int i = 0; i < count; ++i) values[i] = cmd.i(next_word++);
    };
    if (!is_palette) level = cmd.i(next_word++);
    if (is_definition) internal_format = cmd.u(next_word++);
    if (!is_definition) read(offset, dimension_count);
    if (is_copy) read(source, 2);
    read(size, is_copy ? std::min(dimension_count, 2) : dimension_count);
    if (is_definition && !is_palette && !is_compressed) border = cmd.i(next_word++);
    if (is_compressed && !is_definition) internal_format = cmd.u(next_word++);
}

}  // namespace rastersim
