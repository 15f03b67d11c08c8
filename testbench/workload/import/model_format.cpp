#include "testbench/workload/import/model_format.h"

#include <algorithm>
#include <format>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "models/core/text.h"

namespace rastersim {
namespace {

word convert_wrap_mode(aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Mirror  ? GL_MIRRORED_REPEAT
           : mode == aiTextureMapMode_Clamp ? GL_CLAMP_TO_EDGE
                                            : GL_REPEAT;
}

texture_slot read_texture_slot(const aiMaterial& material, aiTextureType type) {
    texture_slot slot;
    aiString name;
    aiTextureMapMode modes[3]{};
    if (material.GetTexture(type, 0, &name, nullptr, &slot.coordinate_set, nullptr, nullptr, modes) !=
        AI_SUCCESS)
        return {};
    if (name == aiString("$texture_dummy.bmp")) return {};  // Assimp's name for no skin
    slot.image = name.C_Str();
    slot.sampler.wrap_s = convert_wrap_mode(modes[0]);
    slot.sampler.wrap_t = convert_wrap_mode(modes[1]);
    return slot;
}

}  // namespace

std::optional<std::string> import_context::find_file(std::string name) {
    // Models often carry the path that a file had on their author's machine.
    std::ranges::replace(name, '\\', '/');
    if (name.starts_with("//")) name.erase(0, 2);  // Blender's mark of a relative path
    const std::filesystem::path relative = name;
    const std::filesystem::path directory = path.parent_path();
    for (const std::filesystem::path& candidate : {directory / relative, directory / relative.filename(),
                                                   directory / lower_case(relative.filename().string())}) {
        files.insert(candidate);
        if (std::error_code unreachable; is_regular_file(candidate, unreachable)) return candidate;
    }
    return std::nullopt;
}

void import_context::report(const std::string& code, const std::string& message, bool invalidates) {
    diagnostics.add({code, std::format("{}: {}", path.filename().string(), message), invalidates});
}

glm::dmat4 to_glm(const aiMatrix4x4& rows) {
    return glm::transpose(glm::make_mat4(rows[0]));
}

source_material model_format::read_material(const aiScene& scene, const aiMesh& mesh) const {
    if (mesh.mMaterialIndex >= scene.mNumMaterials) return {};
    const aiMaterial& source = *scene.mMaterials[mesh.mMaterialIndex];
    const auto get_color = [&](const char* key, unsigned type, unsigned index, float absent) {
        aiColor3D value(absent, absent, absent);
        source.Get(key, type, index, value);
        return glm::vec3(value.r, value.g, value.b);
    };
    source_material material;
    material.base_texture = read_texture_slot(source, aiTextureType_DIFFUSE);
    material.emissive_texture = read_texture_slot(source, aiTextureType_EMISSIVE);
    if (!mesh.HasTextureCoords(material.base_texture.coordinate_set))
        material.base_texture.coordinate_set = 0;
    for (const auto& [type, name] : {std::pair(aiTextureType_NORMALS, "normal textures"),
                                     {aiTextureType_HEIGHT, "bump textures"},
                                     {aiTextureType_SPECULAR, "specular textures"},
                                     {aiTextureType_LIGHTMAP, "occlusion textures"},
                                     {aiTextureType_OPACITY, "opacity textures"}}) {
        if (source.GetTextureCount(type) > 0) context.ignored_features.insert(name);
    }

    model_material& colors = material.colors;
    float opacity = 1;
    float strength = 1;
    source.Get(AI_MATKEY_OPACITY, opacity);
    source.Get(AI_MATKEY_SHININESS, colors.shininess);
    source.Get(AI_MATKEY_SHININESS_STRENGTH, strength);
    const glm::vec3 diffuse = get_color(AI_MATKEY_COLOR_DIFFUSE, 0);
    // Many importers give black for no colour, and exporters disagree on whether an opacity of 0 is opaque.
    colors.diffuse = {diffuse == glm::vec3(0) ? glm::vec3(colors.diffuse) : diffuse,
                      opacity > 0 ? std::min(opacity, 1.0F) : 1};
    if (!material.base_texture.image.empty())
        material.fallback_diffuse = std::exchange(colors.diffuse, {1, 1, 1, colors.diffuse.a});
    colors.shininess = colors.shininess > 0 ? std::min(colors.shininess, 128.0F) : 0;
    if (colors.shininess >= 1)
        colors.specular = get_color(AI_MATKEY_COLOR_SPECULAR, 0.2F) * std::min(strength, 1.0F);
    colors.emission = get_color(AI_MATKEY_COLOR_EMISSIVE, 0);
    return material;
}

source_vertices model_format::read_vertices(const aiMesh& mesh, const source_material& material,
                                            const node_transforms& /*transforms*/) const {
    source_vertices vertices;
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
        vertices.positions.emplace_back(to_glm(mesh.mVertices[i]));
        vertices.normals.push_back(mesh.HasNormals() ? to_glm(mesh.mNormals[i]) : glm::vec3(0));
    }
    // Many importers fill in black for no colour.
    const std::span colors(mesh.mColors[0], mesh.HasVertexColors(0) ? mesh.mNumVertices : 0);
    if (std::ranges::all_of(colors, &aiColor4D::IsBlack)) return vertices;
    for (const aiColor4D& color : colors)
        vertices.colors.emplace_back(color.r, color.g, color.b, material.colors.diffuse.a);
    return vertices;
}

std::vector<glm::vec2> model_format::read_tex_coords(const aiMesh& mesh, unsigned set) const {
    std::vector<glm::vec2> coordinates;
    for (const aiVector3D& coordinate : std::span(mesh.mTextureCoords[set], mesh.mNumVertices))
        coordinates.emplace_back(coordinate.x, coordinate.y);
    return coordinates;
}

glm::dmat4 model_format::read_local_transform(const aiNode& node) const {
    return to_glm(node.mTransformation);
}

}  // namespace rastersim
