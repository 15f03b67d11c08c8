#include "testbench/workload/import/model_import.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <format>
#include <glm/ext/matrix_transform.hpp>

#include "models/core/error.h"
#include "models/core/text.h"
#include "testbench/workload/import/mesh_converter.h"
#include "testbench/workload/trace/files.h"

namespace rastersim {
namespace {

/// Records every path that Assimp looks for, and serves the rewritten model file.
class recording_io_system : public Assimp::DefaultIOSystem {
public:
    recording_io_system(import_context& context, const model_format& format)
        : context_(context), format_(format) {}

    bool Exists(const char* path) const override {
        context_.files.insert(path);
        return DefaultIOSystem::Exists(path);
    }
    Assimp::IOStream* Open(const char* path, const char* mode) override {
        context_.files.insert(path);
        const std::optional<std::string>& content = format_.rewritten_file;
        if (!content || path != context_.path) return DefaultIOSystem::Open(path, mode);
        return new Assimp::MemoryIOStream(reinterpret_cast<const byte*>(content->data()), content->size());
    }

private:
    import_context& context_;
    const model_format& format_;
};

/// Assimp refuses a mesh with no faces, which is how most files store a point cloud.
void add_point_faces(aiMesh& mesh) {
    if (mesh.mNumFaces > 0) return;
    mesh.mNumFaces = mesh.mNumVertices;
    mesh.mFaces = new aiFace[mesh.mNumFaces];
    mesh.mPrimitiveTypes = aiPrimitiveType_POINT;
    for (unsigned i = 0; i < mesh.mNumFaces; ++i) {
        mesh.mFaces[i].mNumIndices = 1;
        mesh.mFaces[i].mIndices = new unsigned[1]{i};
    }
}

class model_importer {
public:
    explicit model_importer(const std::string& path) { context_.path = path; }

    model import_file() try {
        open_format();
        read_scene();
        add_instances(*scene_->mRootNode, glm::dmat4(1));
        const bool has_instances = !instances_.empty();
        for (unsigned i = 0; !has_instances && i < scene_->mNumMeshes; ++i)
            instances_.emplace_back(i, glm::dmat4(1));
        add_parts();
        fit_unit_sphere();
        if (scene_->HasAnimations()) context_.ignored_features.insert("animation");
        if (!context_.ignored_features.empty())
            context_.report("ignored_feature", "not drawn: " + join(context_.ignored_features, ", "));
        model_.files.assign_range(context_.files);
        model_.diagnostics = context_.diagnostics;
        return std::move(model_);
    } catch (const input_error& cause) {
        const std::string reason = describe_import_failure(context_.path, cause.what());
        if (!is_gltf1_ || reason.starts_with("unsupported")) throw input_error(reason);
        throw input_error(
            "unsupported format: glTF 1, which Assimp reads only in part; convert it to glTF 2 (" + reason +
            ")");
    }

private:
    void open_format() {
        const std::map<std::string, decltype(&open_obj)> readers{{".gltf", open_gltf}, {".glb", open_gltf},
                                                                 {".vrm", open_gltf},  {".obj", open_obj},
                                                                 {".stl", open_stl},   {".ply", open_ply}};
        if (const auto reader = readers.find(get_extension(context_.path)); reader != readers.end()) {
            format_ = reader->second(context_, read_input(context_.path));
            is_gltf1_ = !format_;
        }
        if (!format_) format_ = std::make_unique<model_format>(context_);
    }

    void read_scene() {
        importer_.SetIOHandler(new recording_io_system(context_, *format_));
        scene_ = importer_.ReadFile(context_.path, 0);
        if (scene_ != nullptr) {
            if (!scene_->HasMeshes())
                throw input_error("the model has nothing to draw: its scene has 0 meshes");
            for (aiMesh* mesh : std::span(scene_->mMeshes, scene_->mNumMeshes)) add_point_faces(*mesh);
            const unsigned coordinate_steps =
                format_->rewritten_file ? 0 : aiProcess_GenUVCoords | aiProcess_TransformUVCoords;
            scene_ = importer_.ApplyPostProcessing(aiProcess_Triangulate | coordinate_steps);
        }
        if (scene_ != nullptr) return;
        if (importer_.GetErrorString() == std::string(std::bad_alloc().what())) throw std::bad_alloc();
        throw input_error(importer_.GetErrorString());
    }

    void add_instances(const aiNode& node, const glm::dmat4& parent_transform) {
        const glm::dmat4 transform = parent_transform * format_->read_local_transform(node);
        transforms_[node.mName.C_Str()] = transform;
        for (const unsigned mesh_index : std::span(node.mMeshes, node.mNumMeshes))
            instances_.emplace_back(mesh_index, transform);
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
            if (child != nullptr) add_instances(*child, transform);
        }
    }

    void add_parts() {
        mesh_converter converter(*scene_, *format_, context_, model_);
        std::map<unsigned, converted_mesh> meshes;
        for (const auto& [mesh_index, transform] : instances_) {
            if (mesh_index >= scene_->mNumMeshes)
                throw input_error(std::format("a node's mesh index must be less than {}, got {}",
                                              scene_->mNumMeshes, mesh_index));
            if (!meshes.contains(mesh_index))
                meshes[mesh_index] = converter.convert_mesh(*scene_->mMeshes[mesh_index], transforms_);
            const converted_mesh& mesh = meshes[mesh_index];
            for (model_part part : mesh.parts) {
                if (!mesh.is_in_world_space) part.transform = transform * part.transform;
                model_.parts.push_back(part);
            }
            if (!mesh.is_in_world_space && mesh.bounds.is_far_from_origin())
                record_rounding_step(mesh.bounds, transform);
        }
    }

    void record_rounding_step(const bounding_box& bounds, const glm::dmat4& transform) {
        for (int axis = 0; axis < 3; ++axis) {
            const auto coordinate = static_cast<float>(std::abs(bounds.get_center()[axis]));
            const double step =
                (std::nextafter(coordinate, HUGE_VALF) - coordinate) * glm::length(transform[axis]);
            if (step > max_rounding_step_)
                std::tie(max_rounding_step_, coarsest_coordinate_) = std::pair(step, coordinate);
        }
    }

    void fit_unit_sphere() {
        constexpr double min_steps_in_radius = 256;  // a step is then under a pixel in the default window
        bounding_box bounds;
        model_.for_each_position([&](const glm::dvec3& position) { bounds.add(position); });
        if (bounds.is_empty())
            throw input_error("the model has nothing to draw: no primitive has a finite vertex");
        const glm::dvec3 center = bounds.get_center();
        double radius = 0;
        model_.for_each_position(
            [&](const glm::dvec3& position) { radius = std::max(radius, glm::distance(position, center)); });
        if (radius == 0 && !std::ranges::contains(model_.parts, word{GL_POINTS}, &model_part::mode))
            throw input_error(
                std::format("the model has nothing to draw: at float precision all its vertices are at one "
                            "point, ({:g}, {:g}, {:g})",
                            center.x, center.y, center.z));
        if (radius > 0 && radius < min_steps_in_radius * max_rounding_step_)
            throw input_error(
                std::format("float precision is too coarse: coordinates near {} have steps of {:.3g}, and "
                            "the model's radius is {:.3g}; move the model to the origin",
                            format_number(coarsest_coordinate_), max_rounding_step_, radius));
        const glm::dmat4 fit =
            glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(radius > 0 ? 1 / radius : 1)), -center);
        for (model_part& part : model_.parts) part.transform = fit * part.transform;
    }

    import_context context_;
    std::unique_ptr<model_format> format_;
    bool is_gltf1_ = false;
    Assimp::Importer importer_;
    const aiScene* scene_ = nullptr;
    node_transforms transforms_;
    std::vector<std::pair<unsigned, glm::dmat4>> instances_;  ///< mesh index and global transform
    double max_rounding_step_ = 0;                            ///< between adjacent floats, in world units
    float coarsest_coordinate_ = 0;
    model model_;
};

}  // namespace

model import_model(const std::string& path) {
    return model_importer(path).import_file();
}

}  // namespace rastersim
