#include "testbench/opengl/driver/x_visuals.h"

#include "testbench/opengl/driver/diagnostics.h"

namespace rastersim::driver {

std::vector<XVisualInfo> list_usable_visuals(Display* display, int screen) {
    XVisualInfo pattern{};
    pattern.screen = screen;
    pattern.depth = 24;
    pattern.c_class = TrueColor;
    pattern.red_mask = 0xff0000;
    int count = 0;
    XVisualInfo* found = XGetVisualInfo(
        display, VisualScreenMask | VisualDepthMask | VisualClassMask | VisualRedMaskMask, &pattern, &count);
    std::vector<XVisualInfo> visuals(found, found + count);
    XFree(found);
    if (visuals.empty()) {
        print_warning(
            std::format("X screen {} must have a TrueColor visual of depth 24, got depth {}; with Xvfb, "
                        "pass `-screen 0 1280x1024x24`",
                        screen, DefaultDepth(display, screen)));
    }
    return visuals;
}

VisualID get_visual(Display* display, int screen, const config& planes) {
    const std::vector<XVisualInfo> visuals = list_usable_visuals(display, screen);
    return visuals.empty() ? 0 : visuals[(planes.id - 1) % visuals.size()].visualid;
}

}  // namespace rastersim::driver
