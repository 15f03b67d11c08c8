#pragma once

#include <array>
#include <string_view>

#include "models/core/diagnostic.h"
#include "testbench/opengl/gl_error.h"

// Tells the user about calls that had no effect. docs/opengl.md lists the codes.
namespace rastersim::driver {

/// `origin` is the name of the function. The result invalidates the run only if a later OpenGL would have
/// executed the call, and done other work as a result.
diagnostic diagnose_error(std::string_view origin, const opengl::gl_error& error);
/// For a function that the driver lacks. `arguments` are its first two, read as integers.
diagnostic diagnose_unsupported_function(std::string_view name, std::array<GLuint, 2> arguments);

/// Sends it to the simulator at once, so that a crash cannot lose it. Repeats are dropped.
void send_diagnostic(const diagnostic& reported);

/// Prints to standard error, once for each message. For a refused request, which the program can handle.
void print_warning(const std::string& message);

}  // namespace rastersim::driver
