#pragma once

#include <GL/gl.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace rastersim::opengl {

/// Calls `visit` with a zero of the C type that an OpenGL type names.
template <class Visit>
auto visit_type(GLenum type, Visit visit) {
    switch (type) {
        case GL_BYTE: return visit(GLbyte{});
        case GL_UNSIGNED_BYTE: return visit(GLubyte{});
        case GL_SHORT: return visit(GLshort{});
        case GL_UNSIGNED_SHORT: return visit(GLushort{});
        case GL_INT: return visit(GLint{});
        case GL_UNSIGNED_INT: return visit(GLuint{});
        case GL_DOUBLE: return visit(GLdouble{});
        default: return visit(GLfloat{});
    }
}

template <class Number>
constexpr GLenum get_gl_type() {
    if constexpr (std::is_floating_point_v<Number>) return sizeof(Number) == 4 ? GL_FLOAT : GL_DOUBLE;
    const GLenum signed_type = sizeof(Number) == 1 ? GL_BYTE : sizeof(Number) == 2 ? GL_SHORT : GL_INT;
    return signed_type + std::is_unsigned_v<Number>;
}

inline int get_type_size(GLenum type) {
    return visit_type(type, [](auto zero) { return int{sizeof zero}; });
}

/// The nearest value that the type can hold.
template <class Number>
Number round_to(double value) {
    if constexpr (std::is_floating_point_v<Number>) return static_cast<Number>(value);
    using limits = std::numeric_limits<Number>;
    if (std::isnan(value)) return 0;
    return static_cast<Number>(std::clamp<double>(std::round(value), limits::lowest(), limits::max()));
}

/// Converts a component of a colour or normal: the range of an integer type maps to 0..1 or -1..1.
inline double normalize_component(double value, GLenum type) {
    return visit_type(type, [&](auto zero) -> double {
        using limits = std::numeric_limits<decltype(zero)>;
        if (!limits::is_integer) return value;
        return limits::is_signed ? (2 * value + 1) / (2.0 * limits::max() + 1) : value / limits::max();
    });
}

/// A view of values of any OpenGL type, so that one function serves glColor3b to glColor4usv.
class typed_array {
public:
    static constexpr int unknown_size = std::numeric_limits<int>::max();

    typed_array(const void* data, GLenum data_type, int count) : type(data_type), size(count), data_(data) {}
    template <class Number>
    typed_array(const Number* data, int count = unknown_size)
        : typed_array(data, get_gl_type<Number>(), count) {}
    template <class Number>
        requires std::is_arithmetic_v<Number>
    typed_array(const Number& scalar) : typed_array(&scalar, 1) {}

    double operator[](std::ptrdiff_t index) const {
        return visit_type(type, [&](auto value) -> double {
            std::memcpy(&value, static_cast<const char*>(data_) + index * sizeof value, sizeof value);
            return value;
        });
    }
    double get_normalized(std::ptrdiff_t index) const { return normalize_component((*this)[index], type); }

    GLenum type;
    int size;

private:
    const void* data_;
};

}  // namespace rastersim::opengl
