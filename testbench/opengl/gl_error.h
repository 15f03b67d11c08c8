#pragma once

#include <GL/gl.h>

#include <algorithm>
#include <cstdint>
#include <format>

#include "models/core/error.h"

namespace rastersim::opengl {

/// An OpenGL error: the call has no other effect. The message names the parameter and its value, and the
/// handler adds the name of the function or command.
class gl_error : public input_error {
public:
    gl_error(GLenum error_code, const std::string& message) : input_error(message), code(error_code) {}
    /// For a call that a later OpenGL version or a larger machine would execute.
    static gl_error make_unsupported(GLenum code, const std::string& message, GLenum enumerant = 0);
    /// Puts `context` before the message.
    void add_context(const std::string& context) { input_error::operator=(input_error(context, what())); }

    GLenum code;
    bool is_unsupported = false;
    GLenum enumerant = 0;  ///< the unsupported one, if that is the cause
};

/// Formats as "GL_TEXTURE_3D (0x806F)".
struct named {
    GLenum value;
};
std::string format_enumerant(GLenum value);

[[noreturn]] void throw_gl_error(GLenum code, std::string_view format, std::format_args arguments);
/// The error is `is_unsupported` if `value` belongs to a later version or to an extension.
[[noreturn]] void throw_enumerant_error(std::string_view parameter, GLenum value,
                                        GLenum code = GL_INVALID_ENUM);

template <class... Arguments>
void require(bool condition, GLenum code, std::format_string<const Arguments&...> format,
             const Arguments&... arguments) {
    if (!condition) [[unlikely]]
        throw_gl_error(code, format.get(), std::make_format_args(arguments...));
}

inline void require_enumerant(bool is_valid, std::string_view parameter, GLenum value) {
    if (!is_valid) [[unlikely]]
        throw_enumerant_error(parameter, value);
}

inline void require_at_least(std::string_view parameter, std::int64_t value, std::int64_t minimum) {
    require(value >= minimum, GL_INVALID_VALUE, "{} must be at least {}, got {}", parameter, minimum, value);
}

inline void require_range(std::string_view parameter, std::int64_t value, std::int64_t minimum,
                          std::int64_t maximum) {
    require(value >= minimum && value <= maximum, GL_INVALID_VALUE, "{} must be from {} to {}, got {}",
            parameter, minimum, maximum, value);
}

inline void require_non_negative_size(std::int64_t width, std::int64_t height) {
    require_at_least("width", width, 0);
    require_at_least("height", height, 0);
}

/// Before a push and before a pop; `depth` counts the entries that a pop could remove.
inline void require_stack_capacity(std::string_view stack, std::size_t depth, std::size_t max_depth) {
    require(depth < max_depth, GL_STACK_OVERFLOW, "{} stack overflow: the limit is {} pushes", stack,
            max_depth);
}
inline void require_stack_entry(std::string_view stack, std::size_t depth) {
    require(depth > 0, GL_STACK_UNDERFLOW, "{} stack underflow: 0 entries are pushed", stack);
}

inline bool is_one_of(GLenum value, std::initializer_list<GLenum> choices) {
    return std::ranges::contains(choices, value);
}

}  // namespace rastersim::opengl

template <>
struct std::formatter<rastersim::opengl::named> : std::formatter<std::string> {
    auto format(rastersim::opengl::named enumerant, auto& context) const {
        return std::formatter<std::string>::format(rastersim::opengl::format_enumerant(enumerant.value),
                                                   context);
    }
};
