#pragma once

#include "testbench/workload/import/model_format.h"

namespace rastersim {

using material_library = std::map<std::string, source_material>;

/// Adds the materials of an MTL file. Assimp's reader cannot tell an absent value from its default, and drops
/// the options of texture maps. Throws input_error, starting with `name` and the line.
void parse_mtl(const std::string& name, std::string_view text, import_context& context,
               material_library& materials);

}  // namespace rastersim
