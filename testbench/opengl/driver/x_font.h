#pragma once

#include <X11/Xlib.h>

namespace rastersim::driver {

class context;

/// Makes a display list of one bitmap for each of `count` characters, as glXUseXFont does.
void compile_x_font(context& gl, Display* display, Font font, int first, int count, int first_list);

}  // namespace rastersim::driver
