#include "testbench/workload/import/mesh_vertices.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <ranges>
#include <unordered_map>

#include "testbench/workload/import/bounding_box.h"

namespace rastersim {
namespace {

/// Zero for a degenerate triangle.
glm::vec3 compute_face_normal(std::span<const model_vertex> corners) {
    const glm::dvec3 origin = corners[0].position;
    const glm::dvec3 normal =
        glm::cross(glm::dvec3(corners[1].position) - origin, glm::dvec3(corners[2].position) - origin);
    return std::isnormal(glm::length(normal)) ? glm::normalize(normal) : glm::dvec3(0);
}

/// A cell of a fine grid, and the index of a corner in it.
using cell_entry = std::pair<std::uint64_t, std::size_t>;

/// Sorted, so that corners whose positions differ only by rounding are adjacent.
std::vector<cell_entry> sort_by_position(std::span<const model_vertex> corners) {
    constexpr int bits = 20;
    bounding_box bounds;
    for (const model_vertex& corner : corners) bounds.add(corner.position);
    std::vector<cell_entry> entries;
    for (const model_vertex& corner : corners) {
        const glm::dvec3 cell =
            glm::round((glm::dvec3(corner.position) - bounds.low) / bounds.get_extent() * double{1 << bits});
        std::uint64_t key = 0;
        for (int axis = 0; axis < 3 && std::isfinite(cell[axis]); ++axis)
            key = key << (bits + 1) |
                  static_cast<std::uint64_t>(std::clamp(cell[axis], 0.0, double{1 << bits}));
        entries.emplace_back(key, entries.size());
    }
    std::ranges::sort(entries);
    return entries;
}

}  // namespace

bool has_normal(const model_vertex& vertex) {
    return std::isnormal(glm::length(glm::dvec3(vertex.normal)));
}

void generate_normals(std::span<model_vertex> corners, float crease_degrees) {
    if (std::ranges::all_of(corners, has_normal)) return;
    std::vector<glm::vec3> face_normals;
    for (std::size_t first = 0; first < corners.size(); first += 3)
        face_normals.push_back(compute_face_normal(corners.subspan(first, 3)));
    const auto set_normal = [&](std::size_t corner, const glm::vec3& sum) {
        // Adding 0 turns -0 into 0, so that equal vertices have equal bytes.
        if (!has_normal(corners[corner]))
            corners[corner].normal = sum == glm::vec3(0) ? glm::vec3(0, 0, 1) : glm::normalize(sum) + 0.0F;
    };
    if (crease_degrees == 0) {
        for (std::size_t corner = 0; corner < corners.size(); ++corner)
            set_normal(corner, face_normals[corner / 3]);
        return;
    }
    const float min_cosine = std::cos(glm::radians(crease_degrees));
    const std::vector<cell_entry> entries = sort_by_position(corners);
    const auto share_cell = [](const cell_entry& a, const cell_entry& b) { return a.first == b.first; };
    for (const auto group : std::views::chunk_by(entries, share_cell)) {
        // A sample of the neighbours keeps the apex of a fine cone from taking quadratic time.
        constexpr std::ptrdiff_t max_neighbors = 128;
        for (const cell_entry& entry : group) {
            const glm::vec3 own = face_normals[entry.second / 3];
            glm::vec3 sum(0);
            for (const cell_entry& neighbor :
                 std::views::stride(group, 1 + std::ssize(group) / max_neighbors)) {
                if (glm::dot(own, face_normals[neighbor.second / 3]) >= min_cosine)
                    sum += face_normals[neighbor.second / 3];
            }
            set_normal(entry.second, sum == glm::vec3(0) ? own : sum);
        }
    }
}

void append_indexed(std::span<const model_vertex> corners, model_part& part, model& target) {
    part.first_vertex = target.vertices.size();
    part.first_index = target.indices.size();
    part.index_count = corners.size();
    std::unordered_map<std::string_view, word> indices_by_bytes;
    for (const model_vertex& corner : corners) {
        const auto next_index = static_cast<word>(target.vertices.size() - part.first_vertex);
        const std::string_view bytes(reinterpret_cast<const char*>(&corner), sizeof corner);
        const word index = part.mode == GL_POINTS
                               ? next_index
                               : indices_by_bytes.try_emplace(bytes, next_index).first->second;
        if (index == next_index) target.vertices.push_back(corner);
        target.indices.push_back(index);
    }
}

}  // namespace rastersim
