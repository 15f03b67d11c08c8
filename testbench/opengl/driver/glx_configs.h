#pragma once

#include <GL/glx.h>

#include "testbench/opengl/driver/x_visuals.h"

/// The GLX calls that describe and choose visuals and configurations.
namespace rastersim::driver::glx {

inline const config& get_config(GLXFBConfig handle) {
    return *reinterpret_cast<const config*>(handle);
}
/// Null for a visual that cannot show a window.
const config* get_config(Display* display, const XVisualInfo& visual);

XVisualInfo* choose_visual(Display* display, int screen, int* attributes);
int get_visual_attribute(Display* display, XVisualInfo* visual, int attribute, int* value);
GLXFBConfig* choose_fb_config(Display* display, int screen, const int* attributes, int* count);
GLXFBConfig* get_fb_configs(Display* display, int screen, int* count);
int get_fb_config_attrib(Display* display, GLXFBConfig handle, int attribute, int* value);
XVisualInfo* get_visual_from_fb_config(Display* display, GLXFBConfig handle);

}  // namespace rastersim::driver::glx
