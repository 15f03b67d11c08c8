#include "testbench/workload/array_commands.h"

#include "models/core/text.h"
#include "testbench/opengl/gl_error.h"
#include "testbench/workload/trace/host_commands.h"

namespace rastersim {
namespace {

/// Stores the values after the stride. `layout` gives the types that they were written in.
opengl::array_source store_elements(std::span<const opengl::interleaved_attribute> layout, const command& cmd,
                                    word stride_index) {
    opengl::require(cmd.u(stride_index) == 0, GL_INVALID_VALUE, "stride must be 0 in a trace, got {}",
                    cmd.u(stride_index));
    word element_size = 0;
    for (const auto& attribute : layout) element_size += attribute.size;
    const word value_count = cmd.size - stride_index - 1;
    opengl::require(value_count % element_size == 0, GL_INVALID_VALUE,
                    "the number of values must be a multiple of {}, got {}", element_size, value_count);

    std::vector<float> values;
    for (word index = stride_index + 1; index < cmd.size;) {
        for (const auto& [array, size, type] : layout) {
            const GLenum range =
                opengl::is_one_of(array, {GL_COLOR_ARRAY, GL_SECONDARY_COLOR_ARRAY, GL_NORMAL_ARRAY})
                    ? type
                    : GL_FLOAT;
            for (int i = 0; i < size; ++i)
                values.push_back(static_cast<float>(opengl::normalize_component(cmd.f(index++), range)));
        }
    }
    // Edge flags are bytes in OpenGL.
    auto buffer = std::make_shared<opengl::buffer_object>();
    if (layout.front().array == GL_EDGE_FLAG_ARRAY) {
        for (const float value : values) buffer->data.push_back(std::byte{value != 0});
    } else {
        buffer->data.assign_range(std::as_bytes(std::span(values)));
    }
    return {buffer};
}

void validate_pixel_store(const command& cmd) {
    const bool changes_layout = cmd.u(0) >= GL_UNPACK_SWAP_BYTES && cmd.u(0) < GL_UNPACK_ALIGNMENT;
    opengl::require(!changes_layout || cmd.f(1) == 0, GL_INVALID_VALUE,
                    "{} must be 0 in a trace, whose images are tightly packed, got {}",
                    opengl::named{cmd.u(0)}, format_number(cmd.f(1)));
}

}  // namespace

/// An empty buffer makes the use of an undefined array an error.
array_commands::array_commands() {
    for (const opengl::vertex_array& array : state_.arrays.get_arrays()) {
        state_.arrays.active_layer = array.layer;
        state_.arrays.set_pointer(array.name, array.size, array.type, 0,
                                  {std::make_shared<opengl::buffer_object>()});
    }
}

void array_commands::execute(const command& cmd, command_sink& out) {
    switch (get_host_op(cmd)) {
        case host_op::vertex_pointer: return define_array(GL_VERTEX_ARRAY, cmd.u(0), cmd.u(1), cmd, 2);
        case host_op::color_pointer: return define_array(GL_COLOR_ARRAY, cmd.u(0), cmd.u(1), cmd, 2);
        case host_op::tex_coord_pointer:
            return define_array(GL_TEXTURE_COORD_ARRAY, cmd.u(0), cmd.u(1), cmd, 2);
        case host_op::normal_pointer: return define_array(GL_NORMAL_ARRAY, 3, cmd.u(0), cmd, 1);
        case host_op::index_pointer: return define_array(GL_INDEX_ARRAY, 1, cmd.u(0), cmd, 1);
        case host_op::edge_flag_pointer: return define_array(GL_EDGE_FLAG_ARRAY, 1, GL_FLOAT, cmd, 0);
        case host_op::secondary_color_pointer:
            return define_array(GL_SECONDARY_COLOR_ARRAY, cmd.u(0), cmd.u(1), cmd, 2);
        case host_op::fog_coord_pointer: return define_array(GL_FOG_COORD_ARRAY, 1, cmd.u(0), cmd, 1);
        case host_op::client_active_texture:
            state_.arrays.active_layer = (cmd.u(0) - GL_TEXTURE0) % limits::texture_layers;
            return;
        case host_op::interleaved_arrays: return define_interleaved_arrays(cmd);
        case host_op::pixel_store: return validate_pixel_store(cmd);
        case host_op::push_client_attrib: return state_.push_attributes(cmd.u(0));
        case host_op::pop_client_attrib: return state_.pop_attributes();
        case host_op::enable_client_state: return state_.arrays.set_enabled(cmd.u(0), true);
        case host_op::disable_client_state: return state_.arrays.set_enabled(cmd.u(0), false);
        case host_op::array_element: return state_.arrays.put_element(cmd.u(0), out);
        case host_op::draw_arrays:
            require_vertex_array();
            return state_.arrays.draw_arrays(cmd.u(0), cmd.u(1), cmd.u(2), out);
        case host_op::draw_elements: return draw_elements(cmd, out);
        case host_op::bind_buffer: return bind_buffer(cmd.u(0), cmd.u(1));
        case host_op::buffer_data:
        case host_op::buffer_sub_data: return write_buffer(cmd);
        case host_op::delete_buffers: return delete_buffers(cmd);
        case host_op::lock_arrays: return state_.arrays.lock(cmd.i(0), cmd.i(1));
        case host_op::unlock_arrays: return state_.arrays.unlock();
        default: return;
    }
}

void array_commands::define_array(GLenum name, word size, GLenum type, const command& cmd,
                                  word stride_index) {
    const opengl::interleaved_attribute attribute{name, opengl::round_to<int>(size), type};
    const bool is_in_buffer = state_.arrays.array_buffer != nullptr;
    const GLenum stored_type = name == GL_EDGE_FLAG_ARRAY ? GL_UNSIGNED_BYTE : is_in_buffer ? type : GL_FLOAT;
    opengl::vertex_arrays::validate_format(name, attribute.size, stored_type);
    state_.arrays.set_pointer(name, attribute.size, stored_type, cmd.i(stride_index),
                              is_in_buffer ? get_buffer_source(cmd, stride_index)
                                           : store_elements({&attribute, 1}, cmd, stride_index));
}

void array_commands::define_interleaved_arrays(const command& cmd) {
    std::vector<opengl::interleaved_attribute> layout = opengl::get_interleaved_layout(cmd.u(0));
    if (state_.arrays.array_buffer)
        return state_.arrays.set_interleaved(layout, cmd.i(1), get_buffer_source(cmd, 1));
    const opengl::array_source source = store_elements(layout, cmd, 1);
    for (auto& attribute : layout) attribute.type = GL_FLOAT;
    state_.arrays.set_interleaved(layout, 0, source);
}

void array_commands::draw_elements(const command& cmd, command_sink& out) const {
    const word value_count = cmd.size - 3;
    if (state_.arrays.element_buffer) {
        opengl::require(value_count == 1, GL_INVALID_VALUE,
                        "indices must be 1 byte offset while element buffer {} is bound, got {} values",
                        state_.arrays.element_buffer->name, value_count);
        require_vertex_array();
        const auto* const offset = reinterpret_cast<const void*>(std::uintptr_t{cmd.u(3)});
        return state_.arrays.draw_elements(cmd.u(0), cmd.i(1), cmd.u(2), offset, out);
    }
    opengl::require(cmd.u(1) == value_count, GL_INVALID_VALUE,
                    "count must equal the number of indices, {}, got {}", value_count, cmd.u(1));
    require_vertex_array();
    state_.arrays.draw_elements(cmd.u(0), cmd.i(1), GL_UNSIGNED_INT, cmd.words + 3, out);
}

void array_commands::require_vertex_array() const {
    opengl::require(state_.arrays.get_array(GL_VERTEX_ARRAY).is_enabled, GL_INVALID_OPERATION,
                    "vertex_array is disabled; add `enable_client_state vertex_array`");
}

}  // namespace rastersim
