#include "testbench/workload/host_library.h"

#include <glm/ext/matrix_transform.hpp>

#include "models/core/error.h"
#include "models/core/text.h"
#include "models/graphics/image/image_format.h"
#include "testbench/workload/emit.h"
#include "testbench/workload/model_drawer.h"
#include "testbench/workload/shapes.h"
#include "testbench/workload/trace/host_commands.h"

namespace rastersim {
namespace {

void put_rect(command_sink& out, float x1, float y1, float x2, float y2) {
    out.put(op::begin, GL_POLYGON);
    out.put(op::vertex, x1, y1);
    out.put(op::vertex, x2, y1);
    out.put(op::vertex, x2, y2);
    out.put(op::vertex, x1, y2);
    out.put(op::end);
}

void look_at(const command& next, command_sink& out) {
    const auto vector = [&](word first) {
        return glm::dvec3(next.f(first), next.f(first + 1), next.f(first + 2));
    };
    const glm::dvec3 direction = vector(3) - vector(0);
    if (glm::cross(direction, vector(6)) == glm::dvec3(0)) {
        throw input_error(
            std::format("look_at: center - eye must be nonzero and not parallel to up, got ({}) and up ({})",
                        join(std::array{direction.x, direction.y, direction.z}, " "),
                        join(std::array{next.f(6), next.f(7), next.f(8)}, " ")));
    }
    put_matrix(out, glm::lookAt(vector(0), vector(3), vector(6)));
}

void build_mipmaps(const command& next, command_sink& out) {
    const int components = image_format{next.u(4), next.u(5)}.pixel_bits() / 8;
    const auto* pixels = reinterpret_cast<const byte*>(next.words + 6);
    if (next.size == 6 || next.u(2) == 0 || next.u(3) == 0)
        throw input_error(
            std::format("build_2d_mipmaps: the image must have pixels, got size {}x{} with {} data words",
                        next.u(2), next.u(3), next.size - 6));
    const std::size_t bytes = std::size_t{next.u(2)} * next.u(3) * components;
    put_mipmaps(out, {next.i(2), next.i(3), components, {pixels, pixels + bytes}}, next.u(1), next.u(4));
}

}  // namespace

void host_library::run(const command& next, command_sink& out, command_sink& at_once) {
    switch (get_host_op(next)) {
        case host_op::rect: return put_rect(out, next.f(0), next.f(1), next.f(2), next.f(3));
        case host_op::perspective:
            if (next.f(0) <= 0 || next.f(0) >= 180)
                throw input_error(std::format(
                    "perspective: field of view must be greater than 0 and less than 180 degrees, got {}",
                    next.f(0)));
            return put_perspective(out, next.f(0), next.f(1), next.f(2), next.f(3));
        case host_op::ortho_2d:
            return out.put(op::ortho, next.f(0), next.f(1), next.f(2), next.f(3), -1.0, 1.0);
        case host_op::look_at: return look_at(next, out);
        case host_op::build_2d_mipmaps: return build_mipmaps(next, out);
        case host_op::texture_file: return put_mipmaps(out, byte_image::load(path_operand(next)));
        case host_op::model: return draw_model(path_operand(next), out, at_once);
        case host_op::quadric_texture: quadric_texture_ = next.u(0) != 0; return;
        default: break;
    }
    // What none of these knows is a command that has no effect.
    arrays_.execute(next, out);
    nurbs_.run(next, out, at_once);
    draw_shape(next, quadric_texture_, out, at_once);
}

void host_library::draw_model(const std::string& path, command_sink& out, command_sink& at_once) {
    auto known = models_.find(path);
    if (known == models_.end()) {
        known = models_.emplace(path, model::load(path)).first;
        model& loaded = known->second;
        files_.insert(loaded.files.begin(), loaded.files.end());
        loaded.first_texture = next_model_texture_;
        next_model_texture_ += static_cast<word>(loaded.textures.size());
        loaded.put_diagnostics(at_once);
        if (!loaded.textures.empty()) {
            at_once.put(op::push_attrib, GL_TEXTURE_BIT);
            loaded.put_textures(at_once);
            at_once.put(op::pop_attrib);
        }
    }
    out.put(op::push_attrib, GL_ALL_ATTRIB_BITS);
    for (model_drawer drawer(known->second); drawer.draw_batch(out);) {
    }
    out.put(op::pop_attrib);
}

}  // namespace rastersim
