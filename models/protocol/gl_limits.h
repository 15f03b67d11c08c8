#pragma once

/// What glGet reports, and what the model holds.
namespace rastersim::limits {

constexpr unsigned lights = 8;
constexpr unsigned clip_planes = 6;
constexpr unsigned texture_layers = 8;  ///< OpenGL's texture units
constexpr float anisotropy = 16;
constexpr unsigned matrix_stack = 32;
constexpr unsigned attribute_stack = 16;
constexpr unsigned name_stack = 64;
constexpr unsigned list_nesting = 64;
constexpr int accum_bits = 16;
constexpr int viewport = 16384;
constexpr float point_and_line_size = 64;

}  // namespace rastersim::limits
