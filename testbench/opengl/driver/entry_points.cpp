#include "testbench/opengl/driver/entry_points.h"

#include "testbench/opengl/driver/api.h"

namespace rastersim::driver {
namespace {

/// Compiles only if the function has the type that the system's headers declare.
template <class Function>
Function* check_type(Function* function) {
    return function;
}

const entry_point gl_functions[] = {
#include "gl_entry_points.inc"
};

}  // namespace

void* find_gl_entry_point(std::string_view name) {
    if (void* address = find_address(gl_functions, name)) return address;
    return name.starts_with("gl") && !name.starts_with("glX") ? get_unsupported_function(name) : nullptr;
}

}  // namespace rastersim::driver
