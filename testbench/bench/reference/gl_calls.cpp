#include "testbench/bench/reference/gl_calls.h"

#include <GL/osmesa.h>

#include <stdexcept>
#include <type_traits>
#include <utility>

#include "models/graphics/image/image_operands.h"
#include "models/protocol/command_table.h"
#include "testbench/bench/reference/framebuffer_calls.h"
#include "testbench/bench/reference/look_up.h"

namespace rastersim {
namespace {

template <class Parameter>
Parameter argument(const command& next, word index) {
    if constexpr (std::is_pointer_v<Parameter>) {
        return index < next.size ? reinterpret_cast<Parameter>(next.words + index) : nullptr;
    } else if constexpr (std::is_floating_point_v<Parameter>) {
        return next.f(index);
    } else {
        return static_cast<Parameter>(next.u(index));
    }
}

template <class... Parameters, word... Index>
void call_with(void (*function)(Parameters...), [[maybe_unused]] const command& next,
               std::integer_sequence<word, Index...>) {
    function(argument<Parameters>(next, Index)...);
}

/// Most commands have the arguments of their OpenGL function, with a pointer standing for all the rest.
template <class... Parameters>
void call(void (*function)(Parameters...), const command& next) {
    call_with(function, next, std::make_integer_sequence<word, sizeof...(Parameters)>());
}

void read_back(const command& next) {
    static std::vector<byte> pixels;
    pixels.resize(image_operands(next).bytes());
    glReadPixels(next.i(0), next.i(1), next.i(2), next.i(3), next.u(4), next.u(5), pixels.data());
}

void set_polygon_stipple(const command& next) {
    GLubyte bytes[128];
    for (word i = 0; i < sizeof bytes; ++i)
        bytes[i] = static_cast<GLubyte>(next.u(i / 4) >> (24 - i % 4 * 8));
    glPolygonStipple(bytes);
}

/// The wait for the count is part of the work.
void read_query_result(word query) {
    GLuint sample_count = 0;
    LOOK_UP(PFNGLGETQUERYOBJECTUIVPROC, glGetQueryObjectuiv)(query, GL_QUERY_RESULT, &sample_count);
}

}  // namespace

void call_gl(const command& next) {
    const auto floats = [&](word first) { return argument<const GLfloat*>(next, first); };
    switch (next.code) {
        case op::vertex:
            return (next.size == 3 ? glVertex3fv : next.size == 2 ? glVertex2fv : glVertex4fv)(floats(0));
        case op::vertex_short:
        case op::vertex_int: return call(glVertex3i, next);
        case op::vertex_double: return glVertex4d(next.d(0), next.d(2), next.d(4), next.d(6, 1));
        case op::color: return (next.size == 3 ? glColor3fv : glColor4fv)(floats(0));
        case op::tex_coord:
            return next.size == 2 ? glTexCoord2fv(floats(0))
                                  : glTexCoord4f(next.f(0), next.f(1), next.f(2), next.f(3, 1));
        case op::raster_pos: return glRasterPos4f(next.f(0), next.f(1), next.f(2), next.f(3, 1));
        case op::window_pos: return call(LOOK_UP(PFNGLWINDOWPOS3FPROC, glWindowPos3f), next);
        case op::multi_tex_coord:
            return glMultiTexCoord4f(next.u(0), next.f(1), next.f(2), next.f(3), next.f(4, 1));
        case op::compressed_tex_image_2d:
            return glCompressedTexImage2D(next.u(0), next.i(1), next.u(2), next.i(3), next.i(4), 0,
                                          static_cast<GLsizei>((next.size - 5) * sizeof(word)),
                                          next.words + 5);
        case op::compressed_tex_sub_image_2d:
            return glCompressedTexSubImage2D(next.u(0), next.i(1), next.i(2), next.i(3), next.i(4), next.i(5),
                                             next.u(6), static_cast<GLsizei>((next.size - 7) * sizeof(word)),
                                             next.words + 7);
        case op::draw_texture: return blit_texture(next);
        case op::begin_query: return LOOK_UP(PFNGLBEGINQUERYPROC, glBeginQuery)(GL_SAMPLES_PASSED, next.u(0));
        case op::end_query: return LOOK_UP(PFNGLENDQUERYPROC, glEndQuery)(GL_SAMPLES_PASSED);
        case op::get_query_result: return read_query_result(next.u(0));
        case op::clip_plane: {
            const GLdouble plane[] = {next.f(1), next.f(2), next.f(3), next.f(4)};
            return glClipPlane(next.u(0), plane);
        }
        case op::polygon_stipple: return set_polygon_stipple(next);
        case op::draw_buffer: return glDrawBuffer(next.u(0) == GL_NONE ? GL_NONE : get_color_buffer());
        case op::read_buffer: return glReadBuffer(get_color_buffer());
        case op::delete_textures: return glDeleteTextures(static_cast<GLsizei>(next.size), next.words);
        case op::pixel_map: return glPixelMapfv(next.u(0), static_cast<GLsizei>(next.size - 1), floats(1));
        case op::read_pixels: return read_back(next);
        case op::swap_buffers:
            return glFinish();
            // clang-format off
#define CALL(name, function) case op::name: return call(function, next);
        CALL(begin, glBegin) CALL(end, glEnd) CALL(normal, glNormal3fv) CALL(color_packed, glColor4ubv)
        CALL(index, glIndexf) CALL(edge_flag, glEdgeFlag) CALL(material, glMaterialfv) CALL(matrix_mode, glMatrixMode)
        CALL(load_identity, glLoadIdentity) CALL(load_matrix, glLoadMatrixf) CALL(mult_matrix, glMultMatrixf)
        CALL(push_matrix, glPushMatrix) CALL(pop_matrix, glPopMatrix) CALL(translate, glTranslatef)
        CALL(rotate, glRotatef) CALL(scale, glScalef) CALL(frustum, glFrustum) CALL(ortho, glOrtho)
        CALL(viewport, glViewport) CALL(depth_range, glDepthRange) CALL(light, glLightfv)
        CALL(light_model, glLightModelfv) CALL(color_material, glColorMaterial) CALL(shade_model, glShadeModel)
        CALL(tex_gen, glTexGenfv) CALL(cull_face, glCullFace) CALL(front_face, glFrontFace)
        CALL(polygon_mode, glPolygonMode) CALL(polygon_offset, glPolygonOffset)

        CALL(enable, glEnable) CALL(disable, glDisable) CALL(push_attrib, glPushAttrib) CALL(pop_attrib, glPopAttrib)
        CALL(clear, glClear) CALL(clear_color, glClearColor) CALL(clear_index, glClearIndex)
        CALL(clear_depth, glClearDepth) CALL(clear_stencil, glClearStencil) CALL(depth_func, glDepthFunc)
        CALL(depth_mask, glDepthMask) CALL(stencil_func, glStencilFunc) CALL(stencil_op, glStencilOp)
        CALL(stencil_mask, glStencilMask) CALL(alpha_func, glAlphaFunc) CALL(blend_func, glBlendFunc)
        CALL(blend_color, glBlendColor) CALL(blend_equation, glBlendEquation) CALL(logic_op, glLogicOp)
        CALL(index_mask, glIndexMask) CALL(fog, glFogfv) CALL(point_size, glPointSize) CALL(line_width, glLineWidth)
        CALL(line_stipple, glLineStipple) CALL(scissor, glScissor) CALL(sample_coverage, glSampleCoverage)

        CALL(bind_texture, glBindTexture) CALL(tex_image_1d, glTexImage1D) CALL(tex_image_2d, glTexImage2D)
        CALL(tex_sub_image_1d, glTexSubImage1D) CALL(tex_sub_image_2d, glTexSubImage2D)
        CALL(copy_tex_image_1d, glCopyTexImage1D) CALL(copy_tex_image_2d, glCopyTexImage2D)
        CALL(copy_tex_sub_image_1d, glCopyTexSubImage1D) CALL(copy_tex_sub_image_2d, glCopyTexSubImage2D)
        CALL(tex_parameter, glTexParameterfv) CALL(tex_env, glTexEnvfv) CALL(draw_pixels, glDrawPixels)
        CALL(copy_pixels, glCopyPixels) CALL(bitmap, glBitmap) CALL(pixel_zoom, glPixelZoom)
        CALL(pixel_transfer, glPixelTransferf) CALL(accum, glAccum) CALL(clear_accum, glClearAccum)

        CALL(active_texture, glActiveTexture) CALL(tex_image_3d, glTexImage3D) CALL(tex_sub_image_3d, glTexSubImage3D)
        CALL(copy_tex_sub_image_3d, glCopyTexSubImage3D)
        CALL(secondary_color, LOOK_UP(PFNGLSECONDARYCOLOR3FPROC, glSecondaryColor3f))
        CALL(fog_coord, LOOK_UP(PFNGLFOGCOORDFPROC, glFogCoordf))
        CALL(point_parameter, LOOK_UP(PFNGLPOINTPARAMETERFVPROC, glPointParameterfv))
        CALL(generate_mipmap, LOOK_UP(PFNGLGENERATEMIPMAPPROC, glGenerateMipmap))
        CALL(blend_func_separate, LOOK_UP(PFNGLBLENDFUNCSEPARATEPROC, glBlendFuncSeparate))
        CALL(blend_equation_separate, LOOK_UP(PFNGLBLENDEQUATIONSEPARATEPROC, glBlendEquationSeparate))
#undef CALL
            // clang-format on
            // These change no pixel.
            case op::vertex_id:
        case op::vertex_buffer:
        case op::diagnostic:
        case op::skip_frames:
        case op::host_work:
        case op::host_transfer:
        case op::flush:
        case op::finish:
        case op::present:
        case op::get_raster_pos:
        case op::get_tex_image:
        case op::get_compressed_tex_image:
        case op::delete_context:
        case op::swap_interval:
        case op::wait_retrace:
        case op::prioritize_textures: return;
            default : throw std::runtime_error("the reference player cannot play `" +
                                               find_command(next.code)->name + "`");
    }
}

}  // namespace rastersim
