#include "testbench/opengl/evaluator.h"

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include "models/core/text.h"
#include "testbench/opengl/gl_error.h"

namespace rastersim::opengl {
namespace {

constexpr GLenum surface_offset = GL_MAP2_COLOR_4 - GL_MAP1_COLOR_4;

/// The Bernstein polynomials of one order at `t`, and their derivatives.
struct bezier_weights {
    std::array<double, evaluator_map::max_order> value{1};
    std::array<double, evaluator_map::max_order> slope{};

    bezier_weights(int order, double t) {
        for (int degree = 1; degree < order; ++degree) {
            for (int i = degree; i >= 0; --i) {
                const double before = i > 0 ? value[i - 1] : 0;
                slope[i] = degree * (before - value[i]);
                value[i] = t * before + (1 - t) * value[i];
            }
        }
    }
};

}  // namespace

int evaluator_map::get_component_count(GLenum target) {
    constexpr std::array<int, kinds> counts{4, 1, 3, 1, 2, 3, 4, 3, 4};
    const GLenum number = target - (is_surface(target) ? GL_MAP2_COLOR_4 : GL_MAP1_COLOR_4);
    return number < counts.size() ? counts[number] : 0;
}

evaluator_map evaluator_map::create(GLenum target, bool for_surface, axis u, axis v, typed_array points) {
    const int component_count = get_component_count(target);
    require_enumerant(component_count != 0 && is_surface(target) == for_surface, "target", target);
    if (!for_surface) v = {0, 1, component_count, 1};
    for (const auto& [name, range] : {std::pair('u', u), std::pair('v', v)}) {
        const std::string prefix = for_surface ? std::string{name, '_'} : "";
        require(range.start != range.end, GL_INVALID_VALUE, "{0}1 and {0}2 must differ, got {1} for both",
                name, format_number(range.start));
        require_at_least(prefix + "stride", range.stride, component_count);
        require_range(prefix + "order", range.order, 1, max_order);
    }
    const std::int64_t value_count = (u.order - 1) * u.stride + (v.order - 1) * v.stride + component_count;
    require(points.size == typed_array::unknown_size || points.size >= value_count, GL_INVALID_VALUE,
            "points must have {} values for these orders and strides, got {}", value_count, points.size);

    evaluator_map result{
        {static_cast<int>(u.order), static_cast<int>(v.order)}, {u.start, u.end, v.start, v.end}, {}};
    for (int i = 0; i < u.order; ++i) {
        for (int j = 0; j < v.order; ++j) {
            for (int k = 0; k < component_count; ++k)
                result.points.push_back(static_cast<float>(points[i * u.stride + j * v.stride + k]));
        }
    }
    return result;
}

void evaluator::validate_grid(std::int64_t u_segments, std::int64_t v_segments) {
    require_at_least("u_segments", u_segments, 1);
    require_at_least("v_segments", v_segments, 1);
}

evaluator::evaluator(const current_attributes& current, command_sink& out) : current_(current), out_(out) {
    for (GLenum target = GL_MAP1_COLOR_4; target <= GL_MAP1_VERTEX_4; ++target) {
        std::vector<float>& point = get_map(target).points;
        point.assign(evaluator_map::get_component_count(target), target <= GL_MAP1_INDEX ? 1 : 0);
        if (point.size() == 4 || target == GL_MAP1_NORMAL) point.back() = 1;
        get_map(target + surface_offset).points = point;
    }
}

std::size_t evaluator::get_map_index(GLenum target) {
    return evaluator_map::is_surface(target) ? target - GL_MAP2_COLOR_4 + evaluator_map::kinds
                                             : target - GL_MAP1_COLOR_4;
}

GLenum evaluator::find_enabled_target(bool surface, std::initializer_list<GLenum> curve_targets) const {
    for (GLenum target : curve_targets) {
        if (surface) target += surface_offset;
        if (enabled_[get_map_index(target)]) return target;
    }
    return 0;
}

void evaluator::charge_host() {
    if (work_ != 0) out_.put(op::host_work, std::exchange(work_, 0));
}

evaluator::sample evaluator::evaluate(GLenum target, double u, double v) {
    const evaluator_map& source = get_map(target);
    const int components = evaluator_map::get_component_count(target);
    const auto& domain = source.domain;
    const bezier_weights across(source.orders[0], (u - domain[0]) / (domain[1] - domain[0]));
    const bezier_weights up(source.orders[1], (v - domain[2]) / (domain[3] - domain[2]));
    sample result;
    std::fill_n(result.value.begin(), components, 0);
    const float* point = source.points.data();
    for (int i = 0; i < source.orders[0]; ++i) {
        for (int j = 0; j < source.orders[1]; ++j) {
            for (int k = 0; k < components; ++k, ++point) {
                result.value[k] += across.value[i] * up.value[j] * *point;
                result.along_u[k] += across.slope[i] * up.value[j] * *point;
                result.along_v[k] += across.value[i] * up.slope[j] * *point;
            }
        }
    }
    work_ += 2 * source.points.size();
    return result;
}

void evaluator::send_vertex(bool surface, double u, double v) {
    const GLenum positions = find_enabled_target(surface, {GL_MAP1_VERTEX_4, GL_MAP1_VERTEX_3});
    if (positions == 0) return;
    current_attributes evaluated = current_;
    const auto send = [&](op code, const four_values& values, word count) {
        const word words[] = {to_word(values[0]), to_word(values[1]), to_word(values[2]), to_word(values[3])};
        evaluated.apply({code, count, words});
        out_.write({code, count, words});
    };
    const auto send_map = [&](op code, std::initializer_list<GLenum> targets) {
        const GLenum source = find_enabled_target(surface, targets);
        if (source != 0) send(code, evaluate(source, u, v).value, evaluator_map::get_component_count(source));
    };

    const sample at = evaluate(positions, u, v);
    send_map(op::color, {GL_MAP1_COLOR_4});
    send_map(op::index, {GL_MAP1_INDEX});
    send_map(op::tex_coord, {GL_MAP1_TEXTURE_COORD_4, GL_MAP1_TEXTURE_COORD_3, GL_MAP1_TEXTURE_COORD_2,
                             GL_MAP1_TEXTURE_COORD_1});
    if (surface && auto_normal) {
        const auto tangent = [&](const four_values& slope) {
            return glm::dvec3(slope[0], slope[1], slope[2]) * at.value[3] -
                   glm::dvec3(at.value[0], at.value[1], at.value[2]) * slope[3];
        };
        glm::dvec3 normal = glm::cross(tangent(at.along_u), tangent(at.along_v));
        if (glm::length(normal) > 0) normal = glm::normalize(normal);
        send(op::normal, {normal.x, normal.y, normal.z}, 3);
        work_ += 4 * get_map(positions).points.size();
    } else {
        send_map(op::normal, {GL_MAP1_NORMAL});
    }
    send(op::vertex, at.value, evaluator_map::get_component_count(positions));
    evaluated.revert(current_, out_);
}

void evaluator::send_grid_point(bool surface, std::int64_t i, std::int64_t j) {
    const grid& steps = grids[surface];
    const auto along = [&](std::size_t axis, std::int64_t step) {
        const double fraction = static_cast<double>(step) / steps.segments[axis];
        return (1 - fraction) * steps.domain[2 * axis] + fraction * steps.domain[2 * axis + 1];
    };
    send_vertex(surface, along(0, i), surface ? along(1, j) : 0);
}

void evaluator::send_mesh(bool surface, GLenum mode, int i1, int i2, int j1, int j2) {
    if (find_enabled_target(surface, {GL_MAP1_VERTEX_4, GL_MAP1_VERTEX_3}) == 0) return;
    const bool filled = mode == GL_FILL;
    for (std::int64_t j = j1; j + filled <= j2; ++j) {
        out_.put(op::begin, filled ? GL_TRIANGLE_STRIP : mode == GL_LINE ? GL_LINE_STRIP : GL_POINTS);
        for (std::int64_t i = i1; i <= i2; ++i) {
            send_grid_point(surface, i, j);
            if (filled) send_grid_point(surface, i, j + 1);
        }
        out_.put(op::end);
    }
    for (std::int64_t i = i1; surface && mode == GL_LINE && i <= i2; ++i) {
        out_.put(op::begin, GL_LINE_STRIP);
        for (std::int64_t j = j1; j <= j2; ++j) send_grid_point(surface, i, j);
        out_.put(op::end);
    }
}

}  // namespace rastersim::opengl
