#include "testbench/opengl/vertex_arrays.h"

#include <utility>

#include "testbench/opengl/attribute_encoding.h"
#include "testbench/opengl/buffer_ids.h"
#include "testbench/opengl/gl_error.h"

namespace rastersim::opengl {
namespace {

/// Null for an array that has no pointer.
const void* find_element(const vertex_array& array, std::int64_t index) {
    const int element_bytes = array.size * get_type_size(array.type);
    const int stride = array.stride != 0 ? array.stride : element_bytes;
    const auto& [buffer, address] = array.source;
    const std::uintptr_t element = address + index * stride;
    if (!buffer) return address != 0 ? reinterpret_cast<const void*>(element) : nullptr;
    require(!buffer->is_mapped, GL_INVALID_OPERATION, "buffer {} is mapped", buffer->name);
    if (index < 0 || element > buffer->data.size() || element + element_bytes > buffer->data.size()) {
        throw gl_error(GL_INVALID_OPERATION,
                       std::format("index must be less than the {} elements of {}, got {}",
                                   buffer->data.size() / stride, named{array.name}, index));
    }
    return buffer->data.data() + element;
}

void put_begin(GLenum mode, command_sink& out) {
    require_enumerant(mode <= GL_POLYGON, "mode", mode);
    out.put(op::begin, mode);
}

}  // namespace

std::vector<interleaved_attribute> get_interleaved_layout(GLenum format) {
    constexpr interleaved_attribute t2f{GL_TEXTURE_COORD_ARRAY, 2, GL_FLOAT},
        t4f{GL_TEXTURE_COORD_ARRAY, 4, GL_FLOAT};
    constexpr interleaved_attribute c3f{GL_COLOR_ARRAY, 3, GL_FLOAT}, c4f{GL_COLOR_ARRAY, 4, GL_FLOAT};
    constexpr interleaved_attribute c4ub{GL_COLOR_ARRAY, 4, GL_UNSIGNED_BYTE},
        n3f{GL_NORMAL_ARRAY, 3, GL_FLOAT};
    constexpr interleaved_attribute v2f{GL_VERTEX_ARRAY, 2, GL_FLOAT}, v3f{GL_VERTEX_ARRAY, 3, GL_FLOAT};
    constexpr interleaved_attribute v4f{GL_VERTEX_ARRAY, 4, GL_FLOAT};
    switch (format) {
        case GL_V2F: return {v2f};
        case GL_V3F: return {v3f};
        case GL_C4UB_V2F: return {c4ub, v2f};
        case GL_C4UB_V3F: return {c4ub, v3f};
        case GL_C3F_V3F: return {c3f, v3f};
        case GL_N3F_V3F: return {n3f, v3f};
        case GL_C4F_N3F_V3F: return {c4f, n3f, v3f};
        case GL_T2F_V3F: return {t2f, v3f};
        case GL_T4F_V4F: return {t4f, v4f};
        case GL_T2F_C4UB_V3F: return {t2f, c4ub, v3f};
        case GL_T2F_C3F_V3F: return {t2f, c3f, v3f};
        case GL_T2F_N3F_V3F: return {t2f, n3f, v3f};
        case GL_T2F_C4F_N3F_V3F: return {t2f, c4f, n3f, v3f};
        case GL_T4F_C4F_N3F_V4F: return {t4f, c4f, n3f, v4f};
        default: throw_enumerant_error("format", format);
    }
}

vertex_arrays::vertex_arrays() : arrays_{{GL_EDGE_FLAG_ARRAY, 1, GL_UNSIGNED_BYTE}} {
    for (word layer = 0; layer < limits::texture_layers; ++layer)
        arrays_.push_back({.name = GL_TEXTURE_COORD_ARRAY, .size = 4, .layer = layer});
    arrays_.insert(arrays_.end(), {{GL_SECONDARY_COLOR_ARRAY, 3},
                                   {GL_FOG_COORD_ARRAY, 1},
                                   {GL_COLOR_ARRAY, 4},
                                   {GL_INDEX_ARRAY, 1},
                                   {GL_NORMAL_ARRAY, 3},
                                   {GL_VERTEX_ARRAY, 4}});
}

void vertex_arrays::unbind(const buffer_object& buffer) {
    for (vertex_array& array : arrays_) {
        if (array.source.buffer.get() == &buffer) array.source = {};
    }
    if (array_buffer.get() == &buffer) array_buffer.reset();
    if (element_buffer.get() == &buffer) element_buffer.reset();
}

void vertex_arrays::validate_format(GLenum name, int size, GLenum type) {
    const bool is_color = name == GL_COLOR_ARRAY || name == GL_SECONDARY_COLOR_ARRAY;
    if (is_color && size == GL_BGRA) throw_enumerant_error("size", GL_BGRA, GL_INVALID_VALUE);
    require_range("size", size,
                  name == GL_VERTEX_ARRAY ? 2
                  : is_color              ? 3
                                          : 1,
                  name == GL_SECONDARY_COLOR_ARRAY ? 3 : 4);
    require_enumerant(name != GL_FOG_COORD_ARRAY || type == GL_FLOAT || type == GL_DOUBLE, "type", type);
    require_enumerant(
        is_one_of(type, {GL_SHORT, GL_INT, GL_FLOAT, GL_DOUBLE}) ||
            (type == GL_UNSIGNED_BYTE && is_one_of(name, {GL_INDEX_ARRAY, GL_EDGE_FLAG_ARRAY})) ||
            (type == GL_BYTE && name == GL_NORMAL_ARRAY) || (type >= GL_BYTE && type <= GL_FLOAT && is_color),
        "type", type);
}

std::size_t vertex_arrays::get_index(GLenum name) const {
    require_enumerant(is_array(name), "array", name);
    return std::ranges::find(arrays_, name, &vertex_array::name) - arrays_.begin() +
           (name == GL_TEXTURE_COORD_ARRAY ? active_layer : 0);
}

void vertex_arrays::set_pointer(GLenum name, int size, GLenum type, int stride, array_source source) {
    require_at_least("stride", stride, 0);
    validate_format(name, size, type);
    vertex_array& array = arrays_[get_index(name)];
    array = {name, size, type, stride, std::move(source), array.is_enabled, array.layer};
}

void vertex_arrays::set_interleaved(std::span<const interleaved_attribute> layout, int stride,
                                    array_source source) {
    require_at_least("stride", stride, 0);
    int element_bytes = 0;
    for (const auto& [name, size, type] : layout) element_bytes += size * get_type_size(type);
    for (vertex_array& array : arrays_)
        array.is_enabled &= array.name == GL_TEXTURE_COORD_ARRAY && array.layer != active_layer;
    for (const auto& [name, size, type] : layout) {
        set_pointer(name, size, type, stride != 0 ? stride : element_bytes, source);
        set_enabled(name, true);
        source.address += std::size_t{1} * size * get_type_size(type);
    }
}

void vertex_arrays::put_element(std::int64_t index, command_sink& out) const {
    for (const vertex_array& array : arrays_) {
        if (!array.is_enabled) continue;
        if (const void* element = find_element(array, index))
            put_attribute(out, array.name, typed_array(element, array.type, array.size), array.layer);
    }
}

void vertex_arrays::draw_arrays(GLenum mode, std::int64_t first, std::int64_t count,
                                command_sink& out) const {
    require_at_least("first", first, 0);
    require_at_least("count", count, 0);
    put_begin(mode, out);
    put_vertex_buffer(static_cast<word>(first), 0, out);
    for (std::int64_t i = 0; has_vertices() && i < count; ++i) put_element(first + i, out);
    out.put(op::end);
}

typed_array vertex_arrays::find_indices(int count, GLenum type, const void* elements) const {
    const buffer_object* const buffer = element_buffer.get();
    if (buffer == nullptr || count <= 0)
        return {elements, type, elements != nullptr ? count : std::min(count, 0)};
    require(!buffer->is_mapped, GL_INVALID_OPERATION, "buffer {} is mapped", buffer->name);
    const auto offset = reinterpret_cast<std::uintptr_t>(elements);
    const std::size_t size = buffer->data.size();
    require(offset <= size && std::cmp_less_equal(count, (size - offset) / get_type_size(type)),
            GL_INVALID_OPERATION, "{} indices at offset {} exceed the {} bytes of buffer {}", count, offset,
            size, buffer->name);
    return {buffer->data.data() + offset, type, count};
}

/// The card interleaves the enabled arrays, so each combination of them is a buffer of its own.
void vertex_arrays::put_vertex_buffer(word first, word index_buffer, command_sink& out) const {
    if (!has_vertices()) return;
    word id = 0;
    word version = 0;
    for (const vertex_array& array : arrays_) {
        if (!array.is_enabled) continue;
        const auto& [buffer, address] = array.source;
        const bool is_in_buffer = buffer && buffer->id != 0;
        if (!is_in_buffer && !is_locked_) return;
        // The program's addresses differ from run to run.
        id = hash_buffer_id(
            id, {array.name, array.layer, is_in_buffer ? buffer->id : 0, is_in_buffer ? address : 0});
        version += is_in_buffer ? buffer->version : lock_count_;
    }
    out.put(op::vertex_buffer, id, version, first, index_buffer,
            index_buffer != 0 ? element_buffer->version : 0);
}

void vertex_arrays::lock(int first, int count) {
    require_at_least("first", first, 0);
    require_at_least("count", count, 1);
    require(!std::exchange(is_locked_, true), GL_INVALID_OPERATION, "the arrays are locked");
    ++lock_count_;
}

void vertex_arrays::unlock() {
    require(std::exchange(is_locked_, false), GL_INVALID_OPERATION, "the arrays are not locked");
}

void vertex_arrays::draw_elements(GLenum mode, int count, GLenum type, const void* elements,
                                  command_sink& out) const {
    const typed_array indices = find_indices(count, type, elements);
    require_at_least("count", indices.size, 0);
    require_enumerant(is_one_of(indices.type, {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT}), "type",
                      indices.type);
    put_begin(mode, out);
    const auto offset = reinterpret_cast<std::uintptr_t>(elements);
    put_vertex_buffer(0, element_buffer ? hash_buffer_id(element_buffer->id, {offset, to_word(count)}) : 0,
                      out);
    for (int i = 0; has_vertices() && i < indices.size; ++i) {
        const auto index = static_cast<word>(indices[i]);
        out.put(op::vertex_id, index);
        put_element(index, out);
    }
    out.put(op::end);
}

}  // namespace rastersim::opengl
