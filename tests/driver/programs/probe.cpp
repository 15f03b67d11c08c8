// gl_probe SCENARIO, or gl_probe between_frames ACTION. Those here are about windows, contexts and the life
// of the process.
#include "tests/driver/programs/probe.h"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

namespace probe {

gl_window::gl_window(int width, int height, bool double_buffered, int x, GLXContext share, int sample_count) {
    int requested[] = {GLX_RGBA,
                       GLX_DEPTH_SIZE,
                       1,
                       GLX_STENCIL_SIZE,
                       1,
                       GLX_SAMPLES,
                       sample_count,
                       GLX_ALPHA_SIZE,
                       std::getenv("PROBE_ALPHA") != nullptr,
                       double_buffered ? GLX_DOUBLEBUFFER : 0,
                       0};
    XVisualInfo* visual = glXChooseVisual(display, 0, requested);
    XSetWindowAttributes attributes{};
    attributes.colormap = XCreateColormap(display, DefaultRootWindow(display), visual->visual, AllocNone);
    window = XCreateWindow(display, DefaultRootWindow(display), x, 0, width, height, 0, visual->depth,
                           InputOutput, visual->visual, CWColormap | CWBorderPixel, &attributes);
    XMapWindow(display, window);
    context = glXCreateContext(display, visual, share, True);
    XFree(visual);
    bind();
}

namespace {

/// What the X server shows.
void print_shown(const gl_window& view, int x, int y) {
    XImage* image = XGetImage(gl_window::display, view.window, x, y, 1, 1, AllPlanes, ZPixmap);
    std::printf("shown at %d,%d: %06lx\n", x, y, XGetPixel(image, 0, 0) & 0xffffff);
    XDestroyImage(image);
}

void paint_top_right(float red, float green, float blue) {
    glClear(GL_COLOR_BUFFER_BIT);
    glColor3f(red, green, blue);
    glRectf(0, 0, 1, 1);
}

void two_windows() {
    const gl_window left(60, 40);
    glClearColor(1, 0, 0, 1);
    const GLubyte magenta[] = {255, 0, 255};
    glBindTexture(GL_TEXTURE_2D, 7);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, magenta);
    glNewList(1, GL_COMPILE);
    glRectf(-1, -1, 0, 0);
    glEndList();
    paint_top_right(0, 1, 0);

    for (const GLXContext share : {left.context, GLXContext{}}) {
        const gl_window right(50, 50, true, 100, share);
        glClearColor(0, 0, 1, 1);
        paint_top_right(1, 1, 1);
        glEnable(GL_TEXTURE_2D);
        glBindTexture(GL_TEXTURE_2D, 7);
        glCallList(1);
        glRectf(0, -1, 1, 0);
        right.swap();
        for (const int corner : {0, 1, 2, 3}) print_shown(right, corner % 2 * 49, corner / 2 * 49);
        glXMakeCurrent(gl_window::display, None, nullptr);
        glXDestroyContext(gl_window::display, right.context);
        XDestroyWindow(gl_window::display, right.window);
    }
    left.bind();
    left.swap();
    print_shown(left, 0, 0);
    print_shown(left, 59, 0);
}

void resize() {
    const gl_window view(40, 40);
    glScissor(0, 0, 70, 200);
    glEnable(GL_SCISSOR_TEST);
    for (const int side : {40, 90, 24}) {
        XResizeWindow(gl_window::display, view.window, side, side);
        XSync(gl_window::display, False);
        glViewport(0, 0, side, side);
        paint_top_right(1, 1, 0);
        view.swap();
        for (const int x : {side / 2 - 1, side / 2}) print_shown(view, x, 0);
    }
}

void threads() {
    const gl_window views[] = {gl_window(32, 32), gl_window(32, 32, true, 50)};
    glXMakeCurrent(gl_window::display, None, nullptr);
    const auto draw = [&](int which) {
        views[which].bind();
        for (int frame = 0; frame < 10; ++frame) {
            for (int i = 0; i < 50; ++i) paint_top_right(which, 1 - which, 0);
            views[which].swap();
        }
        glXMakeCurrent(gl_window::display, None, nullptr);
    };
    std::thread other(draw, 1);
    draw(0);
    other.join();
    for (const gl_window& view : views) print_shown(view, 31, 0);
}

void single_buffer_and_font() {
    const gl_window view(64, 16, false);
    glXUseXFont(XLoadFont(gl_window::display, "fixed"), 0, 128, 1000);
    glListBase(1000);
    for (const char* text : {"one", "two"}) {
        glClear(GL_COLOR_BUFFER_BIT);
        glRasterPos2f(-0.99F, -0.49F);
        glCallLists(3, GL_UNSIGNED_BYTE, text);
        glFinish();
        glFlush();
        for (int x = 0; x < 18; ++x) print_shown(view, x, 8);
    }
}

void pbuffers() {
    Display* display = gl_window::display;
    const int requested[] = {
        GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT | GLX_WINDOW_BIT, GLX_DOUBLEBUFFER, True, GLX_RED_SIZE, 8, None};
    int count = 0;
    GLXFBConfig planes = *glXChooseFBConfig(display, 0, requested, &count);
    const int size[] = {GLX_PBUFFER_WIDTH, 16, GLX_PBUFFER_HEIGHT, 16, None};
    const GLXPbuffer hidden = glXCreatePbuffer(display, planes, size);
    const GLXPbuffer other = glXCreatePbuffer(display, planes, size);
    GLXContext context = glXCreateNewContext(display, planes, GLX_RGBA_TYPE, nullptr, True);
    glXMakeContextCurrent(display, hidden, hidden, context);
    paint_top_right(1, 0, 1);
    for (const GLXPbuffer read : {hidden, other}) {
        glXMakeContextCurrent(display, other, read, context);
        paint_top_right(0, 1, 0);
        GLubyte pixel[4] = {};
        glReadPixels(15, 15, 1, 1, GL_RGB, GL_UNSIGNED_BYTE, pixel);
        print("read", pixel, 3);
    }
}

void copied_context() {
    const gl_window first(16, 16);
    glClearColor(0, 1, 1, 1);
    glColorMask(GL_TRUE, GL_TRUE, GL_FALSE, GL_TRUE);
    glLineWidth(3);
    const gl_window second(16, 16, true, 50);
    first.bind();
    glXCopyContext(gl_window::display, first.context, second.context, GL_ALL_ATTRIB_BITS & ~GL_LINE_BIT);
    second.bind();
    glClear(GL_COLOR_BUFFER_BIT);
    second.swap();
    print_shown(second, 0, 0);
    float width = 0;
    glGetFloatv(GL_LINE_WIDTH, &width);
    print("line width", &width, 1);
}

/// Draws three frames, leaves a child behind in a session of its own, and then does `last`.
void after_three_frames(void (*last)(const gl_window&)) {
    const gl_window view(32, 32);
    for (int frame = 0; frame < 3; ++frame) {
        paint_top_right(0.5F * frame, 1, 0);
        view.swap();
    }
    const pid_t child = fork();
    if (child == 0) {
        setsid();
        for (;;) pause();
    }
    std::printf("child %d\n", child);
    std::fflush(stdout);
    last(view);
}

void crash(const gl_window&) {
    glBegin(GL_TRIANGLES);
    glVertex2f(0, 0);
    std::raise(SIGKILL);
}

void hang(const gl_window&) {
    for (;;) pause();
}

void outgrow(const gl_window& view) {
    XResizeWindow(gl_window::display, view.window, 9000, 32);
    for (;;) view.swap();
}

void later_features() {
    int multisampled[] = {GLX_RGBA, GLX_SAMPLE_BUFFERS, 1, GLX_SAMPLES, 4, None};
    int samples = -1;
    if (XVisualInfo* closest = glXChooseVisual(gl_window::display, 0, multisampled))
        glXGetConfig(gl_window::display, closest, GLX_SAMPLES, &samples);
    std::printf("samples %d, ", samples);
    const gl_window view(16, 16);
    const auto function = [](const char* name) {
        return glXGetProcAddress(reinterpret_cast<const GLubyte*>(name));
    };
    const GLshort corners[] = {-1, -1, 3, -1, -1, 3};
    const GLubyte order[] = {0, 1, 2};
    glVertexPointer(2, GL_SHORT, 0, corners);
    glEnableClientState(GL_VERTEX_ARRAY);
    for (int frame = 0; frame < 2; ++frame) {
        for (const char* name : {"glCreateProgram", "glCreateProgramObjectARB"})
            std::printf("%u ", reinterpret_cast<PFNGLCREATEPROGRAMPROC>(function(name))());
        glEnable(GL_DEPTH_CLAMP);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 8192, 480, 0, GL_RGB, GL_UNSIGNED_BYTE, nullptr);
        reinterpret_cast<PFNGLDRAWRANGEELEMENTSPROC>(function("glDrawRangeElements"))(
            GL_TRIANGLES, 0, 2, 3, GL_UNSIGNED_BYTE, order);
        view.swap();
    }
    print_shown(view, 8, 8);
}

void request_refused_visuals() {
    int stereo[] = {GLX_RGBA, GLX_DOUBLEBUFFER, GLX_STEREO, None};
    int color_index[] = {GLX_BUFFER_SIZE, 8, None};
    const int auxiliary[] = {GLX_AUX_BUFFERS, 2, None};
    int count = 0;
    glXChooseFBConfig(gl_window::display, 0, auxiliary, &count);
    std::printf("%d %d %d\n", glXChooseVisual(gl_window::display, 0, stereo) != nullptr,
                glXChooseVisual(gl_window::display, 0, color_index) != nullptr, count);
}

void print_rotation() {
    const gl_window view(16, 16);
    glFrustum(-0.1, 0.7, -0.3, 0.9, 1.1, 7);
    glRotatef(1234.5F, 1, 2, 3);
    float matrix[16];
    glGetFloatv(GL_MODELVIEW_MATRIX, matrix);
    for (const float value : matrix) std::printf("%.9g ", value);
}

void draw_without_alpha() {
    Display* const display = gl_window::display;
    const int attributes[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_RED_SIZE, 8, GLX_ALPHA_SIZE, 0, None};
    const int size[] = {GLX_PBUFFER_WIDTH, 8, GLX_PBUFFER_HEIGHT, 8, None};
    int count = 0;
    const GLXFBConfig chosen = *glXChooseFBConfig(display, 0, attributes, &count);
    const GLXPbuffer pbuffer = glXCreatePbuffer(display, chosen, size);
    glXMakeContextCurrent(display, pbuffer, pbuffer,
                          glXCreateNewContext(display, chosen, GLX_RGBA_TYPE, nullptr, True));
    int alpha_bits = -1;
    glGetIntegerv(GL_ALPHA_BITS, &alpha_bits);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    glBlendFunc(GL_DST_ALPHA, GL_ZERO);
    glColor4f(1, 0, 1, 0);
    glRecti(-1, -1, 1, 1);
    unsigned pixel = 0;
    unsigned texel = 0;
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, 1, 1, 0);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
    std::printf("%d %08x %08x\n", alpha_bits, pixel, texel);
}

void describe() {
    const gl_window view(16, 16);
    std::printf("%s, %s", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    for (const GLenum name : {GL_RED_BITS, GL_ALPHA_BITS, GL_DEPTH_BITS, GL_STENCIL_BITS}) {
        int bits = 0;
        glGetIntegerv(name, &bits);
        std::printf(" %d", bits);
    }
    std::puts("");
}

}  // namespace
}  // namespace probe

int main(int argc, char** argv) {
    using namespace probe;
    const scenario_map scenarios{
        {"refused_visuals", request_refused_visuals},
        {"rotation", print_rotation},
        {"describe", describe},
        {"no_alpha", draw_without_alpha},
        {"display_sizes", print_display_sizes},
        {"two_windows", two_windows},
        {"resize", resize},
        {"threads", threads},
        {"pbuffers", pbuffers},
        {"single_buffer_and_font", single_buffer_and_font},
        {"copied_context", copied_context},
        {"later_features", later_features},
        {"multisampled_scene", print_multisampled_scene},
        {"sample_counts", print_sample_counts},
        {"framebuffer_copies", copy_between_framebuffers},
        {"state", state},
        {"errors", errors},
        {"selection_and_feedback", selection_and_feedback},
        {"pixel_layouts", pixel_layouts},
        {"random_calls", random_calls},
        {"crash", [] { after_three_frames(crash); }},
        {"hang", [] { after_three_frames(hang); }},
        {"outgrow", [] { after_three_frames(outgrow); }},
    };
    XInitThreads();
    gl_window::display = XOpenDisplay(nullptr);
    if (argc < 2 || gl_window::display == nullptr) return EXIT_FAILURE;
    argc == 3 ? act_between_frames(argv[2]) : scenarios.at(argv[1])();
}
