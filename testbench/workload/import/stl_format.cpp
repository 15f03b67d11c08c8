#include <glm/geometric.hpp>

#include "testbench/workload/import/model_format.h"
#include "testbench/workload/import/text_model.h"

namespace rastersim {
namespace {

class stl_format : public model_format {
public:
    stl_format(import_context& import, std::string_view content) : model_format(import) {
        crease_degrees = 0;
        // The header of a binary file may also start with "solid", but its triangle count has a zero byte.
        const std::string_view start = content.substr(0, 512);
        if (!start.contains("solid") || start.contains('\0')) return;
        recenter_vertices(rewritten_file.emplace(normalize_lines(content)), "vertex");
    }

    /// A facet's vertex order gives its normal too, and prevails where the stored one disagrees.
    source_vertices read_vertices(const aiMesh& mesh, const source_material& material,
                                  const node_transforms& transforms) const override {
        constexpr double min_cosine = 0.9;
        source_vertices vertices = model_format::read_vertices(mesh, material, transforms);
        for (std::size_t first = 0; first + 3 <= vertices.positions.size(); first += 3) {
            const glm::dvec3* corners = &vertices.positions[first];
            const glm::dvec3 facing = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
            const glm::dvec3 stored = vertices.normals[first];
            if (glm::dot(facing, stored) < min_cosine * glm::length(facing) * glm::length(stored))
                std::fill_n(&vertices.normals[first], 3, glm::vec3(0));
        }
        return vertices;
    }
};

}  // namespace

std::unique_ptr<model_format> open_stl(import_context& context, std::string_view content) {
    return std::make_unique<stl_format>(context, content);
}

}  // namespace rastersim
