#include "testbench/opengl/driver/glx_configs.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>

#include "models/protocol/gl_limits.h"
#include "testbench/opengl/driver/connection.h"

namespace rastersim::driver::glx {
namespace {

/// The configuration that each visual was last returned for.
std::map<VisualID, const config*> assigned_configs;
std::mutex assigned_configs_mutex;

std::vector<config_attribute> list_attributes(const config& planes) {
    using enum config_attribute::match;
    const wire::board& board = *get_board();
    return {{RASTERSIM_NAMED(GLX_FBCONFIG_ID), planes.id, exact},
            {RASTERSIM_NAMED(GLX_DOUBLEBUFFER), planes.double_buffered, exact},
            {RASTERSIM_NAMED(GLX_BUFFER_SIZE), planes.get_buffer_bits(), closest},
            {RASTERSIM_NAMED(GLX_RED_SIZE), planes.color_bits[0], closest},
            {RASTERSIM_NAMED(GLX_GREEN_SIZE), planes.color_bits[1], closest},
            {RASTERSIM_NAMED(GLX_BLUE_SIZE), planes.color_bits[2], closest},
            {RASTERSIM_NAMED(GLX_ALPHA_SIZE), planes.color_bits[3], closest, plane_kind::alpha},
            {RASTERSIM_NAMED(GLX_DEPTH_SIZE), planes.depth_bits, closest, plane_kind::depth},
            {RASTERSIM_NAMED(GLX_STENCIL_SIZE), planes.stencil_bits, closest, plane_kind::stencil},
            {RASTERSIM_NAMED(GLX_ACCUM_RED_SIZE), limits::accum_bits, closest},
            {RASTERSIM_NAMED(GLX_ACCUM_GREEN_SIZE), limits::accum_bits, closest},
            {RASTERSIM_NAMED(GLX_ACCUM_BLUE_SIZE), limits::accum_bits, closest},
            {RASTERSIM_NAMED(GLX_ACCUM_ALPHA_SIZE), limits::accum_bits, closest},
            {RASTERSIM_NAMED(GLX_USE_GL), True},
            {RASTERSIM_NAMED(GLX_RGBA), True, exact},
            {RASTERSIM_NAMED(GLX_X_RENDERABLE), True, exact},
            {RASTERSIM_NAMED(GLX_LEVEL), 0, exact},
            {RASTERSIM_NAMED(GLX_STEREO), False, exact},
            {RASTERSIM_NAMED(GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB), False, exact},
            {RASTERSIM_NAMED(GLX_AUX_BUFFERS), 0, at_least},
            {RASTERSIM_NAMED(GLX_SAMPLE_BUFFERS), planes.samples > 0, closest},
            {RASTERSIM_NAMED(GLX_SAMPLES), planes.samples, closest},
            {RASTERSIM_NAMED(GLX_RENDER_TYPE), GLX_RGBA_BIT, mask},
            {RASTERSIM_NAMED(GLX_DRAWABLE_TYPE), GLX_WINDOW_BIT | GLX_PIXMAP_BIT | GLX_PBUFFER_BIT, mask},
            {RASTERSIM_NAMED(GLX_X_VISUAL_TYPE), GLX_TRUE_COLOR, exact},
            {RASTERSIM_NAMED(GLX_CONFIG_CAVEAT), GLX_NONE, exact},
            {RASTERSIM_NAMED(GLX_TRANSPARENT_TYPE), GLX_NONE, exact},
            {RASTERSIM_NAMED(GLX_TRANSPARENT_INDEX_VALUE), 0},
            {RASTERSIM_NAMED(GLX_TRANSPARENT_RED_VALUE), 0},
            {RASTERSIM_NAMED(GLX_TRANSPARENT_GREEN_VALUE), 0},
            {RASTERSIM_NAMED(GLX_TRANSPARENT_BLUE_VALUE), 0},
            {RASTERSIM_NAMED(GLX_TRANSPARENT_ALPHA_VALUE), 0},
            {RASTERSIM_NAMED(GLX_SCREEN), 0},
            {RASTERSIM_NAMED(GLX_MAX_PBUFFER_WIDTH), board.width},
            {RASTERSIM_NAMED(GLX_MAX_PBUFFER_HEIGHT), board.height},
            {RASTERSIM_NAMED(GLX_MAX_PBUFFER_PIXELS), board.width * board.height}};
}

constexpr config_table glx_configs(list_attributes, true);

XVisualInfo* assign_visual(Display* display, int screen, const config& planes) {
    XVisualInfo pattern{};
    pattern.visualid = get_visual(display, screen, planes);
    const std::lock_guard lock(assigned_configs_mutex);
    assigned_configs[pattern.visualid] = &planes;
    int count = 0;
    return XGetVisualInfo(display, VisualIDMask, &pattern, &count);
}

int query_attribute(const config& planes, int attribute, int* value) {
    const std::optional<int> known = glx_configs.query_attribute(planes, attribute);
    if (known) *value = *known;
    return known ? Success : GLX_BAD_ATTRIBUTE;
}

}  // namespace

const config* get_config(Display* display, const XVisualInfo& visual) {
    const std::lock_guard lock(assigned_configs_mutex);
    if (const auto found = assigned_configs.find(visual.visualid); found != assigned_configs.end())
        return found->second;
    const std::vector<XVisualInfo> visuals = list_usable_visuals(display, visual.screen);
    for (std::size_t i = 0; i < visuals.size(); ++i) {
        if (visuals[i].visualid != visual.visualid) continue;
        assume_all_planes_requested();
        return &get_configs()[i % get_configs().size()];
    }
    return nullptr;
}

XVisualInfo* choose_visual(Display* display, int screen, int* attributes) {
    config_table::request requested{{GLX_RGBA, False}, {GLX_DOUBLEBUFFER, False}};
    while (attributes != nullptr && *attributes != None) {
        const int name = *attributes++;
        const bool is_flag =
            name == GLX_USE_GL || name == GLX_RGBA || name == GLX_DOUBLEBUFFER || name == GLX_STEREO;
        requested[name] = is_flag ? True : *attributes++;
    }
    const auto chosen = glx_configs.choose_configs("glXChooseVisual", requested);
    return chosen.empty() ? nullptr : assign_visual(display, screen, *chosen.front());
}

int get_visual_attribute(Display* display, XVisualInfo* visual, int attribute, int* value) {
    const config* planes = get_config(display, *visual);
    *value = attribute == GLX_VISUAL_ID ? static_cast<int>(visual->visualid) : 0;
    if (planes == nullptr) return attribute == GLX_USE_GL ? Success : GLX_BAD_VISUAL;
    return attribute == GLX_VISUAL_ID ? Success : query_attribute(*planes, attribute, value);
}

GLXFBConfig* choose_fb_config(Display* display, int screen, const int* attributes, int* count) {
    config_table::request requested;
    for (; attributes != nullptr && *attributes != None; attributes += 2)
        requested[attributes[0]] = attributes[1];
    const auto chosen = glx_configs.choose_configs("glXChooseFBConfig", requested);
    *count = list_usable_visuals(display, screen).empty() ? 0 : static_cast<int>(chosen.size());
    if (*count == 0) return nullptr;
    auto* handles = static_cast<GLXFBConfig*>(std::calloc(chosen.size(), sizeof(void*)));
    std::transform(chosen.begin(), chosen.end(), handles, [](const config* planes) {
        return reinterpret_cast<GLXFBConfig>(const_cast<config*>(planes));
    });
    return handles;
}

GLXFBConfig* get_fb_configs(Display* display, int screen, int* count) {
    return choose_fb_config(display, screen, nullptr, count);
}

int get_fb_config_attrib(Display* display, GLXFBConfig handle, int attribute, int* value) {
    if (attribute != GLX_VISUAL_ID) return query_attribute(get_config(handle), attribute, value);
    *value = static_cast<int>(get_visual(display, DefaultScreen(display), get_config(handle)));
    return Success;
}

XVisualInfo* get_visual_from_fb_config(Display* display, GLXFBConfig handle) {
    return assign_visual(display, DefaultScreen(display), get_config(handle));
}

}  // namespace rastersim::driver::glx
