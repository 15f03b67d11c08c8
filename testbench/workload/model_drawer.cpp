#include "testbench/workload/model_drawer.h"

#include <algorithm>
#include <glm/matrix.hpp>

#include "testbench/opengl/buffer_ids.h"
#include "testbench/workload/emit.h"

namespace rastersim {
namespace {

constexpr std::size_t indices_per_batch = 768;

void put_material(command_sink& out, const model_material& material) {
    const auto put_color = [&](word name, const glm::vec3& color, float alpha) {
        out.put(op::material, GL_FRONT_AND_BACK, name, color.r, color.g, color.b, alpha);
    };
    put_color(GL_AMBIENT_AND_DIFFUSE, material.diffuse, material.diffuse.a);
    put_color(GL_SPECULAR, material.specular, 1);
    put_color(GL_EMISSION, material.emission, 1);
    out.put(op::material, GL_FRONT_AND_BACK, GL_SHININESS, material.shininess);
}

bool is_mirrored(const model_part& part) {
    return glm::determinant(glm::dmat3(part.transform)) < 0;
}

bool is_blended(const model_part& part) {
    return part.is_translucent || part.is_emission_pass;
}

/// A sort key must not be NaN.
double get_height(const glm::dvec4& axis, const glm::dvec4& position) {
    const double height = glm::dot(axis, position);
    return std::isfinite(height) ? height : 0;
}

}  // namespace

model_drawer::model_drawer(const model& source, const glm::dvec3& to_eye)
    : model_(source), to_eye_(to_eye, 0) {
    for (const model_part& part : model_.parts) order_.push_back(&part);
    std::ranges::stable_sort(order_, {}, [this](const model_part* part) {
        return part->is_translucent ? get_height(to_eye_, part->transform * glm::dvec4(part->center, 1))
                                    : -HUGE_VAL;
    });
}

bool model_drawer::draw_batch(command_sink& out) {
    if (part_index_ == order_.size()) return false;
    const model_part& part = *order_[part_index_];
    if (pending_indices_.empty()) begin_part(part, out);
    const std::size_t batch_size = std::min(pending_indices_.size(), indices_per_batch);
    for (const word index : pending_indices_.first(batch_size)) {
        const model_vertex& vertex = model_.vertices[part.first_vertex + index];
        if (part.mode != GL_POINTS) out.put(op::vertex_id, index);
        if (part.has_colors) out.put(op::color_packed, vertex.color);
        if (part.material.texture >= 0) put_coordinates(part, vertex, out);
        if (part.is_lit) put_vector(out, op::normal, vertex.normal);
        put_vector(out, op::vertex, vertex.position);
    }
    pending_indices_ = pending_indices_.subspan(batch_size);
    if (pending_indices_.empty()) {
        out.put(op::end);
        out.put(op::pop_matrix);
        if (is_blended(part)) out.put(op::pop_attrib);
        ++part_index_;
    }
    return true;
}

void model_drawer::put_coordinates(const model_part& part, const model_vertex& vertex,
                                   command_sink& out) const {
    if (model_.layer_count == 0) return out.put(op::tex_coord, vertex.tex_coord.s, vertex.tex_coord.t);
    // An oblique projection, so that no face along the model's axes gets a constant coordinate.
    const glm::dvec4 position = part.transform * glm::dvec4(vertex.position, 1);
    const glm::vec2 detail(position.x + 0.6 * position.z, position.y + 0.8 * position.z);
    const glm::vec2 base = model_.is_detail_texture(part.material.texture) ? detail : vertex.tex_coord;
    out.put(op::tex_coord, base.s, base.t);
    for (word layer = 1; layer < model_.layer_count; ++layer) {
        const glm::vec2 shifted = detail + 0.15F * static_cast<float>(layer);
        out.put(op::multi_tex_coord, GL_TEXTURE0 + layer, shifted.s, shifted.t);
    }
}

void model_drawer::begin_part(const model_part& part, command_sink& out) {
    pending_indices_ = model_.get_indices(part);
    if (part.is_translucent && part.mode == GL_TRIANGLES) sort_triangles(part);
    put_state(part, out);
    if (is_blended(part)) {
        out.put(op::push_attrib, GL_DEPTH_BUFFER_BIT);
        out.put(op::depth_mask, GL_FALSE);
        // Only the fragments that the first pass wrote.
        if (!part.is_translucent) out.put(op::depth_func, GL_EQUAL);
    }
    out.put(op::push_matrix);
    put_matrix(out, part.transform);
    out.put(op::begin, part.mode);
    if (!model_.uses_buffers) return;
    // The instances of a mesh share its buffers, unless their attributes or their order of triangles differ.
    const std::uint64_t instance = &part - model_.parts.data() + 1;
    const word buffer =
        opengl::hash_buffer_id(0, {part.first_vertex, part.mode, part.is_lit, part.has_colors,
                                   part.material.texture >= 0, model_.layer_count > 0 ? instance : 0});
    const word index_buffer =
        opengl::hash_buffer_id(0, {part.first_index, part.is_translucent ? instance : 0});
    out.put(op::vertex_buffer, buffer, 0, 0, index_buffer);
}

void model_drawer::sort_triangles(const model_part& part) {
    const glm::dvec4 axis = to_eye_ * part.transform;
    std::vector<std::pair<double, std::size_t>> heights_and_offsets;
    for (std::size_t offset = 0; offset < pending_indices_.size(); offset += 3) {
        glm::dvec3 sum(0);
        for (const word index : pending_indices_.subspan(offset, 3))
            sum += model_.vertices[part.first_vertex + index].position;
        heights_and_offsets.emplace_back(get_height(axis, {sum, 0}), offset);
    }
    std::ranges::sort(heights_and_offsets);
    sorted_indices_.clear();
    for (const auto& triangle : heights_and_offsets)
        sorted_indices_.append_range(pending_indices_.subspan(triangle.second, 3));
    pending_indices_ = sorted_indices_;
}

/// Sends only the state that differs from the previous part, since each change costs the machine time.
void model_drawer::put_state(const model_part& part, command_sink& out) const {
    const model_part* previous = part_index_ == 0 ? nullptr : order_[part_index_ - 1];
    const auto has_changed = [&](auto property) {
        return previous == nullptr || std::invoke(property, part) != std::invoke(property, *previous);
    };
    const auto set_capability = [&](word capability, auto is_enabled) {
        if (has_changed(is_enabled))
            out.put(std::invoke(is_enabled, part) ? op::enable : op::disable, capability);
    };
    if (previous == nullptr) out.put(op::enable, GL_NORMALIZE);
    set_capability(GL_LIGHTING, &model_part::is_lit);
    set_capability(GL_COLOR_MATERIAL, &model_part::has_colors);
    set_capability(GL_TEXTURE_2D, [](const model_part& each) { return each.material.texture >= 0; });
    set_capability(GL_ALPHA_TEST, [](const model_part& each) { return each.alpha_function != GL_ALWAYS; });
    set_capability(GL_BLEND, is_blended);
    if (part.alpha_function != GL_ALWAYS &&
        (has_changed(&model_part::alpha_function) || has_changed(&model_part::alpha_reference)))
        out.put(op::alpha_func, part.alpha_function, part.alpha_reference);
    if (is_blended(part) && (has_changed(is_blended) || has_changed(&model_part::is_emission_pass)))
        out.put(op::blend_func, GL_SRC_ALPHA, part.is_emission_pass ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
    if (has_changed(&model_part::culling) && part.culling == cull_mode::back_faces) {
        out.put(op::enable, GL_CULL_FACE);
        out.put(op::cull_face, GL_BACK);
    } else if (has_changed(&model_part::culling) && part.culling == cull_mode::none) {
        out.put(op::disable, GL_CULL_FACE);
        out.put(op::light_model, GL_LIGHT_MODEL_TWO_SIDE, 1.0);
    }
    if (has_changed(is_mirrored)) out.put(op::front_face, is_mirrored(part) ? GL_CW : GL_CCW);
    const model_material& material = part.material;
    if (has_changed(&model_part::material) || previous->has_colors) {
        put_material(out, material);
        if (material.texture >= 0)
            out.put(op::bind_texture, GL_TEXTURE_2D,
                    model_.first_texture + static_cast<word>(material.texture));
    }
    if (!part.is_lit && !part.has_colors)
        out.put(op::color, material.diffuse.r, material.diffuse.g, material.diffuse.b, material.diffuse.a);
}

}  // namespace rastersim
