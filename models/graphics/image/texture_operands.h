#pragma once

#include "models/graphics/image/texture_target.h"
#include "models/protocol/command.h"

namespace rastersim {

constexpr word max_texture_texels = 4096;  ///< along one side, without the border
constexpr word max_3d_texture_texels = 256;
constexpr word max_texture_levels = 13;
constexpr word max_palette_entries = 256;

/// The operands of a command that defines or changes a texture level or a palette.
struct texture_operands {
    static constexpr bool describes(op code) {
        return (code >= op::tex_image_1d && code <= op::copy_tex_sub_image_2d) ||
               (code >= op::tex_image_3d && code <= op::compressed_tex_sub_image_2d) ||
               code == op::color_table || code == op::color_sub_table;
    }
    explicit texture_operands(const command& cmd);
    /// For the definition of a level that no command describes.
    texture_operands(int border_texels, const std::array<int, 3>& texels, int dimensions)
        : target(0), dimension_count(dimensions), is_definition(true), border(border_texels), size(texels) {}

    /// Along one side of this level, with the border.
    std::int64_t get_max_size() const {
        const word base = is_palette             ? max_palette_entries
                          : dimension_count == 3 ? max_3d_texture_texels
                                                 : max_texture_texels;
        return (static_cast<word>(level) < max_texture_levels ? base >> level : 0) + std::int64_t{2} * border;
    }

    word target;
    int level = 0;
    int dimension_count = 2;
    bool is_definition = false;  ///< otherwise it changes a part
    bool is_copy = false;
    bool is_compressed = false;
    bool is_palette = false;
    word internal_format = 0;  ///< also that of the blocks of compressed_tex_sub_image_2d
    int border = 0;
    std::array<int, 3> offset{};
    std::array<int, 3> size{1, 1, 1};  ///< with the border
    std::array<int, 2> source{};       ///< of a copy, in the window
    word next_word = 0;                ///< the first operand after these
};

}  // namespace rastersim
