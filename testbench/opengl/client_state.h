#pragma once

#include "testbench/opengl/vertex_arrays.h"

namespace rastersim::opengl {

/// The glPixelStore modes of one direction. Booleans are 0 or 1.
struct pixel_storage {
    int swap_bytes = 0;
    int lsb_first = 0;
    int row_length = 0;
    int skip_rows = 0;
    int skip_pixels = 0;
    int alignment = 4;
    int skip_images = 0;
    int image_height = 0;
};

/// The client state of one OpenGL context, which display lists do not hold. Functions throw gl_error.
class client_state {
public:
    /// Null if `name` is not a glPixelStore mode.
    int* find_pixel_storage_mode(GLenum name);
    void set_pixel_storage_mode(GLenum name, double value);

    void push_attributes(GLbitfield groups);
    void pop_attributes();
    std::size_t get_attribute_depth() const { return attribute_stack_.size(); }

    vertex_arrays arrays;
    pixel_storage pack;
    pixel_storage unpack;

private:
    struct saved_attributes {
        GLbitfield groups;
        vertex_arrays arrays;
        pixel_storage pack;
        pixel_storage unpack;
    };

    std::vector<saved_attributes> attribute_stack_;
};

}  // namespace rastersim::opengl
