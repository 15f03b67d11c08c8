#pragma once

#include <GL/glx.h>

#include <cstdio>
#include <map>
#include <string>

/// Scenarios print what they find, so that a test can compare our driver's answers with Mesa's.
namespace probe {

using scenario_map = std::map<std::string, void (*)()>;

struct gl_window {
    explicit gl_window(int width, int height, bool double_buffered = true, int x = 0,
                       GLXContext share = nullptr, int sample_count = 0);
    void bind() const { glXMakeCurrent(display, window, context); }
    void swap() const { glXSwapBuffers(display, window); }

    static inline Display* display = nullptr;
    Window window;
    GLXContext context;
};

template <class Number>
void print(const char* label, const Number* values, int count) {
    std::printf("%s:", label);
    for (int i = 0; i < count; ++i) std::printf(" %.3f", values[i] + 1e-5);
    std::printf(" (error %#x)\n", glGetError());
}

void state();
void errors();
void selection_and_feedback();
void pixel_layouts();
void random_calls();
void print_multisampled_scene();
void print_sample_counts();
void copy_between_framebuffers();
/// As each X11 interface gives them. Then it draws a window of that size.
void print_display_sizes();
void act_between_frames(const char* action);

}  // namespace probe
