// Copies of an EGL surface to a pixmap or a texture.
#include "testbench/opengl/driver/egl_objects.h"

namespace rastersim::driver::egl {
namespace {

std::shared_ptr<egl_surface> get_texture_surface(EGLDisplay display, EGLSurface handle, EGLint buffer) {
    auto surface = get_display(display).surfaces.get(handle);
    require_egl(surface->is_pbuffer, EGL_BAD_SURFACE);
    require_egl(buffer == EGL_BACK_BUFFER, EGL_BAD_PARAMETER);
    require_egl(surface->attributes.at(EGL_TEXTURE_FORMAT) != EGL_NO_TEXTURE, EGL_BAD_MATCH);
    return surface;
}

}  // namespace

x_geometry get_pixmap_geometry(const egl_display& display, Pixmap pixmap) {
    const std::optional<x_geometry> geometry = display.get_server().get_geometry(pixmap);
    require_egl(geometry.has_value(), EGL_BAD_NATIVE_PIXMAP);
    return *geometry;
}

EGLBoolean copy_buffers(EGLDisplay display, EGLSurface handle, Pixmap target) {
    egl_display& owner = get_display(display);
    const auto surface = owner.surfaces.get(handle);
    require_egl(surface->is_current(), EGL_BAD_SURFACE);
    const x_geometry geometry = get_pixmap_geometry(owner, target);
    const extent size = surface->target->opened_size();
    if (!is_compatible(geometry) || geometry.size != size) {
        refuse(
            EGL_BAD_MATCH,
            std::format("eglCopyBuffers: target must be {}x{} with depth 24 or 32, got {}x{} with depth {}",
                        size.width, size.height, geometry.size.width, geometry.size.height, geometry.depth));
    }
    std::vector<word> pixels = context::current->read_color_buffer();
    if (pixels.empty()) return EGL_TRUE;
    // X takes the top row first.
    auto* const rgb = reinterpret_cast<byte*>(pixels.data());
    const std::size_t row_bytes = std::size_t{3} * size.width;
    for (int y = 0; y < size.height / 2; ++y)
        std::swap_ranges(rgb + y * row_bytes, rgb + (y + 1) * row_bytes,
                         rgb + (size.height - 1 - y) * row_bytes);
    owner.get_server().show(target, geometry, rgb);
    return EGL_TRUE;
}

EGLBoolean bind_tex_image(EGLDisplay display, EGLSurface handle, EGLint buffer) {
    const auto surface = get_texture_surface(display, handle, buffer);
    if (find_current_display() == nullptr) return EGL_TRUE;
    require_egl(!std::exchange(surface->is_bound_to_texture, true), EGL_BAD_ACCESS);
    context::current->function = "eglBindTexImage";
    context::current->copy_to_texture(
        surface->target, surface->attributes.at(EGL_TEXTURE_FORMAT) == EGL_TEXTURE_RGB ? GL_RGB : GL_RGBA);
    return EGL_TRUE;
}

EGLBoolean release_tex_image(EGLDisplay display, EGLSurface handle, EGLint buffer) {
    get_texture_surface(display, handle, buffer)->is_bound_to_texture = false;
    return EGL_TRUE;
}

}  // namespace rastersim::driver::egl
