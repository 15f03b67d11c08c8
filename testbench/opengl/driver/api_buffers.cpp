// Buffer objects.
#include <cstring>

#include "testbench/opengl/driver/api.h"

namespace rastersim::driver::api {
namespace {

std::shared_ptr<buffer_object>& get_binding(context& gl, GLenum target) {
    gl.require_outside_primitive();
    require_enumerant(target == GL_ARRAY_BUFFER || target == GL_ELEMENT_ARRAY_BUFFER, "target", target);
    return target == GL_ARRAY_BUFFER ? gl.client.arrays.array_buffer : gl.client.arrays.element_buffer;
}

buffer_object& get_bound_buffer(context& gl, GLenum target) {
    const auto& bound = get_binding(gl, target);
    require(bound != nullptr, GL_INVALID_OPERATION, "no buffer is bound to {}", named{target});
    return *bound;
}

std::span<std::byte> get_buffer_range(context& gl, GLenum target, GLintptr offset, GLsizeiptr size) {
    buffer_object& buffer = get_bound_buffer(gl, target);
    require_range("offset", offset, 0, std::ssize(buffer.data));
    require_range("size", size, 0, std::ssize(buffer.data) - offset);
    require(!buffer.is_mapped, GL_INVALID_OPERATION, "buffer {} is mapped", buffer.name);
    return std::span(buffer.data).subspan(offset, size);
}

}  // namespace

void gen_buffers(context& gl, int count, GLuint* names) {
    gl.require_outside_primitive();
    const std::lock_guard lock(gl.shared->buffer_mutex);
    reserve_names(gl.shared->buffers, count, names);
}

void delete_buffers(context& gl, int count, const GLuint* names) {
    gl.require_outside_primitive();
    require_at_least("n", count, 0);
    const std::lock_guard lock(gl.shared->buffer_mutex);
    for (const GLuint name : std::span(names, count)) {
        const auto node = gl.shared->buffers.extract(name);
        if (!node || !node.mapped()) continue;
        node.mapped()->is_mapped = false;
        gl.client.arrays.unbind(*node.mapped());
    }
}

bool is_buffer(context& gl, GLuint name) {
    gl.require_outside_primitive();
    const std::lock_guard lock(gl.shared->buffer_mutex);
    const auto found = gl.shared->buffers.find(name);
    return found != gl.shared->buffers.end() && found->second != nullptr;
}

void bind_buffer(context& gl, GLenum target, GLuint name) {
    // Unbinding a target of a later version loses nothing, so the error is not `is_unsupported`.
    require(name != 0 || target == GL_ARRAY_BUFFER || target == GL_ELEMENT_ARRAY_BUFFER, GL_INVALID_ENUM,
            "unsupported target {}", named{target});
    std::shared_ptr<buffer_object>& binding = get_binding(gl, target);
    if (name == 0) return binding.reset();
    const std::lock_guard lock(gl.shared->buffer_mutex);
    auto& buffer = gl.shared->buffers[name];
    if (!buffer)
        buffer = std::make_shared<buffer_object>(
            buffer_object{.name = name, .data = {}, .id = allocate_buffer_id()});
    binding = buffer;
}

void buffer_data(context& gl, GLenum target, GLsizeiptr size, const void* data, GLenum usage) {
    require_at_least("size", size, 0);
    require_enumerant(usage >= GL_STREAM_DRAW && usage <= GL_DYNAMIC_COPY && usage % 4 != 3, "usage", usage);
    buffer_object& buffer = get_bound_buffer(gl, target);
    buffer = {.name = buffer.name,
              .data = std::vector<std::byte>(size),
              .usage = usage,
              .id = buffer.id,
              .version = buffer.version + 1};
    if (data != nullptr) buffer_sub_data(gl, target, 0, size, data);
}

void buffer_sub_data(context& gl, GLenum target, GLintptr offset, GLsizeiptr size, const void* data) {
    const std::span<std::byte> range = get_buffer_range(gl, target, offset, size);
    if (data != nullptr)
        get_bound_buffer(gl, target).write(offset, {static_cast<const std::byte*>(data), range.size()});
}

void get_buffer_sub_data(context& gl, GLenum target, GLintptr offset, GLsizeiptr size, void* data) {
    std::ranges::copy(get_buffer_range(gl, target, offset, size), static_cast<std::byte*>(data));
}

void* map_buffer(context& gl, GLenum target, GLenum access) {
    require_enumerant(is_one_of(access, {GL_READ_ONLY, GL_WRITE_ONLY, GL_READ_WRITE}), "access", access);
    buffer_object& buffer = get_bound_buffer(gl, target);
    require(!buffer.is_mapped, GL_INVALID_OPERATION, "buffer {} is mapped", buffer.name);
    buffer.is_mapped = true;
    buffer.access = access;
    buffer.data.reserve(1);  // null would mean failure
    return buffer.data.data();
}

bool unmap_buffer(context& gl, GLenum target) {
    buffer_object& buffer = get_bound_buffer(gl, target);
    require(buffer.is_mapped, GL_INVALID_OPERATION, "buffer {} is not mapped", buffer.name);
    buffer.is_mapped = false;
    return true;
}

void get_buffer_parameteriv(context& gl, GLenum target, GLenum name, query_output out) {
    const buffer_object& buffer = get_bound_buffer(gl, target);
    switch (name) {
        case GL_BUFFER_SIZE: return out.set(0, static_cast<double>(buffer.data.size()));
        case GL_BUFFER_USAGE: return out.set(0, buffer.usage);
        case GL_BUFFER_ACCESS: return out.set(0, buffer.access);
        case GL_BUFFER_MAPPED: return out.set(0, buffer.is_mapped);
        default: throw_enumerant_error("pname", name);
    }
}

void get_buffer_pointerv(context& gl, GLenum target, GLenum name, void** out) {
    require_enumerant(name == GL_BUFFER_MAP_POINTER, "pname", name);
    buffer_object& buffer = get_bound_buffer(gl, target);
    *out = buffer.is_mapped ? buffer.data.data() : nullptr;
}

}  // namespace rastersim::driver::api
