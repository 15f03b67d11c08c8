#pragma once

#include <GL/gl.h>

#include "models/protocol/command.h"

namespace rastersim {

/// Whether the command reads the frame buffer and leaves it unchanged.
constexpr bool is_read_only(op code) {
    return code == op::read_pixels || code == op::copy_tex_sub_image_3d ||
           (code >= op::copy_tex_image_1d && code <= op::copy_tex_sub_image_2d);
}

/// Whether the command takes pixels of any planes out of the frame buffer.
constexpr bool reads_pixels(op code) {
    return is_read_only(code) || code == op::copy_pixels || code == op::copy_area || code == op::copy_plane ||
           code == op::accum || code == op::accum_read;
}

/// GL_DEPTH, GL_STENCIL or GL_DEPTH_STENCIL if the command transfers an image of such values, and otherwise
/// GL_COLOR.
inline word get_transfer_kind(const command& cmd) {
    if (cmd.code == op::draw_texture) return cmd.u(3);
    const word format = cmd.code == op::draw_pixels                                  ? cmd.u(2)
                        : cmd.code == op::read_pixels || cmd.code == op::copy_pixels ? cmd.u(4)
                                                                                     : GL_COLOR;
    if (format == GL_DEPTH_STENCIL) return format;
    return format == GL_DEPTH || format == GL_DEPTH_COMPONENT   ? GL_DEPTH
           : format == GL_STENCIL || format == GL_STENCIL_INDEX ? GL_STENCIL
                                                                : GL_COLOR;
}

}  // namespace rastersim
