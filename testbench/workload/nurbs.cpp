#include "testbench/workload/nurbs.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <glm/geometric.hpp>

#include "models/core/error.h"
#include "models/core/text.h"
#include "testbench/workload/glu_tessellator.h"
#include "testbench/workload/trace/host_commands.h"

namespace rastersim {
namespace {

constexpr word highest_order = 24;
constexpr double max_nurbs_samples = 4e6;
constexpr std::size_t max_remembered_objects = 64;

/// Checks one direction's knots, which start at `first`, and returns how many samples they take.
double check_knots(const command& next, word first, word order, word points, float step) {
    for (word i = first + 1; i < first + order + points; ++i) {
        if (next.f(i) < next.f(i - 1))
            throw input_error(std::format("{}: knots must not decrease, got {} after {}",
                                          get_spec(next.code).name, next.f(i), next.f(i - 1)));
    }
    return (double{next.f(first + points)} - next.f(first + order - 1)) * step + points;
}

void check_nurbs_values(const command& next, word first,
                        std::initializer_list<std::pair<word, word>> orders_and_points, word dimensions) {
    std::uint64_t knots = 0;
    std::uint64_t values = dimensions;
    for (const auto& [order, points] : orders_and_points) {
        if (order < 2 || order > highest_order || points < order || points > 1 << 16) {
            throw input_error(
                std::format("{}: order must be from 2 to {} and the point count from the order to 65536, got "
                            "order {} and {} points",
                            get_spec(next.code).name, highest_order, order, points));
        }
        knots += order + points;
        values *= points;
    }
    if (next.size - first != knots + values) {
        throw input_error(std::format("{}: expected {} knots and {} control values, got {} numbers",
                                      get_spec(next.code).name, knots, values, next.size - first));
    }
}

/// Where a trimming curve starts or ends; unknown unless its knots there pin it to a control point.
glm::vec2 curve_end(const command& curve, bool last) {
    const word order = curve.u(1);
    const word points = curve.u(2);
    const word knot = 4 + (last ? points - 1 : 0);
    if (curve.f(knot) != curve.f(knot + order - 2)) return glm::vec2(NAN);
    const word dimensions = curve_types[curve.u(0)].second;
    const word at = 3 + order + points + (last ? (points - 1) * dimensions : 0);
    return glm::vec2(curve.f(at), curve.f(at + 1)) / (dimensions == 3 ? curve.f(at + 2) : 1);
}

/// GLU draws an open loop wrongly, and says nothing.
void check_joint(glm::vec2 from, glm::vec2 to) {
    if (glm::distance(from, to) > 1e-4F * std::max(1.0F, glm::length(to))) {
        throw input_error(
            std::format("the trimming loop has a gap from {} {} to {} {}", from.x, from.y, to.x, to.y));
    }
}

}  // namespace

void nurbs_renderer::run(const command& next, command_sink& out, command_sink& at_once) {
    double samples = 0;
    switch (get_host_op(next)) {
        case host_op::nurbs_property:
            if (!(next.f(1) > 0 && next.f(1) <= 1e4))
                throw input_error(
                    std::format("nurbs_property: step must be greater than 0 and at most 10000, got {}",
                                format_number(next.f(1))));
            steps_[next.u(0)] = next.f(1);
            return;
        case host_op::begin_surface: return add(next, stage::outside, stage::surface);
        case host_op::begin_trim: return add(next, stage::surface, stage::trim);
        case host_op::end_trim:
            add(next, stage::trim, stage::surface);
            if (!loop_) throw input_error("end_trim: the trimming loop has no pwl_curve or nurbs_curve");
            check_joint(loop_->second, loop_->first);
            return loop_.reset();
        case host_op::end_surface:
            add(next, stage::surface, stage::outside);
            if (!has_vertices_)
                throw input_error(
                    "end_surface: no nurbs_surface of type map2_vertex_3 or map2_vertex_4 was given");
            break;
        case host_op::pwl_curve:
            if (next.size < 4 || next.size % 2 != 0)
                throw input_error(std::format(
                    "pwl_curve: expected two or more pairs of u and v, got {} values", next.size));
            add(next, stage::trim, stage::trim);
            return extend_loop({next.f(0), next.f(1)}, {next.f(next.size - 2), next.f(next.size - 1)});
        case host_op::nurbs_curve: {
            const word dimensions = curve_types[next.u(0)].second;
            const stage needed = next.u(0) < 2 ? stage::trim : stage::outside;
            check_nurbs_values(next, 3, {{next.u(1), next.u(2)}}, dimensions);
            samples = check_knots(next, 3, next.u(1), next.u(2), steps_[0]);
            add(next, needed, needed);
            if (needed == stage::trim) extend_loop(curve_end(next, false), curve_end(next, true));
            if (needed == stage::outside) operations_per_vertex_ = 2 * dimensions * next.u(1);
            break;
        }
        case host_op::nurbs_surface: {
            const word dimensions = surface_dimensions(next.u(0));
            check_nurbs_values(next, 5, {{next.u(1), next.u(3)}, {next.u(2), next.u(4)}}, dimensions);
            samples = check_knots(next, 5, next.u(1), next.u(3), steps_[0]) *
                      check_knots(next, 5 + next.u(1) + next.u(3), next.u(2), next.u(4), steps_[1]);
            add(next, stage::surface, stage::surface);
            // A sum over the control points in reach; vertices take two more, the tangents, for their normal.
            const bool vertices = next.u(0) == GL_MAP2_VERTEX_3 || next.u(0) == GL_MAP2_VERTEX_4;
            operations_per_vertex_ += 2 * dimensions * (next.u(1) + next.u(2)) * (vertices ? 3 : 1);
            has_vertices_ = has_vertices_ || vertices;
            break;
        }
        default: return;
    }
    if (!(samples <= max_nurbs_samples))
        throw input_error(
            std::format("{}: sample count (knot range times step) must be at most 4 million, got {:.0f}",
                        get_spec(next.code).name, samples));
    if (stage_ == stage::outside) draw(out, at_once);
}

void nurbs_renderer::add(const command& next, stage needed, stage after) {
    constexpr const char* contexts[] = {"outside any surface",
                                        "inside `begin_surface`, and outside any trimming loop",
                                        "inside `begin_trim`"};
    if (stage_ != needed)
        throw input_error(std::format("{}: must be called {}, but was called {}", get_spec(next.code).name,
                                      contexts[static_cast<int>(needed)],
                                      contexts[static_cast<int>(stage_)]));
    stage_ = after;
    flat_commands(description_).write(next);
}

void nurbs_renderer::extend_loop(glm::vec2 from, glm::vec2 to) {
    if (loop_) check_joint(loop_->second, from);
    loop_ = {loop_ ? loop_->first : from, to};
}

void nurbs_renderer::draw(command_sink& out, command_sink& at_once) {
    std::vector<word> key = description_;
    key.insert(key.end(), {to_word(steps_[0]), to_word(steps_[1])});
    if (tessellated_.count(key) == 0) {
        if (tessellated_.size() == max_remembered_objects) tessellated_.clear();
        tessellated_[key] = tessellate(flat_commands(description_), steps_);
    }
    word vertices = 0;
    flat_commands(tessellated_[key]).for_each([&](const command& next) {
        vertices += next.code == op::vertex ? 1 : 0;
        out.write(next);
    });
    if (vertices == 0)
        throw input_error(
            "tessellation gave 0 vertices: trimming loops must lie within the knot range, and the outer loop "
            "must be counterclockwise");
    at_once.put(op::host_work,
                std::min<std::uint64_t>(std::uint64_t{vertices} * operations_per_vertex_, UINT32_MAX));
    description_.clear();
    operations_per_vertex_ = 0;
    has_vertices_ = false;
}

void nurbs_renderer::check_end() const {
    if (stage_ != stage::outside) throw input_error("the trace ends before `end_surface`");
}

}  // namespace rastersim
