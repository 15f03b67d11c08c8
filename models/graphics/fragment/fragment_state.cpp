#include "models/graphics/fragment/fragment_state.h"

#include <algorithm>

#include "models/protocol/gl_limits.h"

namespace rastersim {
namespace {

rgba unit_color(const command& next, word first) {
    return {saturated(next.f(first)), saturated(next.f(first + 1)), saturated(next.f(first + 2)),
            saturated(next.f(first + 3))};
}

void set_size(float& size, float requested) {
    if (requested > 0) size = std::clamp(requested, 1.0F, limits::point_and_line_size);
}

word mirrored(word bits) {
    word result = 0;
    for (int i = 0; i < 32; ++i) result |= (bits >> i & 1) << (31 - i);
    return result;
}

}  // namespace

bool* fragment_state::switch_for(word capability) {
    switch (capability) {
        case GL_ALPHA_TEST: return &enabled.alpha_test;
        case GL_BLEND: return &enabled.blend;
        case GL_COLOR_LOGIC_OP: return &enabled.color_logic_op;
        case GL_INDEX_LOGIC_OP: return &enabled.index_logic_op;
        case GL_DITHER: return &enabled.dither;
        case GL_DEPTH_TEST: return &enabled.depth_test;
        case GL_STENCIL_TEST: return &enabled.stencil_test;
        case GL_SCISSOR_TEST: return &enabled.scissor_test;
        case GL_FOG: return &enabled.fog;
        case GL_POINT_SMOOTH: return &enabled.point_smooth;
        case GL_LINE_SMOOTH: return &enabled.line_smooth;
        case GL_POLYGON_SMOOTH: return &enabled.polygon_smooth;
        case GL_LINE_STIPPLE: return &enabled.line_stipple;
        case GL_POLYGON_STIPPLE: return &enabled.polygon_stipple;
        case GL_MULTISAMPLE: return &enabled.multisample;
        case GL_SAMPLE_ALPHA_TO_COVERAGE: return &enabled.alpha_to_coverage;
        case GL_SAMPLE_ALPHA_TO_ONE: return &enabled.alpha_to_one;
        case GL_SAMPLE_COVERAGE: return &enabled.sample_coverage;
        default: return nullptr;
    }
}

void fragment_state::set_fog(const command& next) {
    const float value = next.f(1);
    switch (next.u(0)) {
        case GL_FOG_MODE:
            fog.mode = value == GL_LINEAR ? GL_LINEAR : value == GL_EXP2 ? GL_EXP2 : GL_EXP;
            break;
        case GL_FOG_DENSITY: fog.density = value >= 0 ? value : fog.density; break;
        case GL_FOG_START: fog.start = value; break;
        case GL_FOG_END: fog.end = value; break;
        case GL_FOG_INDEX: fog.index = value; break;
        case GL_FOG_COLOR: fog.color = unit_color(next, 1); break;
        default: break;
    }
}

bool fragment_state::apply(const command& next) {
    const word first = next.u(0);
    switch (next.code) {
        case op::enable:
        case op::disable: {
            bool* const on = switch_for(first);
            if (on != nullptr) *on = next.code == op::enable;
            return on != nullptr;
        }
        case op::clear_color: color.clear_color = unit_color(next, 0); break;
        case op::clear_index: color.clear_index = next.f(0); break;
        case op::clear_depth: depth.clear = saturated(next.f(0)); break;
        case op::clear_stencil: stencil.clear = first; break;
        case op::depth_func: depth.function = first; break;
        case op::depth_mask: depth.write = first != 0; break;
        case op::stencil_func:
            stencil.function = first;
            stencil.reference = next.i(1);
            stencil.compare_mask = next.u(2);
            break;
        case op::stencil_op:
            stencil.on_fail = first;
            stencil.on_depth_fail = next.u(1);
            stencil.on_pass = next.u(2);
            break;
        case op::stencil_mask: stencil.write_mask = first; break;
        case op::alpha_func:
            color.alpha_function = first;
            color.alpha_reference = saturated(next.f(1));
            break;
        case op::blend_func:
        case op::blend_func_separate:
            color.source_factor = first;
            color.destination_factor = next.u(1);
            color.source_alpha_factor = next.u(2, first);
            color.destination_alpha_factor = next.u(3, next.u(1));
            break;
        case op::blend_color: color.blend_color = unit_color(next, 0); break;
        case op::blend_equation:
        case op::blend_equation_separate:
            color.equation = first;
            color.alpha_equation = next.u(1, first);
            break;
        case op::logic_op: color.logic_op = first; break;
        case op::color_mask:
            color.channel_mask = {first != 0, next.u(1) != 0, next.u(2) != 0, next.u(3) != 0};
            break;
        case op::index_mask: color.index_mask = first; break;
        case op::fog: set_fog(next); break;
        case op::point_size: set_size(point_size, next.f(0)); break;
        case op::line_width: set_size(line.width, next.f(0)); break;
        case op::line_stipple:
            line.stipple_factor = std::clamp(next.i(0), 1, 256);
            line.stipple_pattern = next.u(1) & 0xffff;
            break;
        case op::polygon_stipple:
            for (word row = 0; row < stipple_gaps.size(); ++row) stipple_gaps[row] = ~mirrored(next.u(row));
            break;
        case op::scissor: masks.scissor = rectangle::sized(next.i(0), next.i(1), next.u(2), next.u(3)); break;
        case op::screen_mask:
            masks.second_keeps = static_cast<mask_group::keeping>(first % 3);
            masks.second = rectangle::sized(next.i(1), next.i(2), next.u(3), next.u(4));
            break;
        case op::sample_coverage: coverage = {saturated(next.f(0)), next.u(1) != 0}; break;
        case op::begin_query: query = {first, query.generation + 1}; break;
        case op::end_query: query.id = 0; break;
        case op::clip_id: masks.clip_id = next.i(0); break;
        case op::draw_buffer: color.draw_buffer = first; break;
        case op::read_buffer: read.buffer = first; break;
        case op::draw_planes: color.draw_planes = static_cast<plane_set>(first % 4); break;
        case op::read_planes: read.planes = static_cast<plane_set>(first % 4); break;
        case op::color_compare: color.compare = first != 0; break;
        default: return false;
    }
    return true;
}

void fragment_state::restore(const fragment_state& saved, word groups) {
    const auto take = [&](word group, auto member, std::initializer_list<bool switches::*> its_switches) {
        if ((groups & group) == 0) return;
        this->*member = saved.*member;
        for (const auto on : its_switches) enabled.*on = saved.enabled.*on;
    };
    take(GL_ENABLE_BIT, &fragment_state::enabled, {});
    take(GL_COLOR_BUFFER_BIT, &fragment_state::color,
         {&switches::alpha_test, &switches::blend, &switches::dither, &switches::color_logic_op,
          &switches::index_logic_op});
    take(GL_DEPTH_BUFFER_BIT, &fragment_state::depth, {&switches::depth_test});
    take(GL_STENCIL_BUFFER_BIT, &fragment_state::stencil, {&switches::stencil_test});
    take(GL_FOG_BIT, &fragment_state::fog, {&switches::fog});
    take(GL_LINE_BIT, &fragment_state::line, {&switches::line_smooth, &switches::line_stipple});
    take(GL_POINT_BIT, &fragment_state::point_size, {&switches::point_smooth});
    take(GL_SCISSOR_BIT, &fragment_state::masks, {&switches::scissor_test});
    take(GL_MULTISAMPLE_BIT, &fragment_state::coverage,
         {&switches::multisample, &switches::alpha_to_coverage, &switches::alpha_to_one,
          &switches::sample_coverage});
    take(GL_PIXEL_MODE_BIT, &fragment_state::read, {});
    take(GL_POLYGON_STIPPLE_BIT, &fragment_state::stipple_gaps, {});
    if ((groups & GL_POLYGON_BIT) == 0) return;
    enabled.polygon_smooth = saved.enabled.polygon_smooth;
    enabled.polygon_stipple = saved.enabled.polygon_stipple;
}

}  // namespace rastersim
