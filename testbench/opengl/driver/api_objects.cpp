// The names of display lists and textures.
#include "testbench/opengl/driver/api.h"

namespace rastersim::driver::api {

void new_list(context& gl, GLuint name, GLenum mode) {
    gl.require_outside_primitive();
    require_at_least("list", name, 1);
    require_enumerant(mode == GL_COMPILE || mode == GL_COMPILE_AND_EXECUTE, "mode", mode);
    require(!gl.new_list, GL_INVALID_OPERATION, "list {} starts before the glEndList of list {}", name,
            gl.state.values.get_integer(GL_LIST_INDEX));
    gl.new_list = std::make_shared<command_buffer>();
    gl.new_list_buffers = list_buffers(allocate_buffer_id());
    gl.is_executing = mode == GL_COMPILE_AND_EXECUTE;
    gl.state.values[GL_LIST_INDEX] = name;
    gl.state.values[GL_LIST_MODE] = mode;
}

void end_list(context& gl) {
    gl.require_outside_primitive();
    require(gl.new_list != nullptr, GL_INVALID_OPERATION, "called without a matching glNewList");
    gl.shared->set_list(round_to<GLuint>(gl.state.values[GL_LIST_INDEX]), std::move(gl.new_list));
    gl.is_executing = true;
    gl.state.values[GL_LIST_INDEX] = gl.state.values[GL_LIST_MODE] = 0;
}

void call_lists(context& gl, int count, GLenum type, const void* names) {
    require_enumerant(type >= GL_BYTE && type <= GL_4_BYTES, "type", type);
    require_at_least("n", count, 0);
    const int byte_count = type >= GL_2_BYTES ? static_cast<int>(type - GL_2_BYTES) + 2 : 1;
    const typed_array values(names, byte_count > 1 ? GL_UNSIGNED_BYTE : type, count);
    std::vector<word> offsets(names != nullptr ? count : 0);
    std::ptrdiff_t index = 0;
    for (word& offset : offsets) {
        for (int i = 0; i < byte_count; ++i) offset = offset << 8 | integer_index(values[index++]);
    }
    gl.write(make_command(library_op::call_lists, offsets));
}

GLuint gen_lists(context& gl, int count) {
    gl.require_outside_primitive();
    require_at_least("range", count, 0);
    const std::lock_guard lock(gl.shared->list_mutex);
    const GLuint first = count > 0 ? find_free_names(gl.shared->lists, count) : 0;
    const auto empty = std::make_shared<command_buffer>();
    for (int i = 0; first != 0 && i < count; ++i) gl.shared->lists[first + i] = empty;
    return first;
}

void delete_lists(context& gl, GLuint first, int count) {
    gl.require_outside_primitive();
    require_at_least("range", count, 0);
    const std::lock_guard lock(gl.shared->list_mutex);
    auto& lists = gl.shared->lists;
    auto list = lists.lower_bound(first);
    while (list != lists.end() && list->first - first < static_cast<GLuint>(count)) list = lists.erase(list);
}

bool is_list(context& gl, GLuint name) {
    gl.require_outside_primitive();
    return gl.shared->find_list(name) != nullptr;
}

void gen_textures(context& gl, int count, GLuint* names) {
    gl.require_outside_primitive();
    const std::lock_guard lock(gl.shared->textures.mutex);
    reserve_names(gl.shared->textures.objects, count, names);
}

void delete_textures(context& gl, int count, const GLuint* names) {
    gl.require_outside_primitive();
    require_at_least("n", count, 0);
    for (int i = 0; i < count; ++i) {
        gl.forget_rejected_levels(names[i]);
        if (const auto texture = gl.shared->textures.find(names[i])) detach_from_bound(gl, *texture);
        gl.state.textures.remove(names[i]);
    }
}

bool is_texture(context& gl, GLuint name) {
    gl.require_outside_primitive();
    return gl.shared->textures.find(name) != nullptr;
}

/// The board fetches a texture from the host when it needs it, so each counts as resident.
bool are_textures_resident(context& gl, int count, const GLuint* names, GLboolean* /*resident*/) {
    gl.require_outside_primitive();
    require_at_least("n", count, 0);
    for (int i = 0; i < count; ++i)
        require(is_texture(gl, names[i]), GL_INVALID_VALUE, "textures[{}] must be a texture, got {}", i,
                names[i]);
    return true;
}

void prioritize_textures(context& gl, int count, const GLuint* names, const float* priorities) {
    require_at_least("n", count, 0);
    // Even an empty call is an error between glBegin and glEnd, and name 0 is ignored.
    if (count == 0) gl.put(to_op(library_op::prioritize_texture), 0, 0.F);
    for (int i = 0; i < count; ++i) gl.put(to_op(library_op::prioritize_texture), names[i], priorities[i]);
}

}  // namespace rastersim::driver::api
