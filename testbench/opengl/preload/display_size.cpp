// Gives Xlib, RandR, Xinerama and XF86VidMode the size of the modelled display as that of every screen,
// monitor and mode. The machine has that one mode, so a request to switch modes succeeds and does nothing.
#include <X11/Xlib.h>
#include <X11/extensions/Xinerama.h>
#include <X11/extensions/Xrandr.h>
#include <X11/extensions/xf86vmode.h>

#include <cstdlib>
#include <span>

#include "testbench/opengl/preload/preload.h"

namespace {

constexpr const char* xlib = "libX11.so.6";
constexpr const char* randr = "libXrandr.so.2";
constexpr const char* xinerama = "libXinerama.so.1";
constexpr const char* vidmode = "libXxf86vm.so.1";

/// Without the variable, nothing is changed.
const char* get_size_text() {
    return std::getenv(rastersim::preload::display_size_variable);
}

template <class Number>
void replace_size(Number& width, Number& height) {
    const char* const text = get_size_text();
    if (text == nullptr) return;
    char* separator = nullptr;
    const long display_width = std::strtol(text, &separator, 10);
    const long display_height = *separator == 'x' ? std::strtol(separator + 1, nullptr, 10) : 0;
    if (display_width <= 0 || display_height <= 0) return;
    width = static_cast<Number>(display_width);
    height = static_cast<Number>(display_height);
}

template <class Item>
Item* replace_sizes(Item* items, int count) {
    for (Item& item : std::span(items, items != nullptr ? count : 0)) replace_size(item.width, item.height);
    return items;
}

XRRScreenResources* replace_modes(XRRScreenResources* resources) {
    if (resources != nullptr) replace_sizes(resources->modes, resources->nmode);
    return resources;
}

bool is_root_window(Display* display, Drawable drawable) {
    for (int screen = 0; screen < ScreenCount(display); ++screen) {
        if (RootWindow(display, screen) == drawable) return true;
    }
    return false;
}

}  // namespace

extern "C" {

/// DisplayWidth and its like are macros that read these fields.
Display* XOpenDisplay(const char* name) {
    Display* const display = RASTERSIM_ORIGINAL(xlib, XOpenDisplay)(name);
    for (int index = 0; display != nullptr && index < ScreenCount(display); ++index) {
        Screen& screen = *ScreenOfDisplay(display, index);
        const Screen actual = screen;
        replace_size(screen.width, screen.height);
        // Toolkits size their fonts by the pixels in a millimetre.
        screen.mwidth = actual.mwidth * screen.width / actual.width;
        screen.mheight = actual.mheight * screen.height / actual.height;
    }
    return display;
}

Status XGetWindowAttributes(Display* display, Window window, XWindowAttributes* attributes) {
    const Status status = RASTERSIM_ORIGINAL(xlib, XGetWindowAttributes)(display, window, attributes);
    if (status != 0 && is_root_window(display, window)) replace_sizes(attributes, 1);
    return status;
}

Status XGetGeometry(Display* display, Drawable drawable, Window* root, int* x, int* y, unsigned* width,
                    unsigned* height, unsigned* border_width, unsigned* depth) {
    const Status status = RASTERSIM_ORIGINAL(xlib, XGetGeometry)(display, drawable, root, x, y, width, height,
                                                                 border_width, depth);
    if (status != 0 && is_root_window(display, drawable)) replace_size(*width, *height);
    return status;
}

XRRScreenResources* XRRGetScreenResources(Display* display, Window window) {
    return replace_modes(RASTERSIM_ORIGINAL(randr, XRRGetScreenResources)(display, window));
}

XRRScreenResources* XRRGetScreenResourcesCurrent(Display* display, Window window) {
    return replace_modes(RASTERSIM_ORIGINAL(randr, XRRGetScreenResourcesCurrent)(display, window));
}

XRRCrtcInfo* XRRGetCrtcInfo(Display* display, XRRScreenResources* resources, RRCrtc crtc) {
    XRRCrtcInfo* const info = RASTERSIM_ORIGINAL(randr, XRRGetCrtcInfo)(display, resources, crtc);
    return replace_sizes(info, info != nullptr && info->mode != None ? 1 : 0);
}

XRRMonitorInfo* XRRGetMonitors(Display* display, Window window, Bool only_active, int* count) {
    XRRMonitorInfo* const monitors =
        RASTERSIM_ORIGINAL(randr, XRRGetMonitors)(display, window, only_active, count);
    return replace_sizes(monitors, *count);
}

XRRScreenSize* XRRConfigSizes(XRRScreenConfiguration* configuration, int* count) {
    XRRScreenSize* const sizes = RASTERSIM_ORIGINAL(randr, XRRConfigSizes)(configuration, count);
    return replace_sizes(sizes, *count);
}

XRRScreenSize* XRRSizes(Display* display, int screen, int* count) {
    XRRScreenSize* const sizes = RASTERSIM_ORIGINAL(randr, XRRSizes)(display, screen, count);
    return replace_sizes(sizes, *count);
}

XineramaScreenInfo* XineramaQueryScreens(Display* display, int* count) {
    XineramaScreenInfo* const screens = RASTERSIM_ORIGINAL(xinerama, XineramaQueryScreens)(display, count);
    return replace_sizes(screens, *count);
}

Bool XF86VidModeGetModeLine(Display* display, int screen, int* dot_clock, XF86VidModeModeLine* mode) {
    const Bool has_mode =
        RASTERSIM_ORIGINAL(vidmode, XF86VidModeGetModeLine)(display, screen, dot_clock, mode);
    if (has_mode != False) replace_size(mode->hdisplay, mode->vdisplay);
    return has_mode;
}

Bool XF86VidModeGetAllModeLines(Display* display, int screen, int* count, XF86VidModeModeInfo*** modes) {
    const Bool has_modes =
        RASTERSIM_ORIGINAL(vidmode, XF86VidModeGetAllModeLines)(display, screen, count, modes);
    for (int i = 0; has_modes != False && i < *count; ++i)
        replace_size((*modes)[i]->hdisplay, (*modes)[i]->vdisplay);
    return has_modes;
}

Bool XF86VidModeSwitchToMode(Display* display, int screen, XF86VidModeModeInfo* mode) {
    if (get_size_text() != nullptr) return True;
    return RASTERSIM_ORIGINAL(vidmode, XF86VidModeSwitchToMode)(display, screen, mode);
}

Status XRRSetScreenConfig(Display* display, XRRScreenConfiguration* configuration, Drawable drawable,
                          int size_index, Rotation rotation, Time time) {
    if (get_size_text() != nullptr) return RRSetConfigSuccess;
    return RASTERSIM_ORIGINAL(randr, XRRSetScreenConfig)(display, configuration, drawable, size_index,
                                                         rotation, time);
}

Status XRRSetScreenConfigAndRate(Display* display, XRRScreenConfiguration* configuration, Drawable drawable,
                                 int size_index, Rotation rotation, short rate, Time time) {
    if (get_size_text() != nullptr) return RRSetConfigSuccess;
    return RASTERSIM_ORIGINAL(randr, XRRSetScreenConfigAndRate)(display, configuration, drawable, size_index,
                                                                rotation, rate, time);
}

Status XRRSetCrtcConfig(Display* display, XRRScreenResources* resources, RRCrtc crtc, Time time, int x, int y,
                        RRMode mode, Rotation rotation, RROutput* outputs, int output_count) {
    if (get_size_text() != nullptr) return RRSetConfigSuccess;
    return RASTERSIM_ORIGINAL(randr, XRRSetCrtcConfig)(display, resources, crtc, time, x, y, mode, rotation,
                                                       outputs, output_count);
}

void XRRSetScreenSize(Display* display, Window window, int width, int height, int width_mm, int height_mm) {
    if (get_size_text() != nullptr) return;
    RASTERSIM_ORIGINAL(randr, XRRSetScreenSize)(display, window, width, height, width_mm, height_mm);
}
}
