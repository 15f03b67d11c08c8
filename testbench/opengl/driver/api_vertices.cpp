// Vertices and their attributes, one at a time and from arrays.
#include "testbench/opengl/attribute_encoding.h"
#include "testbench/opengl/driver/api.h"

namespace rastersim::driver::api {
namespace {

vertex_arrays& get_arrays(context& gl) {
    gl.require_outside_primitive();
    return gl.client.arrays;
}

word get_layer(GLenum unit) {
    require_enumerant(unit - GL_TEXTURE0 < limits::texture_layers, "texture", unit);
    return unit - GL_TEXTURE0;
}

array_source to_source(const context& gl, const void* pointer) {
    return {gl.client.arrays.array_buffer, reinterpret_cast<std::uintptr_t>(pointer)};
}

/// Wraps a primitive in one command, so that it fails as a whole where it is not allowed.
template <class Draw>
void write_sequence(context& gl, Draw draw) {
    command_buffer primitive;
    draw(primitive);
    gl.write(make_command(library_op::sequence, primitive.words()));
}

}  // namespace

void vertex(context& gl, typed_array position) {
    put_vertex(gl, position);
}

void color(context& gl, typed_array channels) {
    put_attribute(gl, GL_COLOR_ARRAY, channels);
}

void normal(context& gl, typed_array direction) {
    put_attribute(gl, GL_NORMAL_ARRAY, direction);
}

void tex_coord(context& gl, typed_array coordinates) {
    put_attribute(gl, GL_TEXTURE_COORD_ARRAY, coordinates);
}

void index(context& gl, typed_array value) {
    put_attribute(gl, GL_INDEX_ARRAY, value);
}

void edge_flag(context& gl, typed_array flag) {
    put_attribute(gl, GL_EDGE_FLAG_ARRAY, flag);
}

void multi_tex_coord(context& gl, GLenum unit, typed_array coordinates) {
    put_coordinates(gl, get_layer(unit), coordinates);
}

void secondary_color(context& gl, typed_array channels) {
    put_attribute(gl, GL_SECONDARY_COLOR_ARRAY, channels);
}

void fog_coord(context& gl, typed_array distance) {
    put_attribute(gl, GL_FOG_COORD_ARRAY, distance);
}

void window_pos(context& gl, typed_array position) {
    put_values(gl, op::window_pos, position.size, [&](int i) { return position[i]; });
}

void raster_pos(context& gl, typed_array position) {
    put_values(gl, op::raster_pos, position.size, [&](int i) { return position[i]; });
}

void rect(context& gl, typed_array corner, typed_array opposite) {
    rect(gl, corner[0], corner[1], opposite[0], opposite[1]);
}

void rect(context& gl, double x1, double y1, double x2, double y2) {
    write_sequence(gl, [&](command_buffer& out) {
        out.put(op::begin, GL_QUADS);
        out.put(op::vertex, x1, y1);
        out.put(op::vertex, x2, y1);
        out.put(op::vertex, x2, y2);
        out.put(op::vertex, x1, y2);
        out.put(op::end);
    });
}

void vertex_pointer(context& gl, int size, GLenum type, int stride, const void* pointer) {
    get_arrays(gl).set_pointer(GL_VERTEX_ARRAY, size, type, stride, to_source(gl, pointer));
}

void color_pointer(context& gl, int size, GLenum type, int stride, const void* pointer) {
    get_arrays(gl).set_pointer(GL_COLOR_ARRAY, size, type, stride, to_source(gl, pointer));
}

void tex_coord_pointer(context& gl, int size, GLenum type, int stride, const void* pointer) {
    get_arrays(gl).set_pointer(GL_TEXTURE_COORD_ARRAY, size, type, stride, to_source(gl, pointer));
}

void normal_pointer(context& gl, GLenum type, int stride, const void* pointer) {
    get_arrays(gl).set_pointer(GL_NORMAL_ARRAY, 3, type, stride, to_source(gl, pointer));
}

void index_pointer(context& gl, GLenum type, int stride, const void* pointer) {
    get_arrays(gl).set_pointer(GL_INDEX_ARRAY, 1, type, stride, to_source(gl, pointer));
}

void edge_flag_pointer(context& gl, int stride, const void* pointer) {
    get_arrays(gl).set_pointer(GL_EDGE_FLAG_ARRAY, 1, GL_UNSIGNED_BYTE, stride, to_source(gl, pointer));
}

void secondary_color_pointer(context& gl, int size, GLenum type, int stride, const void* pointer) {
    get_arrays(gl).set_pointer(GL_SECONDARY_COLOR_ARRAY, size, type, stride, to_source(gl, pointer));
}

void fog_coord_pointer(context& gl, GLenum type, int stride, const void* pointer) {
    get_arrays(gl).set_pointer(GL_FOG_COORD_ARRAY, 1, type, stride, to_source(gl, pointer));
}

void client_active_texture(context& gl, GLenum unit) {
    get_arrays(gl).active_layer = get_layer(unit);
}

void lock_arrays(context& gl, int first, int count) {
    get_arrays(gl).lock(first, count);
}

void unlock_arrays(context& gl) {
    get_arrays(gl).unlock();
}

void interleaved_arrays(context& gl, GLenum format, int stride, const void* pointer) {
    get_arrays(gl).set_interleaved(get_interleaved_layout(format), stride, to_source(gl, pointer));
}

// EXT_vertex_array enables arrays with glEnable.
void enable(context& gl, GLenum capability) {
    vertex_arrays::is_array(capability) ? enable_client_state(gl, capability)
                                        : gl.put(op::enable, capability);
}

void disable(context& gl, GLenum capability) {
    vertex_arrays::is_array(capability) ? disable_client_state(gl, capability)
                                        : gl.put(op::disable, capability);
}

void enable_client_state(context& gl, GLenum array) {
    get_arrays(gl).set_enabled(array, true);
}

void disable_client_state(context& gl, GLenum array) {
    // An array of a later version is off already, so this error is not `is_unsupported`.
    require(vertex_arrays::is_array(array), GL_INVALID_ENUM, "unsupported array {}", named{array});
    get_arrays(gl).set_enabled(array, false);
}

void array_element(context& gl, int element) {
    gl.client.arrays.put_element(element, gl);
}

void draw_arrays(context& gl, GLenum mode, int first, int count) {
    write_sequence(gl, [&](command_buffer& out) { gl.client.arrays.draw_arrays(mode, first, count, out); });
}

void draw_elements(context& gl, GLenum mode, int count, GLenum type, const void* elements) {
    write_sequence(
        gl, [&](command_buffer& out) { gl.client.arrays.draw_elements(mode, count, type, elements, out); });
}

void draw_range_elements(context& gl, GLenum mode, GLuint start, GLuint end, int count, GLenum type,
                         const void* elements) {
    require_at_least("end", end, start);
    draw_elements(gl, mode, count, type, elements);
}

void multi_draw_arrays(context& gl, GLenum mode, const int* firsts, const int* counts, int draw_count) {
    require_at_least("drawcount", draw_count, 0);
    require_enumerant(mode <= GL_POLYGON, "mode", mode);
    write_sequence(gl, [&](command_buffer& out) {
        for (int i = 0; i < draw_count; ++i) gl.client.arrays.draw_arrays(mode, firsts[i], counts[i], out);
    });
}

void multi_draw_elements(context& gl, GLenum mode, const int* counts, GLenum type,
                         const void* const* elements, int draw_count) {
    require_at_least("drawcount", draw_count, 0);
    require_enumerant(mode <= GL_POLYGON, "mode", mode);
    write_sequence(gl, [&](command_buffer& out) {
        for (int i = 0; i < draw_count; ++i)
            gl.client.arrays.draw_elements(mode, counts[i], type, elements[i], out);
    });
}

}  // namespace rastersim::driver::api
