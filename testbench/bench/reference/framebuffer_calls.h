#pragma once

#include "models/graphics/framebuffer/window.h"

// Render targets in the current Mesa context, as framebuffer objects.
namespace rastersim {

/// Gives the framebuffer object `name` the planes of `window`, and binds it.
void create_framebuffer(word name, const window_spec& window);
/// 0 is OSMesa's own buffer.
void bind_framebuffer(word name);
/// The only colour buffer of the bound framebuffer.
word get_color_buffer();
/// Executes an op::draw_texture, with its corners rounded to pixels.
void blit_texture(const command& draw);

}  // namespace rastersim
