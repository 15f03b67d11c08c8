#include <X11/extensions/Xinerama.h>
#include <X11/extensions/Xrandr.h>

#include "tests/driver/programs/probe.h"

namespace probe {

void print_display_sizes() {
    Display* const display = gl_window::display;
    const Window root = DefaultRootWindow(display);
    const auto print_size = [](const auto& item) {
        std::printf("%dx%d ", static_cast<int>(item.width), static_cast<int>(item.height));
    };
    print_size(*DefaultScreenOfDisplay(display));
    XWindowAttributes attributes;
    XGetWindowAttributes(display, root, &attributes);
    print_size(attributes);
    int count = 0;
    print_size(*XineramaQueryScreens(display, &count));
    print_size(*XRRConfigSizes(XRRGetScreenInfo(display, root), &count));
    print_size(*XRRGetMonitors(display, root, True, &count));
    XRRScreenResources* const resources = XRRGetScreenResourcesCurrent(display, root);
    print_size(resources->modes[0]);
    print_size(*XRRGetCrtcInfo(display, resources, resources->crtcs[0]));

    const gl_window view(DisplayWidth(display, 0), DisplayHeight(display, 0));
    glClear(GL_COLOR_BUFFER_BIT);
    view.swap();
}

}  // namespace probe
