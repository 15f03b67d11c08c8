#include "testbench/workload/import/mesh_converter.h"

#include <algorithm>
#include <format>
#include <glm/ext/matrix_transform.hpp>
#include <glm/packing.hpp>

#include "models/core/error.h"
#include "testbench/workload/import/mesh_vertices.h"

namespace rastersim {
namespace {

/// The vertex indices of the faces that have `corner_count` corners.
std::vector<unsigned> collect_indices(const aiMesh& mesh, unsigned corner_count) {
    std::vector<unsigned> indices;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices == corner_count) indices.append_range(std::span(face.mIndices, corner_count));
    }
    if (!indices.empty() && std::ranges::max(indices) >= mesh.mNumVertices)
        throw input_error(std::format("a face's vertex index must be less than {}, got {}", mesh.mNumVertices,
                                      std::ranges::max(indices)));
    return indices;
}

/// The slot whose coordinates and sampler the base pass uses.
const texture_slot& get_base_slot(const source_material& material) {
    return material.base_texture.image.empty() ? material.opacity_texture : material.base_texture;
}

texture_request make_base_request(const source_material& material) {
    const bool has_opacity_map = !material.opacity_texture.image.empty();
    const texture_slot& alpha_slot = has_opacity_map ? material.opacity_texture : material.base_texture;
    return {material.base_texture.image, material.alpha == alpha_mode::opaque ? "" : alpha_slot.image,
            has_opacity_map && alpha_slot.image != material.base_texture.image, false,
            get_base_slot(material).sampler};
}

}  // namespace

converted_mesh mesh_converter::convert_mesh(const aiMesh& mesh, const node_transforms& transforms) {
    const source_material material = read_material(mesh);
    source_vertices vertices = format_.read_vertices(mesh, material, transforms);
    if (material.alpha == alpha_mode::opaque) {
        for (glm::vec4& color : vertices.colors) color.a = 1;
    }
    converted_mesh result;
    result.is_in_world_space = vertices.is_in_world_space;
    for (const auto& [mode, corner_count] :
         {std::pair<word, unsigned>(GL_POINTS, 1), {GL_LINES, 2}, {GL_TRIANGLES, 3}}) {
        const std::vector<unsigned> indices = collect_indices(mesh, corner_count);
        if (indices.empty()) continue;
        bounding_box bounds;
        for (const unsigned index : indices) bounds.add(vertices.positions[index]);
        for (const glm::dvec3& corner : {bounds.low, bounds.high}) result.bounds.add(corner);
        // The machine transforms in single precision, which a large offset would exhaust.
        const glm::dvec3 offset = bounds.is_far_from_origin() ? bounds.get_center() : glm::dvec3(0);
        std::vector<model_vertex> corners;
        corners.reserve(indices.size());
        for (const unsigned index : indices)
            corners.push_back({vertices.positions[index] - offset,
                               vertices.normals[index],
                               {0, 0},
                               vertices.colors.empty() ? 0 : glm::packUnorm4x8(vertices.colors[index])});
        if (mode == GL_TRIANGLES && material.is_lit) generate_normals(corners, format_.crease_degrees);

        model_part part = make_base_part(material, vertices);
        part.mode = mode;
        part.transform = glm::translate(glm::dmat4(1), offset);
        part.center = bounds.get_center() - offset;
        part.is_lit = material.is_lit && std::ranges::any_of(corners, has_normal);
        const bool has_emissive_texture = !material.emissive_texture.image.empty();
        const bool needs_emission_pass = material.allows_emission_pass &&
                                         material.colors.emission != glm::vec3(0) &&
                                         (has_emissive_texture || part.material.texture >= 0 || !part.is_lit);
        if (needs_emission_pass || has_emissive_texture) part.material.emission = glm::vec3(0);
        set_tex_coords(mesh, get_base_slot(material), indices, corners);
        append_indexed(corners, part, model_);
        result.parts.push_back(part);
        if (!needs_emission_pass) continue;

        model_part emission = make_emission_part(material, part);
        if (has_emissive_texture) {
            set_tex_coords(mesh, material.emissive_texture, indices, corners);
            append_indexed(corners, emission, model_);
        }
        result.parts.push_back(emission);
    }
    return result;
}

/// Without the textures that the mesh cannot use.
source_material mesh_converter::read_material(const aiMesh& mesh) {
    source_material material = format_.read_material(scene_, mesh);
    if (material.is_lit && !material.allows_emission_pass && !material.emissive_texture.image.empty())
        context_.ignored_features.insert("emissive textures");
    for (texture_slot* slot :
         {&material.base_texture, &material.opacity_texture, &material.emissive_texture}) {
        if (slot->image.empty() || mesh.HasTextureCoords(slot->coordinate_set)) continue;
        context_.report("missing_texture_coordinates",
                        std::format("texture '{}' is not drawn on a mesh that lacks coordinate set {}",
                                    slot->image, slot->coordinate_set));
        if (slot == &material.emissive_texture) material.colors.emission = glm::vec3(0);
        slot->image.clear();
    }
    if (material.fallback_diffuse && !textures_.is_readable(material.base_texture.image))
        material.colors.diffuse = *material.fallback_diffuse;
    return material;
}

model_part mesh_converter::make_base_part(const source_material& material, const source_vertices& vertices) {
    model_part part;
    part.material = material.colors;
    part.culling = material.culling;
    part.has_colors = !vertices.colors.empty();
    if (material.alpha == alpha_mode::opaque) part.material.diffuse.a = 1;
    if (!get_base_slot(material).image.empty())
        part.material.texture = textures_.load_texture(make_base_request(material));

    const bool has_texture_alpha =
        part.material.texture >= 0 && model_.textures[part.material.texture].image.components == 4;
    const bool has_color_alpha =
        part.has_colors
            ? std::ranges::any_of(vertices.colors, [](const glm::vec4& color) { return color.a < 1; })
            : part.material.diffuse.a < 1;
    part.is_translucent =
        material.alpha == alpha_mode::blend || (material.alpha == alpha_mode::inferred && has_color_alpha);
    if (material.alpha == alpha_mode::mask || (has_texture_alpha && !part.is_translucent)) {
        // OpenGL clamps the reference to 1, which an opaque fragment would pass.
        part.alpha_function = material.alpha_cutoff > 1 ? GL_NEVER : GL_GEQUAL;
        part.alpha_reference = material.alpha_cutoff;
    }
    return part;
}

model_part mesh_converter::make_emission_part(const source_material& material, const model_part& base) {
    model_part part = base;
    part.is_emission_pass = true;
    part.is_lit = part.has_colors = false;
    part.alpha_function = GL_ALWAYS;
    part.material = {
        .diffuse = {material.colors.emission, base.is_translucent ? base.material.diffuse.a : 1}};
    const texture_slot& slot = material.emissive_texture;
    const texture_slot& base_slot = get_base_slot(material);
    const bool shares_coordinates =
        slot.image.empty() || (slot.coordinate_set == base_slot.coordinate_set &&
                               slot.transform == base_slot.transform && slot.sampler == base_slot.sampler);
    // No depth values confine this pass to a translucent part's coverage, so it takes the base texture's
    // alpha.
    texture_request request = base.is_translucent && base.material.texture >= 0 && shares_coordinates
                                  ? make_base_request(material)
                                  : texture_request{{}, {}, false, false, slot.sampler};
    request.color_image = slot.image;
    request.is_emissive = true;
    if (!request.color_image.empty() || !request.alpha_image.empty())
        part.material.texture = textures_.load_texture(request);
    return part;
}

void mesh_converter::set_tex_coords(const aiMesh& mesh, const texture_slot& slot,
                                    std::span<const unsigned> indices,
                                    std::span<model_vertex> corners) const {
    if (slot.image.empty()) return;
    const std::vector<glm::vec2> coordinates = format_.read_tex_coords(mesh, slot.coordinate_set);
    const glm::vec2 scale = get_coordinate_scale(slot.sampler);
    for (std::size_t i = 0; i < corners.size(); ++i)
        corners[i].tex_coord = glm::vec2(slot.transform * glm::vec3(coordinates[indices[i]], 1)) * scale;
}

}  // namespace rastersim
