#pragma once

#include "testbench/opengl/typed_array.h"

namespace rastersim::driver {

/// The array in which a query returns its values, of any OpenGL type.
class query_output {
public:
    template <class Number>
    query_output(Number* data) : data_(data), type_(opengl::get_gl_type<Number>()) {}

    void set(std::size_t index, double value, bool is_normalized = false) const {
        opengl::visit_type(type_, [&](auto zero) {
            using number = decltype(zero);
            if (std::is_same_v<number, GLboolean>) {
                value = value != 0 ? GL_TRUE : GL_FALSE;
            } else if (is_normalized && std::is_integral_v<number>) {
                value *= std::numeric_limits<number>::max();
            }
            static_cast<number*>(data_)[index] = opengl::round_to<number>(value);
        });
    }

private:
    void* data_;
    GLenum type_;
};

}  // namespace rastersim::driver
