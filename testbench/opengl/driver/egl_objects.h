#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <X11/Xlib.h>

#include <atomic>

#include "testbench/opengl/driver/context.h"

// What EGL's handles stand for, and the functions of EGL 1.5 that libglvnd leaves to the driver.
namespace rastersim::driver::egl {

constexpr int max_swap_interval = 255;

/// Ends the EGL call with its failure value.
struct egl_error {
    EGLint code;
};

inline void require_egl(bool condition, EGLint code) {
    if (!condition) throw egl_error{code};
}

/// For a valid request that this driver or machine cannot grant. A warning says why.
[[noreturn]] inline void refuse(EGLint code, const std::string& message) {
    print_warning(message);
    throw egl_error{code};
}

/// Values by attribute, from a list of EGLint or EGLAttrib.
template <class Value>
std::map<int, int> parse_attributes(const Value* list) {
    std::map<int, int> attributes;
    for (; list != nullptr && *list != EGL_NONE; list += 2)
        attributes[static_cast<int>(list[0])] = static_cast<int>(list[1]);
    return attributes;
}

/// Maps handles to objects. An unknown handle is the error `BadHandle`.
template <class Object, EGLint BadHandle>
class handle_table {
public:
    /// Handles are never reused, so that a stale one stays invalid.
    void* add(std::shared_ptr<Object> object) {
        static std::atomic<std::uintptr_t> last_handle = 0;
        void* const handle = reinterpret_cast<void*>(++last_handle);
        const std::lock_guard lock(mutex_);
        objects_[handle] = std::move(object);
        return handle;
    }
    std::shared_ptr<Object> get(void* handle) {
        const std::lock_guard lock(mutex_);
        require_egl(objects_.contains(handle), BadHandle);
        return objects_[handle];
    }
    void remove(void* handle) {
        const std::lock_guard lock(mutex_);
        require_egl(objects_.erase(handle) != 0, BadHandle);
    }
    void clear() {
        const std::lock_guard lock(mutex_);
        objects_.clear();
    }
    template <class Predicate>
    bool contains_if(Predicate predicate) {
        const std::lock_guard lock(mutex_);
        return std::ranges::any_of(objects_, [&](const auto& entry) { return predicate(*entry.second); });
    }

private:
    std::mutex mutex_;
    std::map<void*, std::shared_ptr<Object>> objects_;
};

struct egl_surface {
    std::shared_ptr<drawable> target;
    const config* planes;
    std::map<int, int> attributes;  ///< what eglQuerySurface reports
    bool is_pbuffer = false;
    bool is_bound_to_texture = false;

    /// As the draw surface of the calling thread.
    bool is_current() const {
        return context::current != nullptr && &context::current->get_target() == target.get();
    }
    bool is_pixmap() const { return !target->planes().double_buffered; }
};

struct egl_context {
    egl_context(const config& planes, const context* share) : gl(new context(planes, share)) {}
    egl_context(const egl_context&) = delete;
    egl_context& operator=(const egl_context&) = delete;
    ~egl_context() { context::destroy(gl); }

    context* gl;
};

struct egl_sync {
    std::atomic<bool> is_signaled = false;
};

struct egl_image {
    std::shared_ptr<texture_object> texture;
    int level;
};

/// An EGLDisplay points to one. It is never destroyed.
struct egl_display {
    egl_display(Display* native_display, int screen_number) : native(native_display), screen(screen_number) {}

    /// The driver has a connection of its own, so this first waits for the program's requests.
    x_server& get_server() const {
        XSync(native, False);
        return x_server::named(DisplayString(native));
    }

    Display* native;
    int screen;
    std::atomic<bool> is_initialized = false;
    handle_table<egl_surface, EGL_BAD_SURFACE> surfaces;
    handle_table<egl_context, EGL_BAD_CONTEXT> contexts;
    handle_table<egl_sync, EGL_BAD_PARAMETER> syncs;
    handle_table<egl_image, EGL_BAD_PARAMETER> images;
};

// egl.cpp
/// libglvnd has checked the handle. Throws EGL_NOT_INITIALIZED.
egl_display& get_display(EGLDisplay handle);

// egl_configs.cpp
const config& get_config(EGLConfig handle);
EGLBoolean get_all_configs(EGLDisplay display, EGLConfig* configs, EGLint capacity, EGLint* count);
EGLBoolean choose_config(EGLDisplay display, const EGLint* attributes, EGLConfig* configs, EGLint capacity,
                         EGLint* count);
EGLBoolean get_config_attrib(EGLDisplay display, EGLConfig handle, EGLint attribute, EGLint* value);

// egl_surfaces.cpp
EGLSurface create_window_surface(EGLDisplay display, EGLConfig config_handle, Window window,
                                 const std::map<int, int>& attributes);
EGLSurface create_pixmap_surface(EGLDisplay display, EGLConfig config_handle, Pixmap pixmap,
                                 const std::map<int, int>& attributes);
EGLSurface create_pbuffer_surface(EGLDisplay display, EGLConfig config_handle, const EGLint* attribute_list);
EGLBoolean query_surface(EGLDisplay display, EGLSurface handle, EGLint attribute, EGLint* value);
EGLBoolean set_surface_attrib(EGLDisplay display, EGLSurface handle, EGLint attribute, EGLint value);
EGLBoolean swap_buffers(EGLDisplay display, EGLSurface handle);

// egl_surface_copies.cpp
/// Throws EGL_BAD_NATIVE_PIXMAP.
x_geometry get_pixmap_geometry(const egl_display& display, Pixmap pixmap);
inline bool is_compatible(const x_geometry& pixmap) {
    return pixmap.depth == 24 || pixmap.depth == 32;
}
EGLBoolean copy_buffers(EGLDisplay display, EGLSurface handle, Pixmap target);
EGLBoolean bind_tex_image(EGLDisplay display, EGLSurface handle, EGLint buffer);
EGLBoolean release_tex_image(EGLDisplay display, EGLSurface handle, EGLint buffer);

// egl_contexts.cpp
EGLContext create_context(EGLDisplay display, EGLConfig config_handle, EGLContext share,
                          const EGLint* attribute_list);
EGLBoolean query_context(EGLDisplay display, EGLContext handle, EGLint attribute, EGLint* value);
EGLBoolean make_current(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext handle);
EGLBoolean release_thread();
/// Null if the calling thread has no current EGL context.
egl_display* find_current_display();
EGLBoolean set_swap_interval(EGLDisplay display, EGLint retraces);
EGLBoolean wait_client();
EGLBoolean wait_native(EGLint engine);

// egl_syncs.cpp
EGLSync create_sync(EGLDisplay display, EGLenum type, const EGLAttrib* attribute_list);
EGLint client_wait_sync(EGLDisplay display, EGLSync handle, EGLint flags, EGLTime timeout);
EGLBoolean wait_sync(EGLDisplay display, EGLSync handle, EGLint flags);
EGLBoolean get_sync_attrib(EGLDisplay display, EGLSync handle, EGLint attribute, EGLAttrib* value);

// egl_images.cpp
EGLImage create_image(EGLDisplay display, EGLContext context_handle, EGLenum target, EGLClientBuffer buffer,
                      const EGLAttrib* attribute_list);

}  // namespace rastersim::driver::egl
