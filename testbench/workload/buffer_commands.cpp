// The buffer objects of a text trace.
#include "models/core/text.h"
#include "testbench/opengl/gl_error.h"
#include "testbench/workload/array_commands.h"
#include "testbench/workload/trace/host_commands.h"

namespace rastersim {
namespace {

std::vector<std::byte> encode_buffer_values(const command& cmd, GLenum type, word first_value) {
    std::vector<std::byte> bytes;
    opengl::visit_type(type, [&]<class Number>(Number) {
        for (word i = first_value; i < cmd.size; ++i) {
            const auto value = opengl::round_to<Number>(cmd.f(i));
            opengl::require(std::is_floating_point_v<Number> || static_cast<float>(value) == cmd.f(i),
                            GL_INVALID_VALUE, "values must be integers in the range of {}, got {}",
                            opengl::named{type}, format_number(cmd.f(i)));
            bytes.append_range(std::as_bytes(std::span(&value, 1)));
        }
    });
    return bytes;
}

}  // namespace

std::shared_ptr<opengl::buffer_object>& array_commands::get_binding(GLenum target) {
    return target == GL_ARRAY_BUFFER ? state_.arrays.array_buffer : state_.arrays.element_buffer;
}

void array_commands::bind_buffer(GLenum target, word name) {
    if (name == 0) return get_binding(target).reset();
    std::shared_ptr<opengl::buffer_object>& buffer = buffers_[name];
    if (!buffer) {
        buffer = std::make_shared<opengl::buffer_object>(
            opengl::buffer_object{.name = name, .data = {}, .id = ++buffer_count_});
    }
    get_binding(target) = buffer;
}

void array_commands::write_buffer(const command& cmd) {
    opengl::buffer_object* const buffer = get_binding(cmd.u(0)).get();
    opengl::require(buffer != nullptr, GL_INVALID_OPERATION, "no buffer is bound to {}; add `bind_buffer`",
                    opengl::named{cmd.u(0)});
    const std::vector<std::byte> bytes = encode_buffer_values(cmd, cmd.u(2), 3);
    const bool is_partial = get_host_op(cmd) == host_op::buffer_sub_data;
    const std::size_t offset = is_partial ? cmd.u(1) : 0;
    if (!is_partial) buffer->data.resize(bytes.size());
    opengl::require(offset + bytes.size() <= buffer->data.size(), GL_INVALID_VALUE,
                    "{} bytes at offset {} exceed the {} bytes of buffer {}", bytes.size(), offset,
                    buffer->data.size(), buffer->name);
    buffer->write(offset, bytes);
}

/// The arrays keep a deleted buffer with no data, so that a draw from it is an error.
void array_commands::delete_buffers(const command& cmd) {
    opengl::require(cmd.u(0) == cmd.size - 1, GL_INVALID_VALUE,
                    "count must equal the number of buffers, {}, got {}", cmd.size - 1, cmd.u(0));
    for (word i = 1; i < cmd.size; ++i) {
        const auto node = buffers_.extract(cmd.u(i));
        if (!node) continue;
        node.mapped()->data = {};
        for (const GLenum target : {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER}) {
            if (get_binding(target) == node.mapped()) get_binding(target).reset();
        }
    }
}

opengl::array_source array_commands::get_buffer_source(const command& cmd, word stride_index) const {
    const word value_count = cmd.size - stride_index - 1;
    opengl::require(value_count == 1, GL_INVALID_VALUE,
                    "values must be 1 byte offset while array buffer {} is bound, got {} values",
                    state_.arrays.array_buffer->name, value_count);
    const float offset = cmd.f(stride_index + 1);
    constexpr float max_exact_offset = 1 << 24;
    opengl::require(offset >= 0 && offset < max_exact_offset && offset == std::floor(offset),
                    GL_INVALID_VALUE, "the offset must be an integer from 0 to 16777215, got {}",
                    format_number(offset));
    return {state_.arrays.array_buffer, static_cast<std::uintptr_t>(offset)};
}

}  // namespace rastersim
