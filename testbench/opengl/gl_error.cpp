#include "testbench/opengl/gl_error.h"

#include <span>

namespace rastersim::opengl {
namespace {

struct enumerant_name {
    GLenum value;
    const char* name;
};

constexpr enumerant_name core_enumerants[] = {
#include "gl_core_enumerants.inc"
};
constexpr enumerant_name later_enumerants[] = {
#include "gl_later_enumerants.inc"
};

const char* find_name(std::span<const enumerant_name> table, GLenum value) {
    constexpr GLenum first_unambiguous_value = 0x100;
    if (value < first_unambiguous_value) return nullptr;
    const auto found = std::ranges::find(table, value, &enumerant_name::value);
    return found != table.end() ? found->name : nullptr;
}

}  // namespace

gl_error gl_error::make_unsupported(GLenum code, const std::string& message, GLenum enumerant) {
    gl_error error(code, message);
    error.is_unsupported = true;
    error.enumerant = enumerant;
    return error;
}

std::string format_enumerant(GLenum value) {
    const char* name = find_name(core_enumerants, value);
    if (name == nullptr) name = find_name(later_enumerants, value);
    return name != nullptr ? std::format("{} (0x{:04X})", name, value) : std::format("0x{:04X}", value);
}

void throw_gl_error(GLenum code, std::string_view format, std::format_args arguments) {
    throw gl_error(code, std::vformat(format, arguments));
}

void throw_enumerant_error(std::string_view parameter, GLenum value, GLenum code) {
    if (find_name(core_enumerants, value) == nullptr && find_name(later_enumerants, value) != nullptr)
        throw gl_error::make_unsupported(code, std::format("unsupported {} {}", parameter, named{value}),
                                         value);
    throw gl_error(code, std::format("invalid {} {}", parameter, named{value}));
}

}  // namespace rastersim::opengl
