// Checks EGL 1.5 against its specification, and prints each deviation.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <X11/Xutil.h>

#include <cstdio>
#include <thread>
#include <vector>

namespace {

int check_count = 0;

void check(bool condition, EGLint expected_error, const char* text) {
    ++check_count;
    const EGLint error = eglGetError();
    if (!condition || error != expected_error)
        std::printf("%s: %s, error %#x, expected %#x\n", text, condition ? "true" : "false", error,
                    expected_error);
}
#define EXPECT_OK(expression) check((expression), EGL_SUCCESS, #expression)
#define EXPECT_ERROR(expression, error) check(!(expression), error, #expression)

/// Converts to an attribute list that ends with EGL_NONE.
template <class Value>
struct attribute_list : std::vector<Value> {
    attribute_list(std::initializer_list<Value> values) : std::vector<Value>(values) {
        this->push_back(EGL_NONE);
    }
    operator const Value*() const { return this->data(); }
};
using ints = attribute_list<EGLint>;
using attribs = attribute_list<EGLAttrib>;

Display* x_display;
EGLDisplay display;
EGLConfig config;
EGLContext context;
EGLSurface pbuffer;
EGLint value;
void* const bad_handle = &value;

EGLint get_surface_attribute(EGLSurface surface, EGLint attribute) {
    EGLint result = -7;
    eglQuerySurface(display, surface, attribute, &result);
    return result;
}

void check_display() {
    EXPECT_ERROR(eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, x_display, attribs({EGL_WIDTH, 0})),
                 EGL_BAD_ATTRIBUTE);
    EXPECT_OK((display = eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, x_display, nullptr)) != EGL_NO_DISPLAY);
    EXPECT_OK(eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, x_display, nullptr) == display);
    EXPECT_ERROR(eglQueryString(display, EGL_VENDOR), EGL_NOT_INITIALIZED);
    EXPECT_ERROR(eglGetConfigs(display, nullptr, 0, &value), EGL_NOT_INITIALIZED);
    EXPECT_OK(eglInitialize(display, nullptr, &value) && value == 5);
    EXPECT_ERROR(eglQueryString(display, EGL_WIDTH), EGL_BAD_PARAMETER);
    // A successful call clears the error of the call before it.
    EXPECT_OK(!eglQueryString(display, EGL_WIDTH) && eglQueryString(display, EGL_VENDOR));
    EXPECT_OK(eglBindAPI(EGL_OPENGL_API));
}

void check_configs() {
    EXPECT_ERROR(eglGetConfigs(display, nullptr, 0, nullptr), EGL_BAD_PARAMETER);
    EXPECT_ERROR(eglChooseConfig(display, ints({EGL_WIDTH, 1}), nullptr, 0, &value), EGL_BAD_ATTRIBUTE);
    EXPECT_ERROR(eglChooseConfig(display, ints({EGL_LEVEL, EGL_DONT_CARE}), nullptr, 0, &value),
                 EGL_BAD_ATTRIBUTE);
    EXPECT_ERROR(eglChooseConfig(display, ints({EGL_COLOR_BUFFER_TYPE, 1}), nullptr, 0, &value),
                 EGL_BAD_ATTRIBUTE);
    EGLConfig multisampled = nullptr;
    EXPECT_OK(
        eglChooseConfig(display, ints({EGL_SAMPLE_BUFFERS, 1, EGL_SAMPLES, 4}), &multisampled, 1, &value) &&
        eglGetConfigAttrib(display, multisampled, EGL_SAMPLES, &value) && value == 4);
    EXPECT_OK(eglChooseConfig(display, ints({EGL_LEVEL, 1}), nullptr, 0, &value) && value == 0);
    EXPECT_OK(eglChooseConfig(display, ints({EGL_CONFIG_ID, 1, EGL_LEVEL, 1}), nullptr, 0, &value) &&
              value == 1);
    EXPECT_OK(eglChooseConfig(display,
                              ints({EGL_SURFACE_TYPE, EGL_WINDOW_BIT | EGL_PIXMAP_BIT | EGL_PBUFFER_BIT,
                                    EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_RED_SIZE, 8,
                                    EGL_MATCH_NATIVE_PIXMAP, EGL_NONE}),
                              &config, 1, &value) &&
              value == 1);
    EXPECT_ERROR(eglGetConfigAttrib(display, bad_handle, EGL_RED_SIZE, &value), EGL_BAD_CONFIG);
    EXPECT_ERROR(eglGetConfigAttrib(display, config, EGL_WIDTH, &value), EGL_BAD_ATTRIBUTE);
}

void check_contexts() {
    EXPECT_ERROR(eglCreateContext(display, config, bad_handle, nullptr), EGL_BAD_CONTEXT);
    EXPECT_ERROR(eglCreateContext(display, config, EGL_NO_CONTEXT, ints({EGL_WIDTH, 1})), EGL_BAD_ATTRIBUTE);
    EXPECT_ERROR(eglCreateContext(display, config, EGL_NO_CONTEXT, ints({EGL_CONTEXT_MINOR_VERSION, 6})),
                 EGL_BAD_MATCH);
    EXPECT_ERROR(eglCreateContext(display, config, EGL_NO_CONTEXT,
                                  ints({EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE, EGL_TRUE})),
                 EGL_BAD_MATCH);
    EXPECT_OK((context = eglCreateContext(display, config, EGL_NO_CONTEXT,
                                          ints({EGL_CONTEXT_MINOR_VERSION, 1}))) != EGL_NO_CONTEXT);
    EXPECT_OK(eglQueryContext(display, context, EGL_RENDER_BUFFER, &value) && value == EGL_NONE);
    EXPECT_ERROR(eglQueryContext(display, context, EGL_WIDTH, &value), EGL_BAD_ATTRIBUTE);
    EXPECT_ERROR(eglDestroyContext(display, bad_handle), EGL_BAD_CONTEXT);
    EXPECT_ERROR(eglSwapInterval(display, 1), EGL_BAD_CONTEXT);
    EXPECT_ERROR(eglCreateSync(display, EGL_SYNC_FENCE, nullptr), EGL_BAD_MATCH);
}

void check_pbuffers() {
    EXPECT_ERROR(eglCreatePbufferSurface(display, config, ints({EGL_WIDTH, -1})), EGL_BAD_PARAMETER);
    EXPECT_ERROR(eglCreatePbufferSurface(display, config, ints({EGL_RED_SIZE, 1})), EGL_BAD_ATTRIBUTE);
    EXPECT_ERROR(eglCreatePbufferSurface(display, config, ints({EGL_TEXTURE_FORMAT, EGL_TEXTURE_RGB})),
                 EGL_BAD_MATCH);
    EXPECT_ERROR(eglCreatePbufferSurface(display, config, ints({EGL_WIDTH, 70000, EGL_HEIGHT, 1})),
                 EGL_BAD_ALLOC);
    EXPECT_OK((pbuffer = eglCreatePbufferSurface(display, config, ints({EGL_WIDTH, 16, EGL_HEIGHT, 8}))) !=
              EGL_NO_SURFACE);
    EXPECT_OK(get_surface_attribute(pbuffer, EGL_HEIGHT) == 8);
    EXPECT_OK(get_surface_attribute(pbuffer, EGL_LARGEST_PBUFFER) == EGL_FALSE);
    EXPECT_OK(get_surface_attribute(pbuffer, EGL_TEXTURE_FORMAT) == EGL_NO_TEXTURE);
    EXPECT_OK(get_surface_attribute(pbuffer, EGL_GL_COLORSPACE) == EGL_GL_COLORSPACE_LINEAR);
    EXPECT_OK(get_surface_attribute(pbuffer, EGL_PIXEL_ASPECT_RATIO) == EGL_UNKNOWN);
    EXPECT_ERROR(eglQuerySurface(display, pbuffer, EGL_RED_SIZE, &value), EGL_BAD_ATTRIBUTE);
    EXPECT_ERROR(eglQuerySurface(display, bad_handle, EGL_WIDTH, &value), EGL_BAD_SURFACE);
    EXPECT_OK(eglSurfaceAttrib(display, pbuffer, EGL_SWAP_BEHAVIOR, EGL_BUFFER_DESTROYED));
    EXPECT_OK(eglSurfaceAttrib(display, pbuffer, EGL_MULTISAMPLE_RESOLVE, EGL_MULTISAMPLE_RESOLVE_DEFAULT));
    EXPECT_OK(eglSurfaceAttrib(display, pbuffer, EGL_MIPMAP_LEVEL, 2) &&
              get_surface_attribute(pbuffer, EGL_MIPMAP_LEVEL) == 2);
    EXPECT_ERROR(eglSurfaceAttrib(display, pbuffer, EGL_MULTISAMPLE_RESOLVE, EGL_MULTISAMPLE_RESOLVE_BOX),
                 EGL_BAD_MATCH);
    EXPECT_ERROR(eglSurfaceAttrib(display, pbuffer, EGL_WIDTH, 1), EGL_BAD_ATTRIBUTE);
    EXPECT_ERROR(eglSwapBuffers(display, pbuffer), EGL_BAD_SURFACE);
    EXPECT_ERROR(eglMakeCurrent(display, pbuffer, EGL_NO_SURFACE, context), EGL_BAD_MATCH);
    EXPECT_ERROR(eglMakeCurrent(display, pbuffer, pbuffer, bad_handle), EGL_BAD_CONTEXT);
    EXPECT_OK(eglMakeCurrent(display, pbuffer, pbuffer, context));
    EXPECT_ERROR(eglBindTexImage(display, pbuffer, EGL_BACK_BUFFER), EGL_BAD_MATCH);

    // A swap leaves a pbuffer unchanged.
    GLubyte pixel[4] = {};
    glClearColor(1, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    EXPECT_OK(eglSwapBuffers(display, pbuffer));
    glReadPixels(0, 0, 1, 1, GL_RGB, GL_UNSIGNED_BYTE, pixel);
    EXPECT_OK(pixel[0] == 255);

    const EGLSurface largest = eglCreatePbufferSurface(
        display, config, ints({EGL_WIDTH, 70000, EGL_HEIGHT, 4, EGL_LARGEST_PBUFFER, EGL_TRUE}));
    EXPECT_OK(get_surface_attribute(largest, EGL_LARGEST_PBUFFER) == EGL_TRUE);
    EXPECT_OK(eglGetConfigAttrib(display, config, EGL_MAX_PBUFFER_WIDTH, &value) &&
              get_surface_attribute(largest, EGL_WIDTH) == value);
    EXPECT_OK(eglMakeCurrent(display, largest, largest, context) &&
              eglMakeCurrent(display, pbuffer, pbuffer, context));
    EXPECT_OK(eglDestroySurface(display, largest));
    EXPECT_ERROR(eglDestroySurface(display, largest), EGL_BAD_SURFACE);
}

void check_threads() {
    std::jthread([] {
        EXPECT_OK(eglBindAPI(EGL_OPENGL_API));
        const EGLContext other = eglCreateContext(display, config, context, nullptr);
        EXPECT_ERROR(eglMakeCurrent(display, pbuffer, pbuffer, other), EGL_BAD_ACCESS);
        EXPECT_OK(eglDestroyContext(display, other) && eglReleaseThread());
    }).join();
}

void check_syncs() {
    EGLAttrib attribute = 0;
    EXPECT_ERROR(eglCreateSync(display, EGL_WIDTH, nullptr), EGL_BAD_PARAMETER);
    EXPECT_ERROR(eglCreateSync(display, EGL_SYNC_FENCE, attribs({EGL_WIDTH, 1})), EGL_BAD_ATTRIBUTE);
    const EGLSync sync = eglCreateSync(display, EGL_SYNC_FENCE, nullptr);
    EXPECT_OK(sync != EGL_NO_SYNC);
    EXPECT_OK(eglWaitSync(display, sync, 0));
    EXPECT_ERROR(eglWaitSync(display, sync, 1), EGL_BAD_PARAMETER);
    EXPECT_OK(eglClientWaitSync(display, sync, EGL_SYNC_FLUSH_COMMANDS_BIT, EGL_FOREVER) ==
              EGL_CONDITION_SATISFIED);
    EXPECT_OK(eglGetSyncAttrib(display, sync, EGL_SYNC_STATUS, &attribute) && attribute == EGL_SIGNALED);
    EXPECT_OK(eglGetSyncAttrib(display, sync, EGL_SYNC_TYPE, &attribute) && attribute == EGL_SYNC_FENCE);
    EXPECT_OK(eglGetSyncAttrib(display, sync, EGL_SYNC_CONDITION, &attribute) &&
              attribute == EGL_SYNC_PRIOR_COMMANDS_COMPLETE);
    EXPECT_ERROR(eglGetSyncAttrib(display, sync, EGL_WIDTH, &attribute), EGL_BAD_ATTRIBUTE);
    EXPECT_OK(eglDestroySync(display, sync));
    EXPECT_ERROR(eglClientWaitSync(display, sync, 0, 0), EGL_BAD_PARAMETER);
    EXPECT_OK(eglWaitClient() && eglWaitGL() && eglWaitNative(EGL_CORE_NATIVE_ENGINE));
    EXPECT_ERROR(eglWaitNative(EGL_WIDTH), EGL_BAD_PARAMETER);
}

void check_images() {
    const auto texture = reinterpret_cast<EGLClientBuffer>(5);
    EXPECT_ERROR(eglCreateImage(display, context, EGL_GL_TEXTURE_2D, texture, nullptr), EGL_BAD_PARAMETER);
    glBindTexture(GL_TEXTURE_2D, 5);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    EXPECT_ERROR(
        eglCreateImage(display, context, EGL_GL_TEXTURE_2D, texture, attribs({EGL_GL_TEXTURE_LEVEL, 9})),
        EGL_BAD_MATCH);
    const EGLImage image = eglCreateImage(display, context, EGL_GL_TEXTURE_2D, texture, nullptr);
    EXPECT_OK(image != EGL_NO_IMAGE);
    EXPECT_OK(eglDestroyImage(display, image));
    EXPECT_ERROR(eglDestroyImage(display, image), EGL_BAD_PARAMETER);
}

void check_windows() {
    Window window = XCreateSimpleWindow(x_display, DefaultRootWindow(x_display), 0, 0, 24, 12, 0, 0, 0);
    const auto create_ext = reinterpret_cast<PFNEGLCREATEPLATFORMWINDOWSURFACEEXTPROC>(
        eglGetProcAddress("eglCreatePlatformWindowSurfaceEXT"));
    EXPECT_ERROR(create_ext(display, config, &window, ints({EGL_WIDTH, 1})), EGL_BAD_ATTRIBUTE);
    EXPECT_ERROR(eglCreateWindowSurface(display, config, window + 99, nullptr), EGL_BAD_NATIVE_WINDOW);
    const EGLSurface surface = eglCreatePlatformWindowSurface(display, config, &window,
                                                              attribs({EGL_RENDER_BUFFER, EGL_BACK_BUFFER}));
    EXPECT_OK(get_surface_attribute(surface, EGL_WIDTH) == 24);
    EXPECT_OK(get_surface_attribute(surface, EGL_LARGEST_PBUFFER) == -7);
    EXPECT_ERROR(eglCreateWindowSurface(display, config, window, nullptr), EGL_BAD_ALLOC);
    EXPECT_ERROR(eglBindTexImage(display, surface, EGL_BACK_BUFFER), EGL_BAD_SURFACE);
    EXPECT_OK(eglMakeCurrent(display, surface, surface, context) && eglSwapInterval(display, 0));
    EXPECT_OK(eglQueryContext(display, context, EGL_RENDER_BUFFER, &value) && value == EGL_BACK_BUFFER);
    EXPECT_OK(eglSwapBuffers(display, surface));
}

unsigned long read_pixmap(Pixmap pixmap, int y) {
    XImage* image = XGetImage(x_display, pixmap, 0, y, 1, 1, AllPlanes, ZPixmap);
    const unsigned long pixel = XGetPixel(image, 0, 0) & 0xffffff;
    XDestroyImage(image);
    return pixel;
}

void check_pixmaps_and_textures() {
    const Pixmap pixmap = XCreatePixmap(x_display, DefaultRootWindow(x_display), 16, 8, 24);
    const EGLSurface source =
        eglCreatePbufferSurface(display, config,
                                ints({EGL_WIDTH, 16, EGL_HEIGHT, 8, EGL_TEXTURE_FORMAT, EGL_TEXTURE_RGB,
                                      EGL_TEXTURE_TARGET, EGL_TEXTURE_2D}));
    EXPECT_OK(eglMakeCurrent(display, source, source, context));
    glViewport(0, 0, 16, 8);
    glClear(GL_COLOR_BUFFER_BIT);
    glRectf(-1, 0, 1, 1);
    EXPECT_OK(eglCopyBuffers(display, source, pixmap) && read_pixmap(pixmap, 0) == 0xffffff &&
              read_pixmap(pixmap, 7) == 0xff0000);

    const EGLSurface surface = eglCreatePixmapSurface(display, config, pixmap, nullptr);
    EXPECT_OK(get_surface_attribute(surface, EGL_RENDER_BUFFER) == EGL_SINGLE_BUFFER);
    EXPECT_OK(eglMakeCurrent(display, surface, surface, context));
    EXPECT_OK(eglBindTexImage(display, source, EGL_BACK_BUFFER));
    EXPECT_ERROR(eglBindTexImage(display, source, EGL_BACK_BUFFER), EGL_BAD_ACCESS);
    glEnable(GL_TEXTURE_2D);
    glTexCoord2f(0.5F, 0.25F);
    glRectf(-1, -1, 1, 1);
    EXPECT_OK(eglWaitClient() && read_pixmap(pixmap, 0) == 0xff0000);
    EXPECT_OK(eglReleaseTexImage(display, source, EGL_BACK_BUFFER));
}

void check_termination() {
    EXPECT_OK(eglTerminate(display));
    // The context stays usable until it is released.
    EXPECT_OK(glGetString(GL_VERSION) != nullptr);
    EXPECT_ERROR(eglQueryContext(display, context, EGL_CONFIG_ID, &value), EGL_NOT_INITIALIZED);
    EXPECT_OK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    EXPECT_OK(eglInitialize(display, nullptr, nullptr));
    EXPECT_ERROR(eglQueryContext(display, context, EGL_CONFIG_ID, &value), EGL_BAD_CONTEXT);
    EXPECT_ERROR(eglDestroySurface(display, pbuffer), EGL_BAD_SURFACE);
    EXPECT_OK(eglTerminate(display) && eglReleaseThread());
}

}  // namespace

int main() {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    XInitThreads();
    x_display = XOpenDisplay(nullptr);
    for (const auto check_area :
         {check_display, check_configs, check_contexts, check_pbuffers, check_threads, check_syncs,
          check_images, check_windows, check_pixmaps_and_textures, check_termination})
        check_area();
    std::printf("%d checks\n", check_count);
}
