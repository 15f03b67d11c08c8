#include "testbench/opengl/driver/egl_objects.h"

namespace rastersim::driver::egl {
namespace {

/// The attributes that only a pbuffer has, with their defaults.
const std::map<int, int>& get_pbuffer_defaults() {
    static const auto* const defaults = new std::map<int, int>{{EGL_LARGEST_PBUFFER, EGL_FALSE},
                                                               {EGL_TEXTURE_FORMAT, EGL_NO_TEXTURE},
                                                               {EGL_TEXTURE_TARGET, EGL_NO_TEXTURE},
                                                               {EGL_MIPMAP_TEXTURE, EGL_FALSE},
                                                               {EGL_MIPMAP_LEVEL, 0}};
    return *defaults;
}

/// For an attribute with one supported value. The others are valid, but no configuration offers them.
void require_supported_value(std::string_view function, int attribute, const char* name,
                             const std::map<int, int>& attributes, GLenum supported,
                             std::initializer_list<GLenum> others) {
    const auto found = attributes.find(attribute);
    if (found == attributes.end() || std::cmp_equal(found->second, supported)) return;
    refuse(is_one_of(found->second, others) ? EGL_BAD_MATCH : EGL_BAD_ATTRIBUTE,
           std::format("{}: {} must be 0x{:04X}, got 0x{:04X}", function, name, supported, found->second));
}

/// Validates `attributes`, of which `specific` are those of this kind of surface, and adds the defaults.
std::map<int, int> complete_attributes(std::string_view function, const config& planes,
                                       std::map<int, int> attributes,
                                       std::initializer_list<GLenum> specific) {
    for (const auto& [attribute, value] : attributes) {
        if (!is_one_of(attribute, specific) &&
            !is_one_of(attribute, {EGL_GL_COLORSPACE, EGL_VG_COLORSPACE, EGL_VG_ALPHA_FORMAT}))
            refuse(EGL_BAD_ATTRIBUTE,
                   std::format("{}: invalid attribute 0x{:04X} = {}", function, attribute, value));
    }
    require_supported_value(function, RASTERSIM_NAMED(EGL_GL_COLORSPACE), attributes,
                            EGL_GL_COLORSPACE_LINEAR, {EGL_GL_COLORSPACE_SRGB});
    require_supported_value(function, RASTERSIM_NAMED(EGL_VG_COLORSPACE), attributes, EGL_VG_COLORSPACE_sRGB,
                            {EGL_VG_COLORSPACE_LINEAR});
    require_supported_value(function, RASTERSIM_NAMED(EGL_VG_ALPHA_FORMAT), attributes,
                            EGL_VG_ALPHA_FORMAT_NONPRE, {EGL_VG_ALPHA_FORMAT_PRE});
    attributes.insert({{EGL_CONFIG_ID, planes.id},
                       {EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_LINEAR},
                       {EGL_VG_COLORSPACE, EGL_VG_COLORSPACE_sRGB},
                       {EGL_VG_ALPHA_FORMAT, EGL_VG_ALPHA_FORMAT_NONPRE},
                       {EGL_RENDER_BUFFER, EGL_BACK_BUFFER},
                       {EGL_SWAP_BEHAVIOR, EGL_BUFFER_DESTROYED},
                       {EGL_MULTISAMPLE_RESOLVE, EGL_MULTISAMPLE_RESOLVE_DEFAULT},
                       {EGL_HORIZONTAL_RESOLUTION, EGL_UNKNOWN},
                       {EGL_VERTICAL_RESOLUTION, EGL_UNKNOWN},
                       {EGL_PIXEL_ASPECT_RATIO, EGL_UNKNOWN}});
    return attributes;
}

EGLSurface add_native_surface(egl_display& display, XID resource, const config& planes, egl_surface surface) {
    surface.target = drawable::on_screen(display.get_server(), resource, planes);
    require_egl(surface.target != nullptr, EGL_BAD_NATIVE_WINDOW);
    if (display.surfaces.contains_if(
            [&](const egl_surface& other) { return other.target == surface.target; }))
        refuse(EGL_BAD_ALLOC, std::format("X drawable {:#x} already has an EGL surface", resource));
    return display.surfaces.add(std::make_shared<egl_surface>(std::move(surface)));
}

extent choose_pbuffer_size(extent requested, bool takes_largest) {
    if (requested.width < 0 || requested.height < 0) {
        refuse(EGL_BAD_PARAMETER,
               std::format("eglCreatePbufferSurface: EGL_WIDTH and EGL_HEIGHT must be at least 0, got {}x{}",
                           requested.width, requested.height));
    }
    const wire::board& board = *get_board();
    const bool fits = requested.width <= board.width && requested.height <= board.height;
    if (requested.width == 0 || requested.height == 0 || !takes_largest) {
        if (fits) return requested;
    } else if (const extent largest = drawable::find_largest_free_size(requested); largest.width > 0) {
        return largest;
    }
    refuse(EGL_BAD_ALLOC,
           std::format("eglCreatePbufferSurface: a {}x{} pbuffer does not fit the frame buffer: "
                       "planes.width_pixels is {} and planes.height_pixels is {}",
                       requested.width, requested.height, board.width, board.height));
}

}  // namespace

EGLSurface create_window_surface(EGLDisplay display, EGLConfig config_handle, Window window,
                                 const std::map<int, int>& attributes) {
    egl_display& owner = get_display(display);
    const config& planes = get_config(config_handle);
    // EGL_RENDER_BUFFER is a request: eglQueryContext tells that drawing goes to the back buffer.
    auto completed = complete_attributes("eglCreateWindowSurface", planes, attributes, {EGL_RENDER_BUFFER});
    require_egl(is_one_of(completed[EGL_RENDER_BUFFER], {EGL_BACK_BUFFER, EGL_SINGLE_BUFFER}),
                EGL_BAD_ATTRIBUTE);
    return add_native_surface(owner, window, planes, {nullptr, &planes, std::move(completed)});
}

EGLSurface create_pixmap_surface(EGLDisplay display, EGLConfig config_handle, Pixmap pixmap,
                                 const std::map<int, int>& attributes) {
    egl_display& owner = get_display(display);
    const config& planes = get_config(config_handle);
    auto completed = complete_attributes("eglCreatePixmapSurface", planes, attributes, {});
    completed[EGL_RENDER_BUFFER] = EGL_SINGLE_BUFFER;
    if (const x_geometry geometry = get_pixmap_geometry(owner, pixmap); !is_compatible(geometry))
        refuse(EGL_BAD_MATCH, std::format("eglCreatePixmapSurface: pixmap must have depth 24 or 32, got {}",
                                          geometry.depth));
    // Each double-buffered configuration is followed by its single-buffered counterpart.
    return add_native_surface(owner, pixmap, get_configs().at(planes.id),
                              {nullptr, &planes, std::move(completed)});
}

EGLSurface create_pbuffer_surface(EGLDisplay display, EGLConfig config_handle, const EGLint* attribute_list) {
    egl_display& owner = get_display(display);
    const config& planes = get_config(config_handle);
    auto attributes = complete_attributes("eglCreatePbufferSurface", planes, parse_attributes(attribute_list),
                                          {EGL_WIDTH, EGL_HEIGHT, EGL_LARGEST_PBUFFER, EGL_TEXTURE_FORMAT,
                                           EGL_TEXTURE_TARGET, EGL_MIPMAP_TEXTURE});
    attributes.insert_range(get_pbuffer_defaults());
    const int format = attributes[EGL_TEXTURE_FORMAT];
    const int target = attributes[EGL_TEXTURE_TARGET];
    require_egl(is_one_of(format, {EGL_NO_TEXTURE, EGL_TEXTURE_RGB, EGL_TEXTURE_RGBA}) &&
                    is_one_of(target, {EGL_NO_TEXTURE, EGL_TEXTURE_2D}),
                EGL_BAD_ATTRIBUTE);
    require_egl((format == EGL_NO_TEXTURE) == (target == EGL_NO_TEXTURE), EGL_BAD_MATCH);
    const extent size = choose_pbuffer_size({attributes[EGL_WIDTH], attributes[EGL_HEIGHT]},
                                            attributes[EGL_LARGEST_PBUFFER] != EGL_FALSE);
    attributes[EGL_WIDTH] = size.width;
    attributes[EGL_HEIGHT] = size.height;
    return owner.surfaces.add(std::make_shared<egl_surface>(drawable::off_screen(size, planes, true), &planes,
                                                            std::move(attributes), true));
}

EGLBoolean query_surface(EGLDisplay display, EGLSurface handle, EGLint attribute, EGLint* value) {
    egl_display& owner = get_display(display);
    const auto surface = owner.surfaces.get(handle);
    require_egl(value != nullptr, EGL_BAD_PARAMETER);
    if (surface->attributes.contains(attribute)) {
        *value = surface->attributes.at(attribute);
    } else if (attribute == EGL_WIDTH || attribute == EGL_HEIGHT) {
        XSync(owner.native, False);
        const extent size = surface->target->size();
        *value = attribute == EGL_WIDTH ? size.width : size.height;
    } else {
        // For a window, a pbuffer's attribute is no error, and `value` stays as it is.
        require_egl(get_pbuffer_defaults().contains(attribute), EGL_BAD_ATTRIBUTE);
    }
    return EGL_TRUE;
}

EGLBoolean set_surface_attrib(EGLDisplay display, EGLSurface handle, EGLint attribute, EGLint value) {
    const auto surface = get_display(display).surfaces.get(handle);
    require_egl(is_one_of(attribute, {EGL_MIPMAP_LEVEL, EGL_MULTISAMPLE_RESOLVE, EGL_SWAP_BEHAVIOR}),
                EGL_BAD_ATTRIBUTE);
    require_supported_value("eglSurfaceAttrib", RASTERSIM_NAMED(EGL_SWAP_BEHAVIOR), {{attribute, value}},
                            EGL_BUFFER_DESTROYED, {EGL_BUFFER_PRESERVED});
    require_supported_value("eglSurfaceAttrib", RASTERSIM_NAMED(EGL_MULTISAMPLE_RESOLVE),
                            {{attribute, value}}, EGL_MULTISAMPLE_RESOLVE_DEFAULT,
                            {EGL_MULTISAMPLE_RESOLVE_BOX});
    if (surface->attributes.contains(attribute)) surface->attributes.at(attribute) = value;
    return EGL_TRUE;
}

EGLBoolean swap_buffers(EGLDisplay display, EGLSurface handle) {
    egl_display& owner = get_display(display);
    const auto surface = owner.surfaces.get(handle);
    if (!surface->is_current())
        refuse(EGL_BAD_SURFACE,
               std::format("eglSwapBuffers: surface {} is not current in the calling thread", handle));
    XSync(owner.native, False);
    if (!surface->is_pixmap()) context::swap(surface->target);
    return EGL_TRUE;
}

}  // namespace rastersim::driver::egl
