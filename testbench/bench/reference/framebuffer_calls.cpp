#include "testbench/bench/reference/framebuffer_calls.h"

#include <cmath>
#include <stdexcept>

#include "testbench/bench/reference/look_up.h"

namespace rastersim {
namespace {

/// Above the number of any window.
constexpr GLuint blit_source_framebuffer = 1000;

GLint get_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

/// The EXT function takes names that were never generated.
void bind_framebuffer_to(GLenum target, GLuint name) {
    LOOK_UP(PFNGLBINDFRAMEBUFFEREXTPROC, glBindFramebufferEXT)(target, name);
}

void attach_renderbuffer(GLuint name, GLenum attachment, GLenum format, const window_spec& window) {
    LOOK_UP(PFNGLBINDRENDERBUFFEREXTPROC, glBindRenderbufferEXT)(GL_RENDERBUFFER, name);
    LOOK_UP(PFNGLRENDERBUFFERSTORAGEPROC, glRenderbufferStorage)(GL_RENDERBUFFER, format, window.width,
                                                                 window.height);
    LOOK_UP(PFNGLFRAMEBUFFERRENDERBUFFERPROC, glFramebufferRenderbuffer)(GL_FRAMEBUFFER, attachment,
                                                                         GL_RENDERBUFFER, name);
}

void attach_bound_texture(GLenum attachment, GLenum target, GLint level, GLint slice) {
    const auto attach_2d = LOOK_UP(PFNGLFRAMEBUFFERTEXTURE2DPROC, glFramebufferTexture2D);
    switch (target) {
        case GL_TEXTURE_1D:
            return LOOK_UP(PFNGLFRAMEBUFFERTEXTURE1DPROC, glFramebufferTexture1D)(
                GL_READ_FRAMEBUFFER, attachment, target, get_integer(GL_TEXTURE_BINDING_1D), level);
        case GL_TEXTURE_3D:
            return LOOK_UP(PFNGLFRAMEBUFFERTEXTURE3DPROC, glFramebufferTexture3D)(
                GL_READ_FRAMEBUFFER, attachment, target, get_integer(GL_TEXTURE_BINDING_3D), level, slice);
        default:
            const GLenum binding = target == GL_TEXTURE_2D          ? GL_TEXTURE_BINDING_2D
                                   : target == GL_TEXTURE_RECTANGLE ? GL_TEXTURE_BINDING_RECTANGLE
                                                                    : GL_TEXTURE_BINDING_CUBE_MAP;
            return attach_2d(GL_READ_FRAMEBUFFER, attachment, target, get_integer(binding), level);
    }
}

}  // namespace

void bind_framebuffer(word name) {
    bind_framebuffer_to(GL_FRAMEBUFFER, name);
}

void create_framebuffer(word name, const window_spec& window) {
    bind_framebuffer(name);
    attach_renderbuffer(2 * name, GL_COLOR_ATTACHMENT0, GL_RGBA8, window);
    if (!window.has_depth && window.stencil_bits == 0) return;
    const GLenum attachment = window.stencil_bits == 0 ? GL_DEPTH_ATTACHMENT
                              : window.has_depth       ? GL_DEPTH_STENCIL_ATTACHMENT
                                                       : GL_STENCIL_ATTACHMENT;
    attach_renderbuffer(2 * name + 1, attachment, GL_DEPTH24_STENCIL8, window);
}

word get_color_buffer() {
    return get_integer(GL_DRAW_FRAMEBUFFER_BINDING) != 0 ? GL_COLOR_ATTACHMENT0 : GL_FRONT;
}

void blit_texture(const command& draw) {
    const GLenum planes = draw.u(3);
    const bool is_color = planes == GL_COLOR;
    GLint width = 0;
    GLint height = 0;
    glGetTexLevelParameteriv(draw.u(0), draw.i(1), GL_TEXTURE_WIDTH, &width);
    glGetTexLevelParameteriv(draw.u(0), draw.i(1), GL_TEXTURE_HEIGHT, &height);
    const GLuint window = get_integer(GL_READ_FRAMEBUFFER_BINDING);
    bind_framebuffer_to(GL_READ_FRAMEBUFFER, blit_source_framebuffer);
    attach_bound_texture(is_color             ? GL_COLOR_ATTACHMENT0
                         : planes == GL_DEPTH ? GL_DEPTH_ATTACHMENT
                                              : GL_STENCIL_ATTACHMENT,
                         draw.u(0), draw.i(1), draw.i(2));
    glReadBuffer(is_color ? GL_COLOR_ATTACHMENT0 : GL_NONE);

    glGetError();
    const auto get_corner = [&](word index) { return static_cast<GLint>(std::lround(draw.f(5 + index))); };
    LOOK_UP(PFNGLBLITFRAMEBUFFERPROC, glBlitFramebuffer)(0, 0, width, height, get_corner(0), get_corner(1),
                                                         get_corner(2), get_corner(3),
                                                         is_color             ? GL_COLOR_BUFFER_BIT
                                                         : planes == GL_DEPTH ? GL_DEPTH_BUFFER_BIT
                                                                              : GL_STENCIL_BUFFER_BIT,
                                                         is_color ? draw.u(4) : GL_NEAREST);
    if (glGetError() != GL_NO_ERROR)
        throw std::runtime_error(
            "the reference player cannot play `draw_texture`: Mesa blits only from a named texture of a "
            "renderable format, with the window's depth format");
    LOOK_UP(PFNGLDELETEFRAMEBUFFERSPROC, glDeleteFramebuffers)(1, &blit_source_framebuffer);
    bind_framebuffer_to(GL_READ_FRAMEBUFFER, window);
}

}  // namespace rastersim
