#pragma once

#include "models/graphics/image/texel_format.h"
#include "testbench/opengl/driver/context.h"
#include "testbench/opengl/driver/query_output.h"

/// The OpenGL calls that do more than make a command of their arguments. generate_entry_points.cmake binds
/// each entry point, in all its type variants, to the function here that has its name, or else to that
/// command.
namespace rastersim::driver::api {

// api_vertices.cpp
void vertex(context& gl, typed_array position);
void color(context& gl, typed_array channels);
void normal(context& gl, typed_array direction);
void tex_coord(context& gl, typed_array coordinates);
void index(context& gl, typed_array value);
void edge_flag(context& gl, typed_array flag);
void multi_tex_coord(context& gl, GLenum unit, typed_array coordinates);
void secondary_color(context& gl, typed_array channels);
void fog_coord(context& gl, typed_array distance);
void window_pos(context& gl, typed_array position);
void raster_pos(context& gl, typed_array position);
void rect(context& gl, typed_array corner, typed_array opposite);
void rect(context& gl, double x1, double y1, double x2, double y2);
void vertex_pointer(context& gl, int size, GLenum type, int stride, const void* pointer);
void color_pointer(context& gl, int size, GLenum type, int stride, const void* pointer);
void tex_coord_pointer(context& gl, int size, GLenum type, int stride, const void* pointer);
void normal_pointer(context& gl, GLenum type, int stride, const void* pointer);
void index_pointer(context& gl, GLenum type, int stride, const void* pointer);
void edge_flag_pointer(context& gl, int stride, const void* pointer);
void secondary_color_pointer(context& gl, int size, GLenum type, int stride, const void* pointer);
void fog_coord_pointer(context& gl, GLenum type, int stride, const void* pointer);
void client_active_texture(context& gl, GLenum unit);
void lock_arrays(context& gl, int first, int count);
void unlock_arrays(context& gl);
void interleaved_arrays(context& gl, GLenum format, int stride, const void* pointer);
void enable(context& gl, GLenum capability);
void disable(context& gl, GLenum capability);
void enable_client_state(context& gl, GLenum array);
void disable_client_state(context& gl, GLenum array);
void array_element(context& gl, int element);
void draw_arrays(context& gl, GLenum mode, int first, int count);
void draw_elements(context& gl, GLenum mode, int count, GLenum type, const void* elements);
void draw_range_elements(context& gl, GLenum mode, GLuint start, GLuint end, int count, GLenum type,
                         const void* elements);
void multi_draw_arrays(context& gl, GLenum mode, const int* firsts, const int* counts, int draw_count);
void multi_draw_elements(context& gl, GLenum mode, const int* counts, GLenum type,
                         const void* const* elements, int draw_count);

// api_buffers.cpp
void gen_buffers(context& gl, int count, GLuint* names);
void delete_buffers(context& gl, int count, const GLuint* names);
bool is_buffer(context& gl, GLuint name);
void bind_buffer(context& gl, GLenum target, GLuint name);
void buffer_data(context& gl, GLenum target, GLsizeiptr size, const void* data, GLenum usage);
void buffer_sub_data(context& gl, GLenum target, GLintptr offset, GLsizeiptr size, const void* data);
void get_buffer_sub_data(context& gl, GLenum target, GLintptr offset, GLsizeiptr size, void* data);
void* map_buffer(context& gl, GLenum target, GLenum access);
bool unmap_buffer(context& gl, GLenum target);
void get_buffer_parameteriv(context& gl, GLenum target, GLenum name, query_output out);
void get_buffer_pointerv(context& gl, GLenum target, GLenum name, void** out);

// api_framebuffers.cpp
/// For an object that is being deleted. It is no entry point.
void detach_from_bound(context& gl, const texture_object& object);
void gen_framebuffers(context& gl, int count, GLuint* names);
void delete_framebuffers(context& gl, int count, const GLuint* names);
bool is_framebuffer(context& gl, GLuint name);
void bind_framebuffer(context& gl, GLenum target, GLuint name);
GLenum check_framebuffer_status(context& gl, GLenum target);
void framebuffer_texture_1d(context& gl, GLenum target, GLenum attachment, GLenum image_target,
                            GLuint texture, int level);
void framebuffer_texture_2d(context& gl, GLenum target, GLenum attachment, GLenum image_target,
                            GLuint texture, int level);
void framebuffer_texture_3d(context& gl, GLenum target, GLenum attachment, GLenum image_target,
                            GLuint texture, int level, int slice);
void framebuffer_renderbuffer(context& gl, GLenum target, GLenum attachment, GLenum renderbuffer_target,
                              GLuint name);
void get_framebuffer_attachment_parameteriv(context& gl, GLenum target, GLenum attachment, GLenum name,
                                            query_output out);
void blit_framebuffer(context& gl, int x0, int y0, int x1, int y1, int to_x0, int to_y0, int to_x1, int to_y1,
                      GLbitfield buffers, GLenum filter);
void gen_renderbuffers(context& gl, int count, GLuint* names);
void delete_renderbuffers(context& gl, int count, const GLuint* names);
bool is_renderbuffer(context& gl, GLuint name);
void bind_renderbuffer(context& gl, GLenum target, GLuint name);
void renderbuffer_storage(context& gl, GLenum target, GLenum internal_format, int width, int height);
void get_renderbuffer_parameteriv(context& gl, GLenum target, GLenum name, query_output out);

// api_occlusion.cpp
void gen_queries(context& gl, int count, GLuint* names);
void delete_queries(context& gl, int count, const GLuint* names);
bool is_query(context& gl, GLuint name);
void begin_query(context& gl, GLenum target, GLuint name);
void end_query(context& gl, GLenum target);
void get_queryiv(context& gl, GLenum target, GLenum name, query_output out);
void get_query_objectiv(context& gl, GLuint query, GLenum name, query_output out);
void get_query_objectuiv(context& gl, GLuint query, GLenum name, query_output out);

// api_state.cpp
void point_parameter(context& gl, GLenum name, typed_array values);
void load_transpose_matrix(context& gl, typed_array rows);
void mult_transpose_matrix(context& gl, typed_array rows);
void light(context& gl, GLenum source, GLenum name, typed_array values);
void light_model(context& gl, GLenum name, typed_array values);
void material(context& gl, GLenum face, GLenum name, typed_array values);
void fog(context& gl, GLenum name, typed_array values);
void tex_gen(context& gl, GLenum coordinate, GLenum name, typed_array values);
void tex_env(context& gl, GLenum target, GLenum name, typed_array values);
void tex_parameter(context& gl, GLenum target, GLenum name, typed_array values);
void pixel_transfer(context& gl, GLenum name, typed_array value);
void load_matrix(context& gl, typed_array columns);
void mult_matrix(context& gl, typed_array columns);
void clip_plane(context& gl, GLenum plane, typed_array equation);
void viewport(context& gl, int x, int y, int width, int height);
void scissor(context& gl, int x, int y, int width, int height);
void line_stipple(context& gl, int factor, GLushort pattern);
void color_mask(context& gl, bool red, bool green, bool blue, bool alpha);
void depth_mask(context& gl, bool write);
void push_client_attrib(context& gl, GLbitfield groups);
void pop_client_attrib(context& gl);
void flush(context& gl);
void finish(context& gl);
void feedback_buffer(context& gl, int size, GLenum type, float* buffer);
void select_buffer(context& gl, int size, GLuint* buffer);
int render_mode(context& gl, GLenum mode);
void map1(context& gl, GLenum target, float u1, float u2, int stride, int order, typed_array points);
void map2(context& gl, GLenum target, float u1, float u2, int u_stride, int u_order, float v1, float v2,
          int v_stride, int v_order, typed_array points);
void map_grid1(context& gl, int segments, double u1, double u2);
void map_grid2(context& gl, int u_segments, double u1, double u2, int v_segments, double v1, double v2);
void eval_coord(context& gl, typed_array position);

// api_objects.cpp
void new_list(context& gl, GLuint name, GLenum mode);
void end_list(context& gl);
void call_lists(context& gl, int count, GLenum type, const void* names);
GLuint gen_lists(context& gl, int count);
void delete_lists(context& gl, GLuint first, int count);
bool is_list(context& gl, GLuint name);
void gen_textures(context& gl, int count, GLuint* names);
void delete_textures(context& gl, int count, const GLuint* names);
bool is_texture(context& gl, GLuint name);
bool are_textures_resident(context& gl, int count, const GLuint* names, GLboolean* resident);
void prioritize_textures(context& gl, int count, const GLuint* names, const float* priorities);

// api_images.cpp
/// Writes a command whose operands are `words` and then the image. It is no entry point.
void write_image(context& gl, op code, std::vector<word> words, image_format format, int width, int height,
                 const void* pixels, std::optional<int> depth = std::nullopt);
void pixel_store(context& gl, GLenum name, double value);
void pixel_map(context& gl, GLenum map, int size, typed_array entries);
void draw_pixels(context& gl, int width, int height, GLenum format, GLenum type, const void* pixels);
void read_pixels(context& gl, int x, int y, int width, int height, GLenum format, GLenum type, void* pixels);
void copy_pixels(context& gl, int x, int y, int width, int height, GLenum type);
void bitmap(context& gl, int width, int height, float x, float y, float move_x, float move_y,
            const void* bits);
void polygon_stipple(context& gl, const void* bits);
void get_polygon_stipple(context& gl, void* bits);

// api_textures.cpp
// These two are no entry points. `index` counts red, green, blue, alpha, luminance and intensity.
texel_format get_stored_format(const texture_object::level& level);
int get_component_bits(const texel_format& texels, GLenum index);
void tex_image_1d(context& gl, GLenum target, int level, int internal_format, int width, int border,
                  GLenum format, GLenum type, const void* pixels);
void tex_image_2d(context& gl, GLenum target, int level, int internal_format, int width, int height,
                  int border, GLenum format, GLenum type, const void* pixels);
void tex_sub_image_1d(context& gl, GLenum target, int level, int x, int width, GLenum format, GLenum type,
                      const void* pixels);
void tex_sub_image_2d(context& gl, GLenum target, int level, int x, int y, int width, int height,
                      GLenum format, GLenum type, const void* pixels);
void tex_image_3d(context& gl, GLenum target, int level, GLenum internal_format, int width, int height,
                  int depth, int border, GLenum format, GLenum type, const void* pixels);
void tex_sub_image_3d(context& gl, GLenum target, int level, int x, int y, int z, int width, int height,
                      int depth, GLenum format, GLenum type, const void* pixels);
void compressed_tex_image_2d(context& gl, GLenum target, int level, GLenum format, int width, int height,
                             int border, int byte_count, const void* blocks);
void compressed_tex_sub_image_2d(context& gl, GLenum target, int level, int x, int y, int width, int height,
                                 GLenum format, int byte_count, const void* blocks);
// No compressed format is for 1D or 3D textures.
void compressed_tex_image_1d(context& /*gl*/, GLenum target, auto... /*operands*/) {
    throw_enumerant_error("target", target);
}
void compressed_tex_image_3d(context& /*gl*/, GLenum target, auto... /*operands*/) {
    throw_enumerant_error("target", target);
}
void compressed_tex_sub_image_1d(context& /*gl*/, GLenum target, auto... /*operands*/) {
    throw_enumerant_error("target", target);
}
void compressed_tex_sub_image_3d(context& /*gl*/, GLenum target, auto... /*operands*/) {
    throw_enumerant_error("target", target);
}
void get_compressed_tex_image(context& gl, GLenum target, int level, void* blocks);
void color_table(context& gl, GLenum target, GLenum internal_format, int width, GLenum format, GLenum type,
                 const void* pixels);
void color_sub_table(context& gl, GLenum target, int start, int width, GLenum format, GLenum type,
                     const void* pixels);
void get_color_table(context& gl, GLenum target, GLenum format, GLenum type, void* pixels);
void get_color_table_parameter(context& gl, GLenum target, GLenum name, query_output out);
void get_tex_level_parameter(context& gl, GLenum target, int level, GLenum name, query_output out);
void get_tex_image(context& gl, GLenum target, int level, GLenum format, GLenum type, void* pixels);

// api_queries.cpp
void get(context& gl, GLenum name, query_output out);
GLenum get_error(context& gl);
const GLubyte* get_string(context& gl, GLenum name);
bool is_enabled(context& gl, GLenum capability);
void get_pointerv(context& gl, GLenum name, void** out);
void get_light(context& gl, GLenum source, GLenum name, query_output out);
void get_material(context& gl, GLenum face, GLenum name, query_output out);
void get_tex_gen(context& gl, GLenum coordinate, GLenum name, query_output out);
void get_tex_env(context& gl, GLenum target, GLenum name, query_output out);
void get_clip_plane(context& gl, GLenum plane, query_output out);
void get_tex_parameter(context& gl, GLenum target, GLenum name, query_output out);
void get_pixel_map(context& gl, GLenum map, query_output out);
void get_map(context& gl, GLenum target, GLenum name, query_output out);

}  // namespace rastersim::driver::api
