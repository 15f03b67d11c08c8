#pragma once

#include <string_view>

#include "models/graphics/image/image_operands.h"

// The rules for images and 2D commands that need no OpenGL state. Each function throws gl_error.
namespace rastersim::opengl {

void validate_image_format(image_format format);
/// For the pixels that a texture is made from.
void validate_texture_source_format(image_format format);
void validate_image_size(std::int64_t width, std::int64_t height, image_format format);
void validate_texture_level(int level);
/// What is an error even for a proxy target: the level, the border and a negative size.
void validate_texture_operands(const texture_operands& texture);
/// What a proxy target reports instead.
void validate_texture_size(const texture_operands& texture);
/// For a pixel map, a pattern or a dash list.
void validate_table_size(std::string_view parameter, std::int64_t entry_count);

/// All that applies to `cmd`, and that it holds as many pixels as its size needs.
void validate_image_command(const command& cmd);

}  // namespace rastersim::opengl
