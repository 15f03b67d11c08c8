// Scenarios in which calls have no effect, or the program ends abnormally. Each draws two frames.
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "tests/driver/programs/probe.h"

namespace probe {
namespace {

template <class... Arguments>
void call_by_name(const char* name, Arguments... arguments) {
    reinterpret_cast<void (*)(Arguments...)>(glXGetProcAddress(reinterpret_cast<const GLubyte*>(name)))(
        arguments...);
}

void define_texture(int side, GLenum internal_format = GL_RGB) {
    glTexImage2D(GL_TEXTURE_2D, 0, internal_format, side, side, 0, GL_RGB, GL_UNSIGNED_BYTE, nullptr);
}

void make_harmless_errors() {
    glPopMatrix();
    glLineWidth(0);
    glEnable(GL_FOG_MODE);
    glEnable(0xBEEF1);
    glDrawArrays(GL_TRIANGLES, 0, -3);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 4, 4, 2, GL_RGB, GL_UNSIGNED_BYTE, nullptr);
    glEnd();
}

void make_optional_calls() {
    GLint value = 0;
    glGetIntegerv(GL_MAX_VERTEX_ATTRIBS, &value);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glDisable(GL_VERTEX_PROGRAM_ARB);
    glDisableClientState(GL_WEIGHT_ARRAY_ARB);
    glBindTexture(GL_TEXTURE_2D_ARRAY, 0);
    glHint(GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_NICEST);
    glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_RGB16F, 100, 100, 0, GL_RGB, GL_UNSIGNED_BYTE, nullptr);
    call_by_name("glUseProgram", GLuint{0});
    call_by_name("glBindBuffer", GLenum{GL_PIXEL_PACK_BUFFER}, GLuint{0});
}

void compile_and_call(void (*calls)()) {
    glNewList(1, GL_COMPILE);
    calls();
    glEndList();
    glCallList(1);
}

/// Ends the process in the middle of a command, as an exit in another thread can.
void truncate_stream() {
    const GLuint partial_command[] = {21, 3, 0};
    if (write(std::atoi(std::getenv("RASTERSIM_BOARD")), partial_command, sizeof partial_command) > 0)
        _exit(0);
}

void draw_in_second_process() {
    if (std::system("timeout 60 glxgears") == 0) std::abort();
}

const scenario_map& get_actions() {
    static const scenario_map actions{
        {"nothing", [] {}},
        {"harmless_errors", make_harmless_errors},
        {"optional_calls", make_optional_calls},
        {"optional_calls_in_list", [] { compile_and_call(make_optional_calls); }},
        {"shader", [] { call_by_name("glUseProgram", GLuint{1}); }},
        {"extension_draw", [] { call_by_name("glDrawArraysInstancedARB", GLenum{GL_POINTS}, 0, 1, 1); }},
        {"huge_texture_in_list", [] { compile_and_call([] { define_texture(8192); }); }},
        {"huge_texture", [] { define_texture(8192); }},
        {"float_texture", [] { define_texture(64, GL_RGB16F); }},
        {"retried_texture", [] { define_texture(8192), define_texture(128); }},
        {"depth_clamp", [] { glEnable(GL_DEPTH_CLAMP); }},
        {"half_floats", [] { glVertexPointer(2, GL_HALF_FLOAT, 0, nullptr); }},
        {"depth_test", [] { glEnable(GL_DEPTH_TEST); }},
        {"stencil_test", [] { glEnable(GL_STENCIL_TEST); }},
        {"destination_alpha", [] { glEnable(GL_BLEND), glBlendFunc(GL_DST_ALPHA, GL_ONE); }},
        {"segfault", [] { std::raise(SIGSEGV); }},
        {"terminate", [] { std::raise(SIGTERM); }},
        {"fail", [] { std::exit(3); }},
        {"truncate", truncate_stream},
        {"second_process", draw_in_second_process},
    };
    return actions;
}

}  // namespace

void act_between_frames(const char* action) {
    const gl_window view(16, 16);
    glRectf(0, 0, 1, 1);
    view.swap();
    get_actions().at(action)();
    glRectf(0, 0, 1, 1);
    view.swap();
}

}  // namespace probe
