// The rules of glTF 2 that Assimp omits or gets wrong.
#include <algorithm>
#include <bit>
#include <format>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/packing.hpp>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "testbench/workload/import/gltf_document.h"
#include "testbench/workload/import/model_format.h"

namespace rastersim {
namespace {

using nlohmann::json;

template <int Length>
glm::vec<Length, double> read_vector(const json& object, const char* key, glm::vec<Length, double> value) {
    for (int i = 0; i < Length && object.contains(key); ++i) value[i] = object[key].at(i);
    return value;
}

word read_enumerant(const json& object, const char* key, std::initializer_list<word> default_then_others) {
    const word value = object.value(key, *default_then_others.begin());
    if (!std::ranges::contains(default_then_others, value))
        throw input_error(
            std::format("sampler {} must be one of {::d}, got {}", key, default_then_others, value));
    return value;
}

std::string decode_uri(std::string_view uri) {
    std::string path;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        const auto escaped =
            uri[i] == '%' && i + 2 < uri.size() ? try_parse<byte>(uri.substr(i + 1, 2), 16) : std::nullopt;
        path += escaped ? static_cast<char>(*escaped) : uri[i];
        if (escaped) i += 2;
    }
    return path;
}

void apply_morph_targets(const aiMesh& mesh, source_vertices& vertices) {
    // Assimp has added the base mesh to each target.
    for (const aiAnimMesh* target : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
        for (unsigned i = 0; i < mesh.mNumVertices && target->mWeight != 0; ++i) {
            if (target->HasPositions())
                vertices.positions[i] += to_glm(target->mVertices[i] - mesh.mVertices[i]) * target->mWeight;
            if (target->HasNormals())
                vertices.normals[i] += to_glm(target->mNormals[i] - mesh.mNormals[i]) * target->mWeight;
        }
    }
}

void apply_skin(const aiMesh& mesh, const node_transforms& transforms, source_vertices& vertices) {
    std::vector<glm::dmat4> matrices(mesh.mNumVertices, glm::dmat4(0));
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        const auto joint = transforms.find(bone->mName.C_Str());
        if (joint == transforms.end())
            throw input_error(std::format("skin joint node {} is not in the scene", bone->mName.C_Str()));
        const glm::dmat4 inverse_bind = to_glm(bone->mOffsetMatrix);
        const glm::dmat4 matrix =
            inverse_bind == glm::dmat4(0) ? joint->second : joint->second * inverse_bind;
        for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights))
            matrices.at(weight.mVertexId) += matrix * double{weight.mWeight};
    }
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
        const double weight_sum = matrices[i][3][3];  // Assimp does not scale integer weights to 1
        if (weight_sum <= 0) continue;
        const glm::dmat4 matrix = matrices[i] / weight_sum;
        vertices.positions[i] = matrix * glm::dvec4(vertices.positions[i], 1);
        vertices.normals[i] = glm::dvec3(vertices.normals[i]) * glm::inverse(glm::dmat3(matrix));
    }
    vertices.is_in_world_space = true;
}

class gltf_format : public model_format {
public:
    gltf_format(import_context& import, gltf_document document) : model_format(import) {
        document.prepare_for_assimp();
        rewritten_file = document.serialize();
        root_ = std::move(document.root);
        crease_degrees = 0;
        check_extensions();
    }

    source_material read_material(const aiScene& scene, const aiMesh& mesh) const override {
        source_material material = model_format::read_material(scene, mesh);
        const json& source = get_element("materials", get_primitive(mesh), "material");
        const json& glossy = get_member(source, "/extensions/KHR_materials_pbrSpecularGlossiness");
        const json& pbr = glossy.empty() ? get_member(source, "/pbrMetallicRoughness") : glossy;
        material.fallback_diffuse.reset();
        material.colors.diffuse =
            read_vector(pbr, glossy.empty() ? "baseColorFactor" : "diffuseFactor", glm::dvec4(1));
        complete_slot(material.base_texture,
                      get_member(pbr, glossy.empty() ? "/baseColorTexture" : "/diffuseTexture"));
        complete_slot(material.emissive_texture, get_member(source, "/emissiveTexture"));
        if (pbr.contains("metallicRoughnessTexture"))
            context.ignored_features.insert("metallic-roughness textures");

        const std::map<std::string, alpha_mode> modes{
            {"OPAQUE", alpha_mode::opaque}, {"MASK", alpha_mode::mask}, {"BLEND", alpha_mode::blend}};
        const std::string mode = source.value("alphaMode", "OPAQUE");
        if (!modes.contains(mode))
            throw input_error(std::format("alphaMode must be OPAQUE, MASK or BLEND, got {:?}", mode));
        material.alpha = modes.at(mode);
        material.alpha_cutoff = source.value("alphaCutoff", 0.5F);
        material.culling = source.value("doubleSided", false) ? cull_mode::none : cull_mode::back_faces;
        material.is_lit = !get_member(source, "/extensions").contains("KHR_materials_unlit");
        material.allows_emission_pass = material.is_lit;
        return material;
    }

    source_vertices read_vertices(const aiMesh& mesh, const source_material& material,
                                  const node_transforms& transforms) const override {
        source_vertices vertices = model_format::read_vertices(mesh, material, transforms);
        vertices.colors.clear();
        const bool has_alpha = get_attribute(mesh, "COLOR_0").value("type", "") == "VEC4";
        for (const aiColor4D& color :
             std::span(mesh.mColors[0], mesh.HasVertexColors(0) ? mesh.mNumVertices : 0))
            vertices.colors.push_back(material.colors.diffuse *
                                      glm::vec4(color.r, color.g, color.b, has_alpha ? color.a : 1));
        apply_morph_targets(mesh, vertices);
        if (mesh.HasBones()) apply_skin(mesh, transforms, vertices);
        report_dropped_faces(mesh);
        return vertices;
    }

    /// Assimp copies the bytes of integer coordinates into the first float unconverted.
    std::vector<glm::vec2> read_tex_coords(const aiMesh& mesh, unsigned set) const override {
        std::vector<glm::vec2> coordinates = model_format::read_tex_coords(mesh, set);
        const int type =
            get_attribute(mesh, std::format("TEXCOORD_{}", set)).value("componentType", GL_FLOAT);
        if (type == GL_FLOAT) return coordinates;
        for (glm::vec2& coordinate : coordinates) {
            const auto bits = std::bit_cast<word>(coordinate.x);
            coordinate =
                type == GL_UNSIGNED_BYTE ? glm::vec2(glm::unpackUnorm4x8(bits)) : glm::unpackUnorm2x16(bits);
            coordinate.y = 1 - coordinate.y;
        }
        return coordinates;
    }

    /// From the JSON, since Assimp's floats are too coarse for a node far from the origin.
    glm::dmat4 read_local_transform(const aiNode& node) const override {
        const std::optional<std::size_t> index = try_parse<std::size_t>(node.mName.C_Str());
        if (!index) return glm::dmat4(1);
        const json& source = root_.at("nodes").at(*index);
        if (source.contains("matrix"))
            return glm::make_mat4(source["matrix"].get<std::array<double, 16>>().data());
        const glm::dvec4 rotation = read_vector(source, "rotation", glm::dvec4(0, 0, 0, 1));
        return glm::translate(glm::dmat4(1), read_vector(source, "translation", glm::dvec3(0))) *
               glm::mat4_cast(glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z))) *
               glm::scale(glm::dmat4(1), read_vector(source, "scale", glm::dvec3(1)));
    }

private:
    void check_extensions() const {
        const std::set<json> supported{"KHR_draco_mesh_compression", "KHR_materials_pbrSpecularGlossiness",
                                       "KHR_materials_unlit", "KHR_texture_transform"};
        for (const json& name : get_member(root_, "/extensionsRequired")) {
            // Without a material or texture extension, the geometry is still right.
            if (!supported.contains(name) && name.dump().contains("mesh"))
                throw input_error(std::format(
                    "unsupported glTF extension {} in extensionsRequired; export without it", name.dump()));
        }
        for (const json& name : get_member(root_, "/extensionsUsed")) {
            if (name.is_string() && !supported.contains(name))
                context.ignored_features.insert(name.get<std::string>());
        }
    }

    /// The element of the top-level `array` whose index is `object[key]`, or an empty object.
    const json& get_element(const char* array, const json& object, std::string_view key) const {
        return get_member(root_,
                          std::format("/{}/{}", array, object.contains(key) ? object[key].dump() : "-"));
    }

    /// Assimp names a primitive "MESH", or "MESH-PRIMITIVE" if the mesh has several.
    const json& get_primitive(const aiMesh& mesh) const {
        std::string_view name = mesh.mName.C_Str();
        const json& primitives =
            root_.at("meshes").at(consume_number<std::size_t>(name).value()).at("primitives");
        return primitives.at(name.empty() ? 0 : try_parse<std::size_t>(name.substr(1)).value());
    }

    const json& get_attribute(const aiMesh& mesh, std::string_view semantic) const {
        return get_element("accessors", get_primitive(mesh).at("attributes"), semantic);
    }

    void complete_slot(texture_slot& slot, const json& texture_info) const {
        if (texture_info.empty()) return;
        slot.image = slot.image.empty() ? std::format("textures[{}].source", texture_info.value("index", 0))
                                        : decode_uri(slot.image);
        const json& sampler =
            get_element("samplers", get_element("textures", texture_info, "index"), "sampler");
        slot.sampler.min_filter =
            read_enumerant(sampler, "minFilter",
                           {GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST,
                            GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR});
        slot.sampler.mag_filter = read_enumerant(sampler, "magFilter", {GL_LINEAR, GL_NEAREST});

        const json& transform = get_member(texture_info, "/extensions/KHR_texture_transform");
        slot.coordinate_set = transform.value("texCoord", texture_info.value("texCoord", 0U));
        if (transform.empty()) return;
        const glm::dvec2 scale = read_vector(transform, "scale", glm::dvec2(1));
        const double angle = transform.value("rotation", 0.0);
        const glm::dmat3 matrix(glm::dvec3(std::cos(angle), -std::sin(angle), 0) * scale.x,
                                glm::dvec3(std::sin(angle), std::cos(angle), 0) * scale.y,
                                glm::dvec3(read_vector(transform, "offset", glm::dvec2(0)), 1));
        const glm::dmat3 flip_t(1, 0, 0, 0, -1, 0, 0, 1, 1);  // glTF's origin is the top left corner
        slot.transform = flip_t * matrix * flip_t;
    }

    /// Assimp silently drops a triangle with an index out of range.
    void report_dropped_faces(const aiMesh& mesh) const {
        const json& primitive = get_primitive(mesh);
        const unsigned triangle_count = get_element("accessors", primitive, "indices").value("count", 0U) / 3;
        if (primitive.value("mode", GL_TRIANGLES) == GL_TRIANGLES && mesh.mNumFaces < triangle_count)
            context.report(
                "dropped_primitives",
                std::format("{} of the {} triangles of mesh {} have an index out of range, and are not drawn",
                            triangle_count - mesh.mNumFaces, triangle_count, mesh.mName.C_Str()),
                true);
    }

    json root_;
};

}  // namespace

std::unique_ptr<model_format> open_gltf(import_context& context, std::string_view content) {
    gltf_document document(content);
    return document.is_version_2() ? std::make_unique<gltf_format>(context, std::move(document)) : nullptr;
}

}  // namespace rastersim
