#pragma once

#include "testbench/workload/model.h"

namespace rastersim {

bool has_normal(const model_vertex& vertex);

/// Gives a normal to each vertex of a triangle list that has none: the mean normal of the triangles at its
/// position that are within `crease_degrees` of its own.
void generate_normals(std::span<model_vertex> corners, float crease_degrees);

/// Appends the distinct vertices to the model, with an index for each corner, and sets the ranges of `part`.
void append_indexed(std::span<const model_vertex> corners, model_part& part, model& target);

}  // namespace rastersim
