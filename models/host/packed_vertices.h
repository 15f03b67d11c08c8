#pragma once

#include <vector>

#include "models/protocol/vertex_format.h"

namespace rastersim {

/// The vertices of one draw, if they all have the same attributes.
struct packed_vertices {
    std::vector<word> format;
    word vertex_words = 0;
    word count = 0;
    std::vector<word> words;    ///< `count` vertices, in the order of drawing
    std::vector<word> indices;  ///< their op::vertex_id operands, if they have them

    /// False if the vertices of `run` differ in their attributes, or it has no vertex.
    bool assign(std::span<const word> run);
};

}  // namespace rastersim
