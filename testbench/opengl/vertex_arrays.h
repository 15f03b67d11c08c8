#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include "models/protocol/command.h"
#include "models/protocol/gl_limits.h"
#include "testbench/opengl/typed_array.h"

namespace rastersim::opengl {

/// A buffer object, or the storage of a text trace's array.
struct buffer_object {
    GLuint name = 0;
    std::vector<std::byte> data;
    GLenum usage = GL_STATIC_DRAW;
    GLenum access = GL_READ_WRITE;
    bool is_mapped = false;
    word id = 0;       ///< unique in the run; 0 for an array that stands for the program's memory
    word version = 0;  ///< counts the times that all of `data` was replaced

    void write(std::size_t offset, std::span<const std::byte> bytes) {
        std::ranges::copy(bytes, data.data() + offset);
        if (bytes.size() == data.size()) ++version;
    }
};

/// Where the elements of an array start.
struct array_source {
    /// Storage that the library owns, with bounds checks. If null, `address` points into the program's
    /// memory.
    std::shared_ptr<buffer_object> buffer;
    std::uintptr_t address = 0;  ///< a byte offset if there is a buffer
};

struct vertex_array {
    GLenum name;  ///< GL_VERTEX_ARRAY, GL_COLOR_ARRAY and so on
    int size;
    GLenum type = GL_FLOAT;
    int stride = 0;
    array_source source{};
    bool is_enabled = false;
    word layer = 0;  ///< of texture coordinates
};

/// One attribute of a glInterleavedArrays format.
struct interleaved_attribute {
    GLenum array;
    int size;
    GLenum type;
};
/// In the order in which an element holds them.
std::vector<interleaved_attribute> get_interleaved_layout(GLenum format);

/// OpenGL's vertex arrays. A draw writes each vertex as begin and end would, after an op::vertex_buffer if
/// the arrays are locked or in buffer objects. Every function throws gl_error for invalid arguments.
class vertex_arrays {
public:
    static constexpr bool is_array(GLenum name) {
        return (name >= GL_VERTEX_ARRAY && name <= GL_EDGE_FLAG_ARRAY) || name == GL_SECONDARY_COLOR_ARRAY ||
               name == GL_FOG_COORD_ARRAY;
    }

    vertex_arrays();

    static void validate_format(GLenum name, int size, GLenum type);

    const vertex_array& get_array(GLenum name) const { return arrays_[get_index(name)]; }
    std::span<const vertex_array> get_arrays() const { return arrays_; }

    void set_enabled(GLenum name, bool is_enabled) { arrays_[get_index(name)].is_enabled = is_enabled; }
    void set_pointer(GLenum name, int size, GLenum type, int stride, array_source source);
    /// Defines and enables the arrays of `layout`, and disables the others.
    void set_interleaved(std::span<const interleaved_attribute> layout, int stride, array_source source);

    /// Sets every binding of `buffer` to none.
    void unbind(const buffer_object& buffer);

    void put_element(std::int64_t index, command_sink& out) const;
    void draw_arrays(GLenum mode, std::int64_t first, std::int64_t count, command_sink& out) const;
    /// Also writes vertex ids, for the vertex cache. `elements` is an offset if an element buffer is bound.
    void draw_elements(GLenum mode, int count, GLenum type, const void* elements, command_sink& out) const;

    /// As glLockArraysEXT: the draws up to `unlock` share one upload of the program's arrays.
    void lock(int first, int count);
    void unlock();

    /// The layer whose texture coordinate array the functions address.
    word active_layer = 0;
    std::shared_ptr<buffer_object> array_buffer;
    std::shared_ptr<buffer_object> element_buffer;

private:
    std::size_t get_index(GLenum name) const;
    bool has_vertices() const { return arrays_.back().is_enabled; }

    typed_array find_indices(int count, GLenum type, const void* elements) const;
    void put_vertex_buffer(word first, word index_buffer, command_sink& out) const;

    bool is_locked_ = false;
    word lock_count_ = 0;
    /// In the order of sending: the vertex comes last.
    std::vector<vertex_array> arrays_;
};

}  // namespace rastersim::opengl
