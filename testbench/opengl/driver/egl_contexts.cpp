#include <thread>

#include "testbench/opengl/driver/egl_objects.h"

namespace rastersim::driver::egl {
namespace {

/// What is current in one thread. It keeps destroyed objects alive until they are released.
struct thread_binding {
    egl_display* display;
    std::shared_ptr<egl_context> bound_context;
    std::array<std::shared_ptr<egl_surface>, 2> surfaces;
};

// Not thread_local: programs release their context in exit handlers, after such objects are destroyed.
auto& bindings = *new std::map<std::thread::id, thread_binding>;
std::mutex bindings_mutex;

void validate_context_attribute(int attribute, int value) {
    const auto require_at_most = [&](const char* name, int maximum) {
        if (value < 0 || value > maximum)
            refuse(EGL_BAD_MATCH,
                   std::format("eglCreateContext: {} must be at most {} for OpenGL 1.5, got {}", name,
                               maximum, value));
    };
    switch (attribute) {
        case EGL_CONTEXT_MAJOR_VERSION:
            require_at_most("EGL_CONTEXT_MAJOR_VERSION", 1);
            return require_egl(value == 1, EGL_BAD_MATCH);
        // Any version 1.x is granted, because programs ask for a later one than they need.
        case EGL_CONTEXT_MINOR_VERSION: return require_at_most("EGL_CONTEXT_MINOR_VERSION", 5);
        // Profiles start at OpenGL 3.2, and a debug context needs no extra behaviour.
        case EGL_CONTEXT_OPENGL_PROFILE_MASK:
        case EGL_CONTEXT_OPENGL_DEBUG: return;
        case EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE:
            return require_at_most("EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE", 0);
        case EGL_CONTEXT_OPENGL_ROBUST_ACCESS: return require_at_most("EGL_CONTEXT_OPENGL_ROBUST_ACCESS", 0);
        case EGL_CONTEXT_FLAGS_KHR:
            if (value < 0 || value >= 2 * EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR) break;
            return require_at_most("EGL_CONTEXT_FLAGS_KHR", EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR);
        case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY:
            if (value == EGL_NO_RESET_NOTIFICATION) return;
            if (value != EGL_LOSE_CONTEXT_ON_RESET) break;
            refuse(EGL_BAD_MATCH,
                   "eglCreateContext: EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY must be "
                   "EGL_NO_RESET_NOTIFICATION, got EGL_LOSE_CONTEXT_ON_RESET");
        default: break;
    }
    refuse(EGL_BAD_ATTRIBUTE,
           std::format("eglCreateContext: invalid attribute 0x{:04X} = {}", attribute, value));
}

}  // namespace

EGLContext create_context(EGLDisplay display, EGLConfig config_handle, EGLContext share,
                          const EGLint* attribute_list) {
    egl_display& owner = get_display(display);
    const config& planes = get_config(config_handle);
    const auto shared = share != EGL_NO_CONTEXT ? owner.contexts.get(share) : nullptr;
    for (const auto& [attribute, value] : parse_attributes(attribute_list))
        validate_context_attribute(attribute, value);
    return owner.contexts.add(std::make_shared<egl_context>(planes, shared ? shared->gl : nullptr));
}

EGLBoolean query_context(EGLDisplay display, EGLContext handle, EGLint attribute, EGLint* value) {
    const auto queried = get_display(display).contexts.get(handle);
    require_egl(value != nullptr, EGL_BAD_PARAMETER);
    const std::lock_guard lock(bindings_mutex);
    EGLint render_buffer = EGL_NONE;
    for (const auto& [thread, binding] : bindings) {
        if (binding.bound_context == queried)
            render_buffer = binding.surfaces[0]->is_pixmap() ? EGL_SINGLE_BUFFER : EGL_BACK_BUFFER;
    }
    switch (attribute) {
        case EGL_CONFIG_ID: *value = queried->gl->planes.id; return EGL_TRUE;
        case EGL_CONTEXT_CLIENT_TYPE: *value = EGL_OPENGL_API; return EGL_TRUE;
        case EGL_CONTEXT_CLIENT_VERSION: *value = 1; return EGL_TRUE;
        case EGL_RENDER_BUFFER: *value = render_buffer; return EGL_TRUE;
        default: throw egl_error{EGL_BAD_ATTRIBUTE};
    }
}

EGLBoolean make_current(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext handle) {
    // This is allowed on a terminated display.
    if (handle == EGL_NO_CONTEXT) return release_thread();
    egl_display& owner = get_display(display);
    const auto requested = owner.contexts.get(handle);
    if (draw == EGL_NO_SURFACE || read == EGL_NO_SURFACE)
        refuse(EGL_BAD_MATCH,
               "eglMakeCurrent: draw and read must be surfaces for OpenGL 1.5, got EGL_NO_SURFACE");
    const std::array surfaces{owner.surfaces.get(draw), owner.surfaces.get(read)};
    XSync(owner.native, False);

    const std::lock_guard lock(bindings_mutex);
    for (const auto& surface : surfaces) {
        if (surface->planes != &requested->gl->planes) {
            refuse(EGL_BAD_MATCH,
                   std::format("eglMakeCurrent: the surface must have the context's EGL_CONFIG_ID {}, got {}",
                               requested->gl->planes.id, surface->planes->id));
        }
        require_egl(surface->target->exists(), EGL_BAD_NATIVE_WINDOW);
        for (const auto& [thread, binding] : bindings)
            require_egl(
                thread == std::this_thread::get_id() || !std::ranges::contains(binding.surfaces, surface),
                EGL_BAD_ACCESS);
    }
    require_egl(requested->gl->make_current(surfaces[0]->target, surfaces[1]->target), EGL_BAD_ACCESS);
    bindings[std::this_thread::get_id()] = {&owner, requested, surfaces};
    return EGL_TRUE;
}

EGLBoolean release_thread() {
    const std::lock_guard lock(bindings_mutex);
    if (const auto binding = bindings.extract(std::this_thread::get_id())) context::release();
    return EGL_TRUE;
}

egl_display* find_current_display() {
    const std::lock_guard lock(bindings_mutex);
    const auto found = bindings.find(std::this_thread::get_id());
    return found != bindings.end() && context::current != nullptr ? found->second.display : nullptr;
}

EGLBoolean set_swap_interval(EGLDisplay display, EGLint retraces) {
    require_egl(&get_display(display) == find_current_display(), EGL_BAD_CONTEXT);
    context::current->set_swap_interval(std::clamp(retraces, 0, max_swap_interval));
    return EGL_TRUE;
}

EGLBoolean wait_client() {
    if (find_current_display() != nullptr) context::current->flush(op::finish);
    return EGL_TRUE;
}

EGLBoolean wait_native(EGLint engine) {
    const egl_display* display = find_current_display();
    if (display == nullptr) return EGL_TRUE;
    require_egl(engine == EGL_CORE_NATIVE_ENGINE, EGL_BAD_PARAMETER);
    XSync(display->native, False);
    return EGL_TRUE;
}

}  // namespace rastersim::driver::egl
