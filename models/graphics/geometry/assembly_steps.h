#pragma once

#include <GL/gl.h>

#include "models/protocol/packets.h"

namespace rastersim {

/// What one vertex of a draw does.
struct assembly_step {
    /// The primitive that it completes; `vertices_only` for none.
    job completed;
    byte slot = 0;
    bool obeys_edge_flags = false;
    byte next = 0;  ///< the step of the vertex after it
};

/// After four vertices, every mode repeats itself within twelve.
constexpr int assembly_lead_in = 4;
using assembly_steps = std::array<assembly_step, assembly_lead_in + 12>;

constexpr assembly_step get_assembly_step(word mode, int vertex) {
    using shape = job_kind;
    const bool anchored = mode == GL_LINE_LOOP || mode == GL_TRIANGLE_FAN || mode == GL_POLYGON;
    const auto get_slot = [&](int earlier) {
        return static_cast<byte>(anchored && vertex == earlier ? anchor_slot : (vertex + 4 - earlier) % 4);
    };
    const byte a = get_slot(3), b = get_slot(2), c = get_slot(1), d = get_slot(0);
    const int count = vertex + 1;
    const auto step = [&](bool completes, shape kind, std::array<byte, 4> corners,
                          bool restart_stipple = true, word edges = 0b1111) {
        return assembly_step{
            {completes ? kind : shape::vertices_only, 0, restart_stipple, false, corners, edges},
            d,
            mode == GL_TRIANGLES || mode == GL_QUADS || mode == GL_POLYGON,
            static_cast<byte>(count < int{assembly_steps().size()} ? count : assembly_lead_in)};
    };
    switch (mode) {
        case GL_POINTS: return step(true, shape::point, {d, d, d, d});
        case GL_LINES: return step(count % 2 == 0, shape::line, {c, d, d, d});
        case GL_LINE_LOOP:
        case GL_LINE_STRIP: return step(count >= 2, shape::line, {c, d, d, d}, count == 2);
        case GL_TRIANGLES: return step(count % 3 == 0, shape::triangle, {b, c, d, d});
        case GL_TRIANGLE_STRIP:
            return step(count >= 3, shape::triangle, {count % 2 == 1 ? b : c, count % 2 == 1 ? c : b, d, d});
        case GL_TRIANGLE_FAN: return step(count >= 3, shape::triangle, {anchor_slot, c, d, d});
        case GL_QUADS: return step(count % 4 == 0, shape::quad, {a, b, c, d});
        case GL_QUAD_STRIP: return step(count >= 4 && count % 2 == 0, shape::quad, {c, a, b, d});
        default:
            return step(count >= 3, shape::polygon_part, {c, d, anchor_slot, anchor_slot}, count == 3,
                        count == 3 ? 0b101 : 0b001);
    }
}

inline constexpr auto assembly_table = [] {
    std::array<assembly_steps, GL_POLYGON + 1> table{};
    for (word mode = 0; mode < table.size(); ++mode) {
        for (word vertex = 0; vertex < table[mode].size(); ++vertex)
            table[mode][vertex] = get_assembly_step(mode, static_cast<int>(vertex));
    }
    return table;
}();

}  // namespace rastersim
