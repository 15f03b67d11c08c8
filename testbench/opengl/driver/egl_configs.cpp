// An EGLConfig points to a double-buffered `config`.
#include "testbench/opengl/driver/egl_objects.h"
#include "testbench/opengl/driver/x_visuals.h"

namespace rastersim::driver::egl {
namespace {

std::vector<config_attribute> list_attributes(const config& planes) {
    using enum config_attribute::match;
    const wire::board& board = *get_board();
    return {{RASTERSIM_NAMED(EGL_CONFIG_ID), planes.id, exact},
            {RASTERSIM_NAMED(EGL_BUFFER_SIZE), planes.get_buffer_bits(), closest},
            {RASTERSIM_NAMED(EGL_RED_SIZE), planes.color_bits[0], closest},
            {RASTERSIM_NAMED(EGL_GREEN_SIZE), planes.color_bits[1], closest},
            {RASTERSIM_NAMED(EGL_BLUE_SIZE), planes.color_bits[2], closest},
            {RASTERSIM_NAMED(EGL_ALPHA_SIZE), planes.color_bits[3], closest, plane_kind::alpha},
            {RASTERSIM_NAMED(EGL_DEPTH_SIZE), planes.depth_bits, closest, plane_kind::depth},
            {RASTERSIM_NAMED(EGL_STENCIL_SIZE), planes.stencil_bits, closest, plane_kind::stencil},
            {RASTERSIM_NAMED(EGL_LUMINANCE_SIZE), 0, at_least},
            {RASTERSIM_NAMED(EGL_ALPHA_MASK_SIZE), 0, at_least},
            {RASTERSIM_NAMED(EGL_SAMPLE_BUFFERS), planes.samples > 0, closest},
            {RASTERSIM_NAMED(EGL_SAMPLES), planes.samples, closest},
            {RASTERSIM_NAMED(EGL_LEVEL), 0, exact},
            {RASTERSIM_NAMED(EGL_BIND_TO_TEXTURE_RGB), EGL_TRUE, exact},
            {RASTERSIM_NAMED(EGL_BIND_TO_TEXTURE_RGBA), EGL_TRUE, exact},
            {RASTERSIM_NAMED(EGL_MIN_SWAP_INTERVAL), 0, exact},
            {RASTERSIM_NAMED(EGL_MAX_SWAP_INTERVAL), max_swap_interval, exact},
            {RASTERSIM_NAMED(EGL_NATIVE_RENDERABLE), EGL_TRUE, exact},
            {RASTERSIM_NAMED(EGL_COLOR_BUFFER_TYPE), EGL_RGB_BUFFER, exact},
            {RASTERSIM_NAMED(EGL_CONFIG_CAVEAT), EGL_NONE, exact},
            {RASTERSIM_NAMED(EGL_TRANSPARENT_TYPE), EGL_NONE, exact},
            {RASTERSIM_NAMED(EGL_CONFORMANT), EGL_OPENGL_BIT, mask},
            // xscreensaver chooses among the configurations for OpenGL ES 1, and then binds OpenGL.
            {RASTERSIM_NAMED(EGL_RENDERABLE_TYPE), EGL_OPENGL_BIT | EGL_OPENGL_ES_BIT, mask},
            {RASTERSIM_NAMED(EGL_SURFACE_TYPE), EGL_WINDOW_BIT | EGL_PIXMAP_BIT | EGL_PBUFFER_BIT, mask},
            {RASTERSIM_NAMED(EGL_MATCH_NATIVE_PIXMAP), EGL_NONE},
            {RASTERSIM_NAMED(EGL_NATIVE_VISUAL_TYPE), TrueColor},
            {RASTERSIM_NAMED(EGL_NATIVE_VISUAL_ID), 0},
            {RASTERSIM_NAMED(EGL_TRANSPARENT_RED_VALUE), 0},
            {RASTERSIM_NAMED(EGL_TRANSPARENT_GREEN_VALUE), 0},
            {RASTERSIM_NAMED(EGL_TRANSPARENT_BLUE_VALUE), 0},
            {RASTERSIM_NAMED(EGL_MAX_PBUFFER_WIDTH), board.width},
            {RASTERSIM_NAMED(EGL_MAX_PBUFFER_HEIGHT), board.height},
            {RASTERSIM_NAMED(EGL_MAX_PBUFFER_PIXELS), board.width * board.height}};
}

constexpr config_table egl_configs(list_attributes, false);

bool is_valid_value(int attribute, int value) {
    if (value == EGL_DONT_CARE) return attribute != EGL_LEVEL && attribute != EGL_MATCH_NATIVE_PIXMAP;
    switch (attribute) {
        case EGL_BIND_TO_TEXTURE_RGB:
        case EGL_BIND_TO_TEXTURE_RGBA:
        case EGL_NATIVE_RENDERABLE: return is_one_of(value, {EGL_FALSE, EGL_TRUE});
        case EGL_COLOR_BUFFER_TYPE: return is_one_of(value, {EGL_RGB_BUFFER, EGL_LUMINANCE_BUFFER});
        case EGL_CONFIG_CAVEAT:
            return is_one_of(value, {EGL_NONE, EGL_SLOW_CONFIG, EGL_NON_CONFORMANT_CONFIG});
        case EGL_TRANSPARENT_TYPE: return is_one_of(value, {EGL_NONE, EGL_TRANSPARENT_RGB});
        default: return value >= 0 || attribute == EGL_LEVEL;
    }
}

EGLBoolean return_configs(const std::vector<const config*>& found, EGLConfig* configs, EGLint capacity,
                          EGLint* count) {
    require_egl(count != nullptr, EGL_BAD_PARAMETER);
    *count = static_cast<EGLint>(found.size());
    if (configs == nullptr) return EGL_TRUE;
    *count = std::clamp(capacity, 0, *count);
    for (int i = 0; i < *count; ++i) configs[i] = const_cast<config*>(found[i]);
    return EGL_TRUE;
}

}  // namespace

const config& get_config(EGLConfig handle) {
    const auto* planes = static_cast<const config*>(handle);
    require_egl(std::ranges::contains(egl_configs.list_configs(), planes), EGL_BAD_CONFIG);
    return *planes;
}

EGLBoolean get_all_configs(EGLDisplay display, EGLConfig* configs, EGLint capacity, EGLint* count) {
    get_display(display);
    return return_configs(egl_configs.choose_configs("eglGetConfigs", {}), configs, capacity, count);
}

EGLBoolean choose_config(EGLDisplay display, const EGLint* attributes, EGLConfig* configs, EGLint capacity,
                         EGLint* count) {
    const egl_display& owner = get_display(display);
    config_table::request requested = parse_attributes(attributes);
    for (const auto& [attribute, value] : requested) {
        const char* name = egl_configs.find_attribute_name(attribute);
        if (name == nullptr)
            refuse(EGL_BAD_ATTRIBUTE,
                   std::format("eglChooseConfig: invalid attribute 0x{:04X} = {}", attribute, value));
        if (!is_valid_value(attribute, value))
            refuse(EGL_BAD_ATTRIBUTE, std::format("eglChooseConfig: invalid value {} for {}", value, name));
    }
    // An id overrides every other attribute.
    if (requested.contains(EGL_CONFIG_ID) && requested[EGL_CONFIG_ID] != EGL_DONT_CARE)
        std::erase_if(requested, [](const auto& entry) { return entry.first != EGL_CONFIG_ID; });
    if (const auto pixmap = requested.find(EGL_MATCH_NATIVE_PIXMAP);
        pixmap != requested.end() && pixmap->second != EGL_NONE) {
        if (!is_compatible(get_pixmap_geometry(owner, pixmap->second)))
            return return_configs({}, configs, capacity, count);
    }
    return return_configs(egl_configs.choose_configs("eglChooseConfig", requested), configs, capacity, count);
}

EGLBoolean get_config_attrib(EGLDisplay display, EGLConfig handle, EGLint attribute, EGLint* value) {
    const egl_display& owner = get_display(display);
    const config& planes = get_config(handle);
    const std::optional<int> result = egl_configs.query_attribute(planes, attribute);
    require_egl(result && attribute != EGL_MATCH_NATIVE_PIXMAP, EGL_BAD_ATTRIBUTE);
    require_egl(value != nullptr, EGL_BAD_PARAMETER);
    *value = attribute == EGL_NATIVE_VISUAL_ID
                 ? static_cast<EGLint>(get_visual(owner.native, owner.screen, planes))
                 : *result;
    return EGL_TRUE;
}

}  // namespace rastersim::driver::egl
