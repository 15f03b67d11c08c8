// EGL displays, and the entry points that libglvnd asks for.
#pragma GCC visibility push(default)
#include <glvnd/libeglabi.h>
#pragma GCC visibility pop

#include "testbench/opengl/driver/egl_objects.h"
#include "testbench/opengl/driver/entry_points.h"

namespace rastersim::driver::egl {
namespace {

thread_local EGLint last_error = EGL_SUCCESS;
const __EGLapiExports* loader = nullptr;
__EGLvendorInfo* vendor = nullptr;

/// Makes an entry point of `Function`: every call sets the thread's error, to EGL_SUCCESS if it succeeds.
template <auto Function>
constexpr auto with_error_state = []<class Result, class... Arguments>(Result (*)(Arguments...)) {
    return +[](Arguments... arguments) -> Result {
        try {
            last_error = EGL_SUCCESS;
            return Function(arguments...);
        } catch (const egl_error& error) {
            last_error = error.code;
        } catch (const std::bad_alloc&) {
            last_error = EGL_BAD_ALLOC;
        }
        return {};
    };
}(Function);

EGLDisplay get_platform_display(EGLenum platform, void* native, const EGLAttrib* attribute_list) {
    if (platform != EGL_NONE && platform != EGL_PLATFORM_X11_KHR) {
        refuse(EGL_BAD_PARAMETER,
               std::format("eglGetPlatformDisplay: platform must be EGL_PLATFORM_X11_KHR, got 0x{:04X}",
                           platform));
    }
    auto* x_display = static_cast<Display*>(native);
    if (x_display == nullptr) {
        static Display* const default_display = XOpenDisplay(nullptr);
        if (default_display == nullptr) return EGL_NO_DISPLAY;
        x_display = default_display;
    }
    int screen = DefaultScreen(x_display);
    for (const auto& [attribute, value] : parse_attributes(attribute_list)) {
        require_egl(attribute == EGL_PLATFORM_X11_SCREEN_KHR && value >= 0 && value < ScreenCount(x_display),
                    EGL_BAD_ATTRIBUTE);
        screen = value;
    }
    static std::mutex mutex;
    static auto& displays = *new std::map<std::pair<Display*, int>, egl_display>;
    const std::lock_guard lock(mutex);
    return &displays.try_emplace({x_display, screen}, x_display, screen).first->second;
}

EGLBoolean initialize(EGLDisplay display, EGLint* major, EGLint* minor) {
    static_cast<egl_display*>(display)->is_initialized = true;
    if (major != nullptr) *major = 1;
    if (minor != nullptr) *minor = 5;
    return EGL_TRUE;
}

EGLBoolean terminate(EGLDisplay display) {
    auto& terminated = *static_cast<egl_display*>(display);
    terminated.is_initialized = false;
    terminated.images.clear();
    terminated.syncs.clear();
    terminated.contexts.clear();
    terminated.surfaces.clear();
    return EGL_TRUE;
}

const char* query_string(EGLDisplay display, EGLint name) {
    if (display == EGL_NO_DISPLAY) return "EGL_EXT_client_extensions EGL_EXT_platform_base";
    get_display(display);
    switch (name) {
        case EGL_VENDOR: return "rastersim";
        case EGL_VERSION: return "1.5";
        case EGL_CLIENT_APIS: return "OpenGL";
        case EGL_EXTENSIONS: return "EGL_KHR_create_context EGL_KHR_get_all_proc_addresses";
        default: throw egl_error{EGL_BAD_PARAMETER};
    }
}

template <auto Table>
EGLBoolean destroy_object(EGLDisplay display, void* handle) {
    (get_display(display).*Table).remove(handle);
    return EGL_TRUE;
}

template <auto Create>
EGLSurface create_native_surface(EGLDisplay display, EGLConfig planes, XID resource,
                                 const EGLint* attributes) {
    return Create(display, planes, resource, parse_attributes(attributes));
}

/// libglvnd passes an extension's function on unchecked, and must be told whose error to report.
void check_extension_call(EGLDisplay display) {
    loader->setLastVendor(vendor);
    require_egl(loader->getVendorFromDisplay(display) == vendor, EGL_BAD_DISPLAY);
}

template <auto Create, class Attribute>
EGLSurface create_platform_surface(EGLDisplay display, EGLConfig planes, const XID* resource,
                                   const Attribute* attributes) {
    check_extension_call(display);
    return Create(display, planes, resource != nullptr ? *resource : None, parse_attributes(attributes));
}

/// Only OpenVG has such buffers.
EGLSurface create_pbuffer_from_client_buffer(EGLDisplay display, EGLenum /*type*/, EGLClientBuffer, EGLConfig,
                                             const EGLint*) {
    get_display(display);
    throw egl_error{EGL_BAD_PARAMETER};
}

const entry_point egl_core[] = {
    {"eglGetError", +[] { return std::exchange(last_error, EGL_SUCCESS); }},
    {"eglInitialize", with_error_state<initialize>},
    {"eglTerminate", with_error_state<terminate>},
    {"eglQueryString", with_error_state<query_string>},
    {"eglChooseConfig", with_error_state<choose_config>},
    {"eglGetConfigs", with_error_state<get_all_configs>},
    {"eglGetConfigAttrib", with_error_state<get_config_attrib>},
    {"eglCreateContext", with_error_state<create_context>},
    {"eglDestroyContext", with_error_state<destroy_object<&egl_display::contexts>>},
    {"eglQueryContext", with_error_state<query_context>},
    {"eglMakeCurrent", with_error_state<make_current>},
    {"eglReleaseThread", with_error_state<release_thread>},
    {"eglCreateWindowSurface", with_error_state<create_native_surface<create_window_surface>>},
    {"eglCreatePlatformWindowSurface",
     with_error_state<create_platform_surface<create_window_surface, EGLAttrib>>},
    {"eglCreatePbufferSurface", with_error_state<create_pbuffer_surface>},
    {"eglCreatePixmapSurface", with_error_state<create_native_surface<create_pixmap_surface>>},
    {"eglCreatePlatformPixmapSurface",
     with_error_state<create_platform_surface<create_pixmap_surface, EGLAttrib>>},
    {"eglCreatePbufferFromClientBuffer", with_error_state<create_pbuffer_from_client_buffer>},
    {"eglDestroySurface", with_error_state<destroy_object<&egl_display::surfaces>>},
    {"eglQuerySurface", with_error_state<query_surface>},
    {"eglSurfaceAttrib", with_error_state<set_surface_attrib>},
    {"eglBindTexImage", with_error_state<bind_tex_image>},
    {"eglReleaseTexImage", with_error_state<release_tex_image>},
    {"eglSwapBuffers", with_error_state<swap_buffers>},
    {"eglSwapInterval", with_error_state<set_swap_interval>},
    {"eglCopyBuffers", with_error_state<copy_buffers>},
    {"eglWaitClient", with_error_state<wait_client>},
    {"eglWaitGL", with_error_state<wait_client>},
    {"eglWaitNative", with_error_state<wait_native>},
    {"eglCreateSync", with_error_state<create_sync>},
    {"eglDestroySync", with_error_state<destroy_object<&egl_display::syncs>>},
    {"eglClientWaitSync", with_error_state<client_wait_sync>},
    {"eglWaitSync", with_error_state<wait_sync>},
    {"eglGetSyncAttrib", with_error_state<get_sync_attrib>},
    {"eglCreateImage", with_error_state<create_image>},
    {"eglDestroyImage", with_error_state<destroy_object<&egl_display::images>>},
};

/// Ours is the only vendor, so these need no dispatch.
const entry_point egl_extensions[] = {
    {"eglCreatePlatformWindowSurfaceEXT",
     with_error_state<create_platform_surface<create_window_surface, EGLint>>},
    {"eglCreatePlatformPixmapSurfaceEXT",
     with_error_state<create_platform_surface<create_pixmap_surface, EGLint>>},
};

}  // namespace

egl_display& get_display(EGLDisplay handle) {
    auto& display = *static_cast<egl_display*>(handle);
    require_egl(display.is_initialized, EGL_NOT_INITIALIZED);
    return display;
}

}  // namespace rastersim::driver::egl

EGLBoolean __egl_Main(uint32_t version, const __EGLapiExports* exports, __EGLvendorInfo* vendor,
                      __EGLapiImports* imports) {
    using namespace rastersim::driver;
    if (EGL_VENDOR_ABI_GET_MAJOR_VERSION(version) != EGL_VENDOR_ABI_MAJOR_VERSION || get_board() == nullptr) {
        return EGL_FALSE;
    }
    egl::loader = exports;
    egl::vendor = vendor;
    imports->getPlatformDisplay = egl::with_error_state<egl::get_platform_display>;
    imports->getSupportsAPI = [](EGLenum api) -> EGLBoolean { return api == EGL_OPENGL_API; };
    imports->getVendorString = [](int name) {
        return name == __EGL_VENDOR_STRING_PLATFORM_EXTENSIONS ? "EGL_EXT_platform_x11 EGL_KHR_platform_x11"
                                                               : nullptr;
    };
    imports->getProcAddress = [](const char* name) {
        void* address = find_address(egl::egl_core, name);
        if (address == nullptr) address = find_address(egl::egl_extensions, name);
        return address != nullptr ? address : find_gl_entry_point(name);
    };
    imports->getDispatchAddress = [](const char* name) { return find_address(egl::egl_extensions, name); };
    imports->setDispatchIndex = [](const char*, int) {};
    return EGL_TRUE;
}
