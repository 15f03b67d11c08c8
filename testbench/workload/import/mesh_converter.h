#pragma once

#include "testbench/workload/import/bounding_box.h"
#include "testbench/workload/import/texture_loader.h"

namespace rastersim {

struct converted_mesh {
    /// Their transforms lead to the mesh's own coordinates.
    std::vector<model_part> parts;
    bounding_box bounds;
    bool is_in_world_space = false;
};

/// Turns meshes and their materials into fixed-function draws, whose vertices and textures it adds to a
/// model.
class mesh_converter {
public:
    mesh_converter(const aiScene& scene, const model_format& format, import_context& context, model& target)
        : scene_(scene),
          format_(format),
          context_(context),
          model_(target),
          textures_(scene, context, target.textures) {}

    converted_mesh convert_mesh(const aiMesh& mesh, const node_transforms& transforms);

private:
    source_material read_material(const aiMesh& mesh);
    model_part make_base_part(const source_material& material, const source_vertices& vertices);
    model_part make_emission_part(const source_material& material, const model_part& base);
    void set_tex_coords(const aiMesh& mesh, const texture_slot& slot, std::span<const unsigned> indices,
                        std::span<model_vertex> corners) const;

    const aiScene& scene_;
    const model_format& format_;
    import_context& context_;
    model& model_;
    texture_loader textures_;
};

}  // namespace rastersim
