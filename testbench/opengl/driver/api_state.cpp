// Calls that set state.
#include "testbench/opengl/driver/api.h"

namespace rastersim::driver::api {
namespace {

/// Writes `names`, then as many values as that variable has. Those that a scalar call lacks are 0.
void write_property(context& gl, op code, std::initializer_list<word> names, typed_array values) {
    word words[6] = {};
    std::ranges::copy(names, words);
    const auto [subject, name, first_value] = *property_operands::from_command({code, 2, words});
    const state_variable& variable = get_variable(code, subject, name);
    for (int i = 0; i < std::min<int>(variable.size, values.size); ++i) {
        const double value = variable.is_color() && variable.size > 1 ? values.get_normalized(i) : values[i];
        words[first_value + i] =
            to_word(variable.type == state_variable::value_type::integer ? std::round(value) : value);
    }
    gl.write({code, first_value + variable.size, words});
}

void write_matrix(context& gl, op code, typed_array values, bool is_transposed = false) {
    word words[16];
    for (int i = 0; i < 16; ++i) words[i] = to_word(values[is_transposed ? i % 4 * 4 + i / 4 : i]);
    gl.write({code, 16, words});
}

void write_map(context& gl, GLenum target, const evaluator_map& map) {
    std::vector<word> words = to_words(target, map.orders[0], map.orders[1]);
    for (const float value : map.domain) words.push_back(to_word(value));
    for (const float value : map.points) words.push_back(to_word(value));
    gl.write(make_command(library_op::define_map, words));
}

}  // namespace

void light(context& gl, GLenum source, GLenum name, typed_array values) {
    write_property(gl, op::light, {source, name}, values);
}

void light_model(context& gl, GLenum name, typed_array values) {
    write_property(gl, op::light_model, {name}, values);
}

void material(context& gl, GLenum face, GLenum name, typed_array values) {
    write_property(gl, op::material, {face, name}, values);
}

void fog(context& gl, GLenum name, typed_array values) {
    write_property(gl, op::fog, {name}, values);
}

void tex_gen(context& gl, GLenum coordinate, GLenum name, typed_array values) {
    write_property(gl, op::tex_gen, {coordinate, name}, values);
}

void tex_env(context& gl, GLenum target, GLenum name, typed_array values) {
    write_property(gl, op::tex_env, {target, name}, values);
}

void tex_parameter(context& gl, GLenum target, GLenum name, typed_array values) {
    write_property(gl, op::tex_parameter, {target, name}, values);
}

void pixel_transfer(context& gl, GLenum name, typed_array value) {
    write_property(gl, op::pixel_transfer, {name}, value);
}

void load_matrix(context& gl, typed_array columns) {
    write_matrix(gl, op::load_matrix, columns);
}

void mult_matrix(context& gl, typed_array columns) {
    write_matrix(gl, op::mult_matrix, columns);
}

void load_transpose_matrix(context& gl, typed_array rows) {
    write_matrix(gl, op::load_matrix, rows, true);
}

void mult_transpose_matrix(context& gl, typed_array rows) {
    write_matrix(gl, op::mult_matrix, rows, true);
}

void point_parameter(context& gl, GLenum name, typed_array values) {
    write_property(gl, op::point_parameter, {name}, values);
}

void clip_plane(context& gl, GLenum plane, typed_array equation) {
    gl.put(op::clip_plane, plane, equation[0], equation[1], equation[2], equation[3]);
}

void viewport(context& gl, int x, int y, int width, int height) {
    require_non_negative_size(width, height);
    gl.put(op::viewport, x, y, std::min(width, limits::viewport), std::min(height, limits::viewport));
}

void scissor(context& gl, int x, int y, int width, int height) {
    require_non_negative_size(width, height);
    gl.put(op::scissor, x, y, width, height);
}

void line_stipple(context& gl, int factor, GLushort pattern) {
    gl.put(op::line_stipple, std::clamp(factor, 1, 256), pattern);
}

void color_mask(context& gl, bool red, bool green, bool blue, bool alpha) {
    gl.put(op::color_mask, red, green, blue, alpha);
}

void depth_mask(context& gl, bool write) {
    gl.put(op::depth_mask, write);
}

void push_client_attrib(context& gl, GLbitfield groups) {
    gl.require_outside_primitive();
    gl.client.push_attributes(groups);
}

void pop_client_attrib(context& gl) {
    gl.require_outside_primitive();
    gl.client.pop_attributes();
}

void flush(context& gl) {
    gl.flush(op::flush);
}

void finish(context& gl) {
    gl.flush(op::finish);
}

void feedback_buffer(context& gl, int size, GLenum type, float* buffer) {
    gl.state.execute(make_command(op::feedback_buffer, to_words(size, type)));
    gl.feedback_buffer = buffer;
}

void select_buffer(context& gl, int size, GLuint* buffer) {
    gl.state.execute(make_command(op::select_buffer, to_words(size)));
    gl.selection_buffer = buffer;
}

int render_mode(context& gl, GLenum mode) {
    gl.require_outside_primitive();
    const GLenum previous = gl.state.values.get_integer(GL_RENDER_MODE);
    if (previous == GL_RENDER && mode == GL_RENDER) return 0;
    const std::vector<word>& reply = gl.request_reply(make_command(op::render_mode, to_words(mode)));
    void* const buffer = previous == GL_SELECT ? gl.selection_buffer : gl.feedback_buffer;
    if (previous == GL_RENDER || reply.empty() || buffer == nullptr) return 0;
    const std::size_t capacity = gl.state.values.get_integer(previous == GL_SELECT ? GL_SELECTION_BUFFER_SIZE
                                                                                   : GL_FEEDBACK_BUFFER_SIZE);
    std::memcpy(buffer, reply.data() + 1, std::min(capacity, reply.size() - 1) * sizeof(word));
    return static_cast<int>(reply.front());
}

void map1(context& gl, GLenum target, float u1, float u2, int stride, int order, typed_array points) {
    write_map(gl, target, evaluator_map::create(target, false, {u1, u2, stride, order}, {}, points));
}

void map2(context& gl, GLenum target, float u1, float u2, int u_stride, int u_order, float v1, float v2,
          int v_stride, int v_order, typed_array points) {
    write_map(gl, target,
              evaluator_map::create(target, true, {u1, u2, u_stride, u_order}, {v1, v2, v_stride, v_order},
                                    points));
}

void map_grid1(context& gl, int segments, double u1, double u2) {
    evaluator::validate_grid(segments, 1);
    gl.put(to_op(library_op::map_grid1), segments, u1, u2);
}

void map_grid2(context& gl, int u_segments, double u1, double u2, int v_segments, double v1, double v2) {
    evaluator::validate_grid(u_segments, v_segments);
    gl.put(to_op(library_op::map_grid2), u_segments, v_segments, u1, u2, v1, v2);
}

void eval_coord(context& gl, typed_array position) {
    if (position.size == 1) return gl.put(to_op(library_op::eval_coord1), position[0]);
    gl.put(to_op(library_op::eval_coord2), position[0], position[1]);
}

}  // namespace rastersim::driver::api
