// Scenarios for multisampled windows and framebuffer objects.
#include <array>
#include <cmath>
#include <vector>

#include "tests/driver/programs/probe.h"

namespace probe {
namespace {

void print_pixels(int side) {
    std::vector<GLubyte> pixels(std::size_t{4} * side * side);
    glReadPixels(0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    for (std::size_t i = 0; i < pixels.size(); i += 4)
        std::printf("%d %d %d\n", pixels[i], pixels[i + 1], pixels[i + 2]);
}

int get_integer(GLenum name) {
    int value = -1;
    glGetIntegerv(name, &value);
    return value;
}

GLuint bind_new_framebuffer(int side) {
    GLuint texture = 0;
    GLuint framebuffer = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return framebuffer;
}

/// Thin and wide triangles that cut through each other in depth.
void draw_triangles() {
    glBegin(GL_TRIANGLES);
    for (int i = 0; i < 24; ++i) {
        const double angle = 0.7 * i;
        glColor3d(i % 2, i % 3 / 2.0, i % 5 / 4.0);
        glVertex3d(0.9 * std::cos(angle), 0.9 * std::sin(angle), -0.5);
        glVertex3d(0.9 * std::cos(angle + 0.02 * i), 0.9 * std::sin(angle + 0.02 * i), -0.4);
        glVertex3d(-0.7 * std::cos(angle + 0.3), -0.7 * std::sin(angle + 0.3), 0.03 * i);
    }
    glEnd();
}

}  // namespace

void print_multisampled_scene() {
    constexpr int side = 128;
    const gl_window view(side, side, true, 0, nullptr, 4);
    std::printf("%d\n", get_integer(GL_SAMPLES));
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    draw_triangles();

    // Tints the samples that were written exactly once.
    glDisable(GL_DEPTH_TEST);
    glStencilFunc(GL_EQUAL, 1, 255);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glColor4f(1, 1, 1, 0.5F);
    glRectf(-1, -1, 0, 1);
    glDisable(GL_STENCIL_TEST);
    glDisable(GL_BLEND);

    glEnable(GL_SAMPLE_COVERAGE);
    glSampleCoverage(0.5F, GL_TRUE);
    glRectf(0.8F, 0.8F, 1, 1);
    glDisable(GL_SAMPLE_COVERAGE);
    glDisable(GL_MULTISAMPLE);
    glRectf(0.81F, -0.97F, 0.97F, -0.81F);

    // Mesa's glReadPixels takes one sample of a window, and its blit resolves them.
    bind_new_framebuffer(side);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, side, side, 0, 0, side, side, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, get_integer(GL_DRAW_FRAMEBUFFER_BINDING));
    print_pixels(side);
}

void print_sample_counts() {
    for (const int requested : {0, 1, 2, 3, 4, 16}) {
        const gl_window view(16, 16, true, 0, nullptr, requested);
        GLuint query = 0;
        GLuint passed_count = 0;
        glGenQueries(1, &query);
        glBeginQuery(GL_SAMPLES_PASSED, query);
        glRectf(-1, -1, 1, 1);
        glEndQuery(GL_SAMPLES_PASSED);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed_count);
        std::printf("%d: %d %d %u", requested, get_integer(GL_SAMPLE_BUFFERS), get_integer(GL_SAMPLES),
                    passed_count);
        bind_new_framebuffer(4);
        std::printf(" %d\n", get_integer(GL_SAMPLES));
    }
}

void copy_between_framebuffers() {
    constexpr int side = 8;
    const gl_window view(side, side);
    const std::array framebuffers{GLuint{0}, bind_new_framebuffer(side), bind_new_framebuffer(side)};
    for (std::size_t i = 0; i < framebuffers.size(); ++i) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i]);
        glClearColor(i == 0, i == 1, i == 2, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glRectf(-1, -1, -0.75F, -0.5F);
    }
    // The zoom and the blending are those of the destination.
    glPixelZoom(2, 1);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    for (std::size_t i = 0; i < framebuffers.size(); ++i) {
        const GLuint destination = framebuffers[(i + 1) % framebuffers.size()];
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[i]);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination);
        glWindowPos2i(2, 1);
        glCopyPixels(0, 0, 3, 4, GL_COLOR);
        glBindFramebuffer(GL_FRAMEBUFFER, destination);
        print_pixels(side);
    }
    std::printf("error %#x\n", glGetError());
}

}  // namespace probe
