#include <format>
#include <ranges>

#include "models/core/text.h"
#include "testbench/workload/import/material_library.h"
#include "testbench/workload/import/text_model.h"
#include "testbench/workload/trace/files.h"

namespace rastersim {
namespace {

class obj_format : public model_format {
public:
    obj_format(import_context& import, std::string_view content) : model_format(import) {
        std::string& text = rewritten_file.emplace(normalize_lines(content));
        std::set<bool> smoothing_states;
        for (const auto line : std::views::split(text, '\n')) {
            std::string_view operands(line);
            const std::string_view keyword = consume_word(operands);
            if (keyword == "s")
                smoothing_states.insert(!operands.starts_with("off") && !operands.starts_with('0'));
            if (keyword == "mtllib") {
                load_libraries(trimmed(operands));
                line[0] = '#';  // so that Assimp keeps only the materials' names
            }
        }
        if (smoothing_states == std::set{false}) crease_degrees = 0;
        recenter_vertices(text, "v");
    }

    source_material read_material(const aiScene& scene, const aiMesh& mesh) const override {
        const std::string name = trimmed(scene.mMaterials[mesh.mMaterialIndex]->GetName().C_Str());
        if (const auto found = materials_.find(name); found != materials_.end()) return found->second;
        if (name != AI_DEFAULT_MATERIAL_NAME && !loaded_paths_.empty() && !lacks_library_)
            context.report("missing_material",
                           std::format("no mtllib defines material '{}'; it is drawn grey", name));
        return {};
    }

    source_vertices read_vertices(const aiMesh& mesh, const source_material& material,
                                  const node_transforms& transforms) const override {
        source_vertices vertices = model_format::read_vertices(mesh, material, transforms);
        if (mesh.HasVertexColors(0))
            vertices.colors.resize(mesh.mNumVertices, {0, 0, 0, material.colors.diffuse.a});
        return vertices;
    }

private:
    /// `names` is one file name, which may contain spaces, or a list.
    void load_libraries(const std::string& names) {
        if (names.empty() || try_load_library(names)) return;
        if (const std::size_t end = lower_case(names).find(".mtl "); end != std::string::npos) {
            load_libraries(names.substr(0, end + 4));
            return load_libraries(trimmed(names.substr(end + 4)));
        }
        // A renamed pair of files still names its old library.
        if (try_load_library(context.path.stem().string() + ".mtl")) return;
        lacks_library_ = true;
        context.report(
            "missing_material",
            std::format("mtllib '{}' was not found; its materials are drawn grey and untextured", names));
    }

    bool try_load_library(const std::string& name) {
        const std::optional<std::string> path = context.find_file(name);
        if (path && loaded_paths_.insert(*path).second)
            parse_mtl(*path, read_input(*path), context, materials_);
        return path.has_value();
    }

    material_library materials_;
    std::set<std::string> loaded_paths_;
    bool lacks_library_ = false;
};

}  // namespace

std::unique_ptr<model_format> open_obj(import_context& context, std::string_view content) {
    return std::make_unique<obj_format>(context, content);
}

}  // namespace rastersim
