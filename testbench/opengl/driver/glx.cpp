#pragma GCC visibility push(default)
#include <glvnd/libglxabi.h>
#pragma GCC visibility pop

#include "testbench/opengl/driver/context.h"
#include "testbench/opengl/driver/entry_points.h"
#include "testbench/opengl/driver/glx_configs.h"
#include "testbench/opengl/driver/x_font.h"

namespace rastersim::driver::glx {
namespace {

/// What an X identifier that GLX made stands for.
auto& surfaces = *new std::map<XID, std::shared_ptr<drawable>>;
std::mutex surfaces_mutex;

context* get_context(GLXContext handle) {
    return reinterpret_cast<context*>(handle);
}

std::shared_ptr<drawable> find_surface(XID resource) {
    const std::lock_guard lock(surfaces_mutex);
    const auto found = surfaces.find(resource);
    return found != surfaces.end() ? found->second : nullptr;
}

/// Waits until the server has seen the program's requests, because the driver has a connection of its own.
x_server& get_server(Display* display) {
    XSync(display, False);
    return x_server::named(DisplayString(display));
}

/// A plain X window takes the planes of the context that draws in it.
std::shared_ptr<drawable> get_drawable(Display* display, XID resource, const config& planes) {
    x_server& server = get_server(display);
    const auto surface = find_surface(resource);
    return surface ? surface : drawable::on_screen(server, resource, planes);
}

XID add_surface(Display* display, std::shared_ptr<drawable> target) {
    if (!target) return None;
    // A pixmap keeps the identifier taken, and lets libglvnd ask the server which screen it is on.
    const Pixmap identifier = XCreatePixmap(display, DefaultRootWindow(display), 1, 1, 1);
    const std::lock_guard lock(surfaces_mutex);
    surfaces[identifier] = std::move(target);
    return identifier;
}

void destroy_surface(Display* display, XID resource) {
    const std::lock_guard lock(surfaces_mutex);
    if (surfaces.erase(resource) != 0) XFreePixmap(display, resource);
}

XID create_window(Display* display, GLXFBConfig planes, XID window, const int* /*attributes*/) {
    return add_surface(display, get_drawable(display, window, get_config(planes)));
}

XID create_glx_pixmap(Display* display, XVisualInfo* visual, Pixmap pixmap) {
    const config* planes = get_config(display, *visual);
    return planes != nullptr ? add_surface(display, get_drawable(display, pixmap, *planes)) : None;
}

XID create_pbuffer(Display* display, GLXFBConfig planes, const int* attributes) {
    extent size;
    bool takes_largest = false;
    for (; attributes != nullptr && *attributes != None; attributes += 2) {
        if (attributes[0] == GLX_PBUFFER_WIDTH) size.width = attributes[1];
        if (attributes[0] == GLX_PBUFFER_HEIGHT) size.height = attributes[1];
        if (attributes[0] == GLX_LARGEST_PBUFFER) takes_largest = attributes[1] != False;
    }
    if (takes_largest) size = drawable::find_largest_free_size(size);
    return add_surface(display, drawable::off_screen(size, get_config(planes)));
}

void query_drawable(Display* display, XID resource, int attribute, unsigned* value) {
    const x_server& server = get_server(display);
    const auto surface = find_surface(resource);
    const extent size = surface ? surface->size() : server.get_geometry(resource).value_or(x_geometry{}).size;
    if (attribute == GLX_WIDTH) *value = size.width;
    if (attribute == GLX_HEIGHT) *value = size.height;
    if (surface && attribute == GLX_FBCONFIG_ID) *value = surface->planes().id;
    if (attribute == GLX_PRESERVED_CONTENTS) *value = True;
    if (attribute == GLX_LARGEST_PBUFFER) *value = False;
}

GLXContext create_context(Display* display, XVisualInfo* visual, GLXContext share, Bool /*direct*/) {
    const config* planes = get_config(display, *visual);
    if (planes != nullptr) return reinterpret_cast<GLXContext>(new context(*planes, get_context(share)));
    print_warning(
        std::format("glXCreateContext: vis must be a TrueColor visual of depth 24, got class {} and depth {}",
                    visual->c_class, visual->depth));
    return nullptr;
}

GLXContext create_new_context(Display*, GLXFBConfig planes, int type, GLXContext share, Bool /*direct*/) {
    if (type == GLX_COLOR_INDEX_TYPE) {
        print_warning("glXCreateNewContext: render_type must be GLX_RGBA_TYPE, got GLX_COLOR_INDEX_TYPE");
        return nullptr;
    }
    return reinterpret_cast<GLXContext>(new context(get_config(planes), get_context(share)));
}

int query_context(Display*, GLXContext handle, int attribute, int* value) {
    switch (attribute) {
        case GLX_FBCONFIG_ID: *value = get_context(handle)->planes.id; return Success;
        case GLX_RENDER_TYPE: *value = GLX_RGBA_TYPE; return Success;
        case GLX_SCREEN: *value = 0; return Success;
        default: return GLX_BAD_ATTRIBUTE;
    }
}

thread_local Display* current_display = nullptr;

Bool make_context_current(Display* display, XID draw, XID read, GLXContext handle) {
    context* gl = get_context(handle);
    if (gl == nullptr) {
        context::release();
        return True;
    }
    const auto draw_target = get_drawable(display, draw, gl->planes);
    const auto read_target = read == draw ? draw_target : get_drawable(display, read, gl->planes);
    if (!draw_target || !read_target) return False;
    current_display = display;
    return gl->make_current(draw_target, read_target);
}

void swap_buffers(Display* display, XID resource) {
    const x_server& server = get_server(display);
    const auto surface = find_surface(resource);
    if (const auto target = surface ? surface : drawable::find(server, resource)) context::swap(target);
}

int swap_interval(int retraces) {
    if (context::current == nullptr) return GLX_BAD_CONTEXT;
    if (retraces < 0) return GLX_BAD_VALUE;
    context::current->set_swap_interval(retraces);
    return Success;
}

const char* glx_string(Display*, int name) {
    if (name == GLX_EXTENSIONS)
        return "GLX_ARB_get_proc_address GLX_ARB_multisample GLX_MESA_swap_control GLX_SGI_swap_control";
    return name == GLX_VERSION ? "1.4" : name == GLX_VENDOR ? "rastersim" : nullptr;
}

/// libglvnd leaves these to the vendor to dispatch. Each acts on the current context.
const entry_point glx_extensions[] = {
    {"glXSwapIntervalSGI", swap_interval},
    {"glXSwapIntervalMESA", swap_interval},
    {"glXGetSwapIntervalMESA",
     +[] { return context::current != nullptr ? context::current->get_target().swap_interval : 0; }},
};

const entry_point glx_core[] = {
    {"glXChooseVisual", choose_visual},
    {"glXGetConfig", get_visual_attribute},
    {"glXChooseFBConfig", choose_fb_config},
    {"glXGetFBConfigs", get_fb_configs},
    {"glXGetFBConfigAttrib", get_fb_config_attrib},
    {"glXGetVisualFromFBConfig", get_visual_from_fb_config},
    {"glXCreateContext", create_context},
    {"glXCreateNewContext", create_new_context},
    {"glXQueryContext", query_context},
    {"glXDestroyContext", +[](Display*, GLXContext handle) { context::destroy(get_context(handle)); }},
    {"glXCopyContext", +[](Display*, GLXContext from, GLXContext to,
                           unsigned long groups) { get_context(to)->copy_from(*get_context(from), groups); }},
    {"glXIsDirect", +[](Display*, GLXContext) -> Bool { return True; }},
    {"glXMakeContextCurrent", make_context_current},
    {"glXMakeCurrent", +[](Display* display, XID both,
                           GLXContext handle) { return make_context_current(display, both, both, handle); }},
    {"glXSwapBuffers", swap_buffers},
    {"glXCreateWindow", create_window},
    {"glXCreatePixmap", create_window},
    {"glXCreateGLXPixmap", create_glx_pixmap},
    {"glXCreatePbuffer", create_pbuffer},
    {"glXDestroyWindow", destroy_surface},
    {"glXDestroyPixmap", destroy_surface},
    {"glXDestroyGLXPixmap", destroy_surface},
    {"glXDestroyPbuffer", destroy_surface},
    {"glXQueryDrawable", query_drawable},
    // The only event is the loss of a buffer's contents, and ours are never lost.
    {"glXSelectEvent", +[](Display*, XID, unsigned long) {}},
    {"glXGetSelectedEvent", +[](Display*, XID, unsigned long* events) { *events = 0; }},
    {"glXUseXFont",
     +[](Font font, int first, int count, int list) {
         compile_x_font(*context::current, current_display, font, first, count, list);
     }},
    {"glXWaitGL", +[] { context::current->flush(op::finish); }},
    {"glXWaitX",
     +[] {
         XSync(current_display, False);
         context::current->follow_resize();
     }},
    {"glXGetClientString", glx_string},
    {"glXQueryServerString", +[](Display* display, int, int name) { return glx_string(display, name); }},
    {"glXQueryExtensionsString", +[](Display* display, int) { return glx_string(display, GLX_EXTENSIONS); }},
};

}  // namespace
}  // namespace rastersim::driver::glx

Bool __glx_Main(uint32_t version, const __GLXapiExports*, __GLXvendorInfo*, __GLXapiImports* imports) {
    using namespace rastersim::driver;
    if (GLX_VENDOR_ABI_GET_MAJOR_VERSION(version) != GLX_VENDOR_ABI_MAJOR_VERSION || get_board() == nullptr) {
        return False;
    }
    imports->isScreenSupported = [](Display*, int) -> Bool { return True; };
    imports->getProcAddress = [](const GLubyte* text) {
        const auto* name = reinterpret_cast<const char*>(text);
        void* address = find_address(glx::glx_core, name);
        return address != nullptr ? address : find_gl_entry_point(name);
    };
    imports->getDispatchAddress = [](const GLubyte* name) {
        return find_address(glx::glx_extensions, reinterpret_cast<const char*>(name));
    };
    imports->setDispatchIndex = [](const GLubyte*, int) {};
    return True;
}
