#pragma once

#include <assimp/scene.h>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "testbench/workload/model.h"

namespace rastersim {

/// What one import has looked for, and what it has to report.
struct import_context {
    std::filesystem::path path;
    std::set<std::string> files;  ///< that were read, or looked for and missing
    std::set<std::string> ignored_features;
    diagnostic_list diagnostics;

    /// Looks for a file that the model names. Every path that is tried becomes an input.
    std::optional<std::string> find_file(std::string name);
    void report(const std::string& code, const std::string& message, bool invalidates = false);
};

struct texture_slot {
    std::string image;  ///< a file name, or "*N" for an embedded image; empty for no texture
    model_sampler sampler;
    unsigned coordinate_set = 0;
    glm::mat3 transform{1};  ///< of coordinates whose origin is the image's bottom left corner
};

enum class alpha_mode {
    opaque,
    mask,
    blend,
    inferred  ///< blended if the material or its vertex colours are translucent; a texture's alpha is a mask
};

/// A material in terms that all formats share.
struct source_material {
    model_material colors;
    std::optional<glm::vec4> fallback_diffuse;  ///< for when the base texture cannot be drawn
    texture_slot base_texture;
    texture_slot emissive_texture;
    texture_slot opacity_texture;
    alpha_mode alpha = alpha_mode::inferred;
    float alpha_cutoff = 0.3F;
    cull_mode culling = cull_mode::inherited;
    bool is_lit = true;
    bool allows_emission_pass = false;
};

/// The vertices of a mesh in its rest pose.
struct source_vertices {
    std::vector<glm::dvec3> positions;
    std::vector<glm::vec3> normals;  ///< zero where the file has none
    std::vector<glm::vec4> colors;   ///< empty if the file has none; they replace the diffuse colour
    bool is_in_world_space = false;
};

/// The global transform of each node, by name.
using node_transforms = std::map<std::string, glm::dmat4>;

/// The rules of a file format. This class takes Assimp's scene as it is; subclasses add what Assimp omits.
class model_format {
public:
    explicit model_format(import_context& import) : context(import) {}
    virtual ~model_format() = default;

    virtual source_material read_material(const aiScene& scene, const aiMesh& mesh) const;
    virtual source_vertices read_vertices(const aiMesh& mesh, const source_material& material,
                                          const node_transforms& transforms) const;
    virtual std::vector<glm::vec2> read_tex_coords(const aiMesh& mesh, unsigned set) const;
    virtual glm::dmat4 read_local_transform(const aiNode& node) const;

    /// What Assimp reads in place of the file.
    std::optional<std::string> rewritten_file;
    /// Generated normals are smoothed across edges up to this angle.
    float crease_degrees = 60;

protected:
    import_context& context;
};

/// Each throws input_error for a file that it cannot read. The first returns null for glTF 1.
std::unique_ptr<model_format> open_gltf(import_context& context, std::string_view content);
std::unique_ptr<model_format> open_obj(import_context& context, std::string_view content);
std::unique_ptr<model_format> open_stl(import_context& context, std::string_view content);
std::unique_ptr<model_format> open_ply(import_context& context, std::string_view content);

/// The reason to give when Assimp has failed with `assimp_error`: the format's name, if it is unsupported.
std::string describe_import_failure(const std::string& path, std::string assimp_error);

inline glm::vec3 to_glm(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}
glm::dmat4 to_glm(const aiMatrix4x4& rows);

}  // namespace rastersim
