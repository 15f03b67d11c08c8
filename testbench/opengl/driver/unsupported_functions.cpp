// A stub for each function of a later OpenGL or an extension, so that a call to it can be reported by name.
#include "testbench/opengl/driver/diagnostics.h"
#include "testbench/opengl/driver/entry_points.h"

namespace rastersim::driver {
namespace {

/// Sorted, except for the last.
constexpr std::string_view unsupported_names[] = {
#include "gl_unsupported_names.inc"
    "a function that is not in the OpenGL registry"};

[[gnu::noinline]] std::intptr_t report_unsupported_call(GLuint first, GLuint second, std::size_t index) {
    send_diagnostic(diagnose_unsupported_function(unsupported_names[index], {first, second}));
    return 0;
}

/// Stands for a function of any type: integer arguments arrive in registers, and the result reads as 0, false
/// or null.
template <std::size_t Index>
std::intptr_t unsupported_function(GLuint first, GLuint second) {
    return report_unsupported_call(first, second, Index);
}

template <std::size_t... Index>
constexpr auto make_stubs(std::index_sequence<Index...>) {
    return std::array<std::intptr_t (*)(GLuint, GLuint), sizeof...(Index)>{unsupported_function<Index>...};
}

}  // namespace

void* get_unsupported_function(std::string_view name) {
    static constexpr auto stubs = make_stubs(std::make_index_sequence<std::size(unsupported_names)>());
    const std::string_view* const fallback = std::end(unsupported_names) - 1;
    const std::string_view* const found = std::lower_bound(std::begin(unsupported_names), fallback, name);
    return reinterpret_cast<void*>(stubs[(*found == name ? found : fallback) - unsupported_names]);
}

}  // namespace rastersim::driver
