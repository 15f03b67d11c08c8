#pragma once

#include <GL/gl.h>

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "models/protocol/command.h"
#include "testbench/workload/trace/image_file.h"

// Runs of commands that several workloads send.
namespace rastersim {

constexpr double full_turn = 6.283185307179586;

inline void put_vector(command_sink& out, op code, const glm::vec3& vector) {
    out.put(code, vector.x, vector.y, vector.z);
}

/// Multiplies the current matrix.
void put_matrix(command_sink& out, const glm::mat4& matrix);
void put_perspective(command_sink& out, double degrees, double aspect, double near, double far);

/// Every level of the bound texture. Sides become the nearest power of two, and at most `longest_side`. The
/// formats are by default the image's own.
void put_mipmaps(command_sink& out, const byte_image& image, word internal_format = 0, word format = 0,
                 int longest_side = 1024);
void put_texture_level(command_sink& out, const byte_image& image, word level, word internal_format,
                       word format);

}  // namespace rastersim
