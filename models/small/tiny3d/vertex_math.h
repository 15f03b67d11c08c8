#pragma once

#include <array>

#include "models/core/units.h"

namespace rastersim {

/// The cube's rotation about x, y and z, in 256ths of a turn.
using cube_angles = std::array<byte, 3>;
using cube_vertex = std::array<int, 3>;
struct dot_position {
    int x = 0;
    int y = 0;
};

/// Tiny3D's sine table, rotation engine and projection.
class vertex_math {
public:
    static constexpr int vertices = 8;
    /// The axes in the order that a vertex is turned about them.
    static constexpr std::array<int, 3> axis_order{1, 0, 2};

    /// The defaults are the chip's. With an `eye_distance` of 0 the projection is orthographic.
    explicit vertex_math(int sine_fraction_bits = 4, int coordinate_fraction_bits = 0, int eye_distance = 0);

    int sine(byte angle) const { return sines_[angle]; }
    int cosine(byte angle) const { return sines_[static_cast<byte>(angle + 64)]; }

    cube_vertex home(int index) const;
    void rotate(cube_vertex& vertex, int axis, byte angle) const;
    dot_position project(const cube_vertex& vertex) const;
    /// All of the above for one vertex.
    dot_position project_vertex(int index, const cube_angles& angles) const;
    /// How many pixels `dot` lies from where real arithmetic would put the vertex.
    double error(dot_position dot, int index, const cube_angles& angles) const;

private:
    int sine_bits_;
    int coordinate_bits_;
    int eye_distance_;
    std::array<int, 256> sines_{};
};

}  // namespace rastersim
