#include "testbench/workload/generator.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <random>

#include "models/core/error.h"
#include "models/core/text.h"
#include "testbench/workload/emit.h"
#include "testbench/workload/generated_workload.h"
#include "testbench/workload/recipe.h"
#include "testbench/workload/screen_generator.h"

namespace rastersim {
namespace {

using glm::vec2;
using shape = recipe::shape;

/// By shape.
constexpr word generated_modes[] = {GL_POINTS,         GL_LINES, GL_LINE_STRIP, GL_TRIANGLES,
                                    GL_TRIANGLE_STRIP, GL_QUADS, GL_QUAD_STRIP, GL_POLYGON,
                                    GL_TRIANGLES,      GL_QUADS, GL_QUADS};

struct generated_vertex {
    vec2 flat;  ///< before it is turned and placed
    glm::vec3 position{0};
    glm::vec3 shading{0};  ///< a normal or a colour
    vec2 texel{0};
};

/// Draws shapes: a strip, a patch of grid or one independent primitive at a time.
class generator : public generated_workload {
public:
    generator(const std::string& spec, const recipe& requested)
        : generated_workload(spec),
          recipe_(requested),
          half_window_(vec2(requested.window.width, requested.window.height) / 2.0F),
          random_(requested.seed) {}

    std::optional<double> progress() const override {
        return (static_cast<double>(frame_) + share_drawn()) / static_cast<double>(recipe_.frames);
    }

private:
    bool make_some(command_sink& out) override {
        if (frame_ == recipe_.frames) return false;
        if (drawn_ == 0) {
            if (frame_ == 0) recipe_.set_up(out);
            if (recipe_.buffers) random_.seed(recipe_.seed);
            if (frame_ == 0 ? recipe_.clear_first : recipe_.clear_later)
                out.put(op::clear, recipe_.cleared_buffers);
        }
        if (drawn_ < recipe_.count) drawn_ += draw_shape(out);
        if (drawn_ == recipe_.count) {
            out.put(op::swap_buffers);
            drawn_ = 0;
            ++frame_;
        }
        return true;
    }

    double share_drawn() const { return drawn_ == 0 ? 0 : 1.0 * drawn_ / recipe_.count; }
    /// The standard's distributions differ between libraries; its engines do not.
    float uniform(float low, float high) {
        return low + (high - low) * static_cast<float>(random_() >> 8) * 0x1p-24F;
    }
    vec2 heading() {
        if (recipe_.aligned || recipe_.kind == shape::fill) return {1, 0};
        const float angle = uniform(0, static_cast<float>(full_turn));
        return {std::cos(angle), std::sin(angle)};
    }

    /// Returns how many primitives it drew.
    word draw_shape(command_sink& out) {
        if (recipe_.kind == shape::clear) {
            out.put(op::clear, recipe_.cleared_buffers);
            return 1;
        }
        vertices_.clear();
        ids_.clear();
        const word primitives = lay_out(recipe_.count - drawn_);
        choose_position();
        const word mode = generated_modes[static_cast<int>(recipe_.kind)];
        const bool independent = ids_.empty() && (mode == GL_POINTS || mode == GL_LINES ||
                                                  mode == GL_TRIANGLES || mode == GL_QUADS);
        if (!independent || drawn_ == 0) {
            out.put(op::begin, mode);
            if (recipe_.buffers) out.put(op::vertex_buffer, drawn_ + 1, 0, 0, drawn_ + 1);
        }
        for (const word id : ids_) {
            out.put(op::vertex_id, id);
            put(vertices_[id], out);
        }
        for (std::size_t i = 0; ids_.empty() && i < vertices_.size(); ++i) put(vertices_[i], out);
        if (!independent || drawn_ + primitives == recipe_.count) out.put(op::end);
        return primitives;
    }

    void add(float x, float y) { vertices_.push_back({{x, y}}); }

    /// Makes the shape's vertices, anticlockwise, and returns its number of primitives.
    word lay_out(word maximum) {
        const bool three_sided =
            recipe_.kind == shape::triangles || recipe_.kind == shape::tmesh || recipe_.kind == shape::grid;
        const auto side = static_cast<float>(std::sqrt(recipe_.area * (three_sided ? 2 : 1)));
        const float available_side = 2 * std::min(half_window_.x, half_window_.y) / std::max(side, 0.01F);
        // As many cells as fit the window at any angle.
        const auto cells = static_cast<word>(std::sqrt(std::max(available_side * available_side - 1, 1.0F)));
        switch (recipe_.kind) {
            case shape::points: add(0, 0); return 1;
            case shape::lines: return walk(1);
            case shape::line_strip: return walk(std::min(maximum, recipe_.strip));
            case shape::tmesh: return band(std::min({maximum, recipe_.strip, 2 * cells}) + 2, side) - 2;
            case shape::quad_strip:
                return band(2 * std::min({maximum, recipe_.strip, cells}) + 2, side) / 2 - 1;
            case shape::grid:
                return patch(maximum,
                             std::clamp(std::min(recipe_.strip / 2, static_cast<word>(available_side * 0.7F)),
                                        1U, 256U),
                             side);
            case shape::polygons: polygon(); return 1;
            default: break;
        }
        const vec2 size = recipe_.kind == shape::fill ? 2.0F * half_window_ : vec2(side);
        add(0, 0);
        add(size.x, 0);
        if (!three_sided) add(size.x, size.y);
        add(0, size.y);
        return 1;
    }

    /// Each line turns at random, and turns back where the strip would outgrow the window.
    word walk(word lines) {
        vec2 at(0);
        add(0, 0);
        for (word i = 0; i < lines; ++i) {
            vec2 step = heading() * static_cast<float>(recipe_.length);
            for (int axis = 0; axis < 2; ++axis) {
                if (std::abs(at[axis] + step[axis]) > half_window_[axis] - recipe_.width)
                    step[axis] = -step[axis];
            }
            at += step;
            add(at.x, at.y);
        }
        return lines;
    }

    word band(word vertices, float side) {
        for (word i = 0; i < vertices; ++i) add(side * static_cast<float>(i >> 1), i % 2 == 0 ? side : 0);
        return vertices;
    }

    word patch(word maximum, word cells, float side) {
        for (word row = 0; row <= cells; ++row) {
            for (word column = 0; column <= cells; ++column)
                add(side * static_cast<float>(column), side * static_cast<float>(row));
        }
        for (word cell = 0; cell < cells * cells; ++cell) {
            const word low = cell / cells * (cells + 1) + cell % cells;
            const word high = low + cells + 1;
            ids_.insert(ids_.end(), {low, low + 1, high, high, low + 1, high + 1});
        }
        const word triangles = std::min(maximum, 2 * cells * cells);
        ids_.resize(std::size_t{3} * triangles);
        return triangles;
    }

    void polygon() {
        const double step = full_turn / recipe_.sides;
        const double radius = std::sqrt(2 * recipe_.area / (recipe_.sides * std::sin(step)));
        for (word i = 0; i < recipe_.sides; ++i)
            add(static_cast<float>(radius * std::cos(i * step)),
                static_cast<float>(radius * std::sin(i * step)));
    }

    /// Turns the shape, moves it to a random position inside the window, and gives it depth and attributes.
    void choose_position() {
        const vec2 across = recipe_.has_area() ? heading() : vec2(1, 0);
        const vec2 up = vec2(-across.y, across.x) *
                        ((recipe_.cull || recipe_.two_side) && random_() % 2 == 0 ? -1.0F : 1.0F);
        vec2 low(HUGE_VALF);
        vec2 high(-HUGE_VALF);
        for (generated_vertex& vertex : vertices_) {
            const vec2 turned = across * vertex.flat.x + up * vertex.flat.y;
            vertex.position = {turned, 0};
            low = glm::min(low, turned);
            high = glm::max(high, turned);
        }
        const vec2 slack =
            recipe_.clipped
                ? half_window_
                : glm::max(half_window_ - (high - low + static_cast<float>(recipe_.width)) / 2.0F, 0.0F);
        const vec2 shift = vec2{uniform(-slack.x, slack.x), uniform(-slack.y, slack.y)} - (low + high) / 2.0F;
        const auto share = static_cast<float>(share_drawn());
        const float depth = recipe_.order == recipe::ordering::random          ? uniform(0, 1)
                            : recipe_.order == recipe::ordering::front_to_back ? share
                                                                               : 1 - share;
        const vec2 texel_origin = recipe_.texture ? vec2{uniform(0, 1), uniform(0, 1)} : vec2(0);
        for (generated_vertex& vertex : vertices_) {
            const vec2 on_window = vec2(vertex.position) + shift;
            // In perspective every shape leans the same way, so that their order holds at each pixel.
            const float lean =
                recipe_.perspective ? 1 - 0.2F * std::clamp(on_window.y / half_window_.y, -2.0F, 2.0F) : 1;
            const float distance = (2 + 5.5F * depth) / lean;
            vertex.position = {recipe_.perspective ? on_window * distance : on_window, -distance};
            vertex.texel =
                texel_origin + vertex.flat * static_cast<float>(recipe_.texel_scale / recipe_.texture_size);
            if (recipe_.lights > 0) {
                vertex.shading = glm::normalize(
                    glm::vec3{uniform(-0.7F, 0.7F), uniform(-0.7F, 0.7F), up.y * across.x < 0 ? -1 : 1});
            } else if (recipe_.gouraud) {
                vertex.shading = {uniform(0.1F, 1), uniform(0.1F, 1), uniform(0.1F, 1)};
            }
        }
    }

    void put(const generated_vertex& vertex, command_sink& out) const {
        if (recipe_.texture) out.put(op::tex_coord, vertex.texel.s, vertex.texel.t);
        for (word layer = 1; layer < recipe_.layers; ++layer)
            out.put(op::multi_tex_coord, GL_TEXTURE0 + layer, vertex.texel.t, vertex.texel.s);
        if (recipe_.lights > 0) {
            put_vector(out, op::normal, vertex.shading);
        } else if (recipe_.gouraud && recipe_.blend) {
            out.put(op::color, vertex.shading.r, vertex.shading.g, vertex.shading.b,
                    0.3F + vertex.shading.r / 2);
        } else if (recipe_.gouraud) {
            put_vector(out, op::color, vertex.shading);
        }
        put_vector(out, op::vertex, vertex.position);
    }

    recipe recipe_;
    vec2 half_window_;
    std::mt19937 random_;
    std::size_t frame_ = 0;
    word drawn_ = 0;
    std::vector<generated_vertex> vertices_;
    std::vector<word> ids_;
};

}  // namespace

std::unique_ptr<workload> open_generator(const std::string& spec, const planes_config& planes,
                                         std::optional<std::size_t> frames) try {
    const std::size_t colon = spec.find(':');
    const std::string text = colon == std::string::npos ? "" : spec.substr(colon + 1);
    const std::size_t comma = std::min(text.find(','), text.size());
    if (lower_case(text.substr(0, comma)) == "screen")
        return open_screen_generator(spec, text.substr(comma), planes, frames);
    return std::make_unique<generator>(spec, recipe(text, planes, frames));
} catch (const input_error& cause) {
    throw input_error(spec, cause.what());
}

}  // namespace rastersim
