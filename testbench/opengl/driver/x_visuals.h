#pragma once

#include <X11/Xutil.h>

#include "testbench/opengl/driver/configs.h"

namespace rastersim::driver {

/// The screen's visuals that can show a window.
std::vector<XVisualInfo> list_usable_visuals(Display* display, int screen);
/// The configuration's visual; a screen with few visuals gives one to several configurations.
VisualID get_visual(Display* display, int screen, const config& planes);

}  // namespace rastersim::driver
