#include "models/graphics/fragment/fragment_plan.h"

#include <algorithm>
#include <cmath>

namespace rastersim {
namespace {

constexpr int max_compared_depth_bits = 30;  // vectors compare signed integers

/// The colour buffers that a draw_buffer or read_buffer name stands for.
std::vector<int> named_buffers(word name, const open_window& window, const frame_layout& layout) {
    if (name == GL_NONE) return {};
    if (window.spec.stereo) {
        if (name == GL_LEFT || name == GL_FRONT_LEFT || name == GL_BACK_LEFT) return {0};
        if (name == GL_RIGHT || name == GL_FRONT_RIGHT || name == GL_BACK_RIGHT) return {1};
        return {0, 1};
    }
    const int back = (window.front + 1) % layout.buffers(window.spec);
    if (name == GL_BACK || name == GL_BACK_LEFT || name == GL_BACK_RIGHT) return {back};
    if (back != window.front && (name == GL_FRONT_AND_BACK || name == GL_LEFT)) return {window.front, back};
    return {window.front};
}

std::vector<color_planes> named_planes(plane_set set, word name, const open_window& window,
                                       const frame_layout& layout, bool is_drawn) {
    switch (set) {
        case plane_set::depth: return {layout.depth_as_color(window.spec)};
        case plane_set::overlay: return {layout.overlay()};
        case plane_set::clip_id: return {layout.clip_id()};
        default: break;
    }
    std::vector<color_planes> planes;
    for (const int buffer : named_buffers(name, window, layout))
        planes.push_back(is_drawn ? layout.get_draw_planes(window.spec, buffer)
                                  : layout.color(window.spec, buffer));
    return planes;
}

/// Every bit of a pixel of these planes that any mode uses.
word bits_in_use(plane_set set, const frame_layout& layout) {
    switch (set) {
        case plane_set::color: return layout.color({}, 0).mask();
        case plane_set::depth:
            return bit_field{0, 8 * static_cast<int>(layout.depth({}).buffer.pixel_bytes)}.maximum();
        default: return layout.overlay().mask() | layout.clip_id().mask();
    }
}

color_plan plan_color(const fragment_state& state, const color_planes& planes, word in_use, bool direct) {
    color_plan plan;
    plan.planes = planes;
    plan.blend = state.color;
    for (std::size_t i = 0; i < planes.channels.size(); ++i) {
        const bit_field& channel = planes.channels[i];
        const word allowed = planes.indexed                ? state.color.index_mask
                             : state.color.channel_mask[i] ? ~word{0}
                                                           : 0;
        plan.write_mask |= (allowed & channel.maximum()) << channel.shift;
        plan.scale[i] = static_cast<float>(channel.maximum());
        if (channel.bits == 0) continue;
        plan.inverse_scale[i] = 1 / plan.scale[i];
        plan.channel_ones += word{1} << channel.shift;
    }
    plan.keeps_planes = (in_use & ~plan.write_mask) != 0;
    plan.dithers = state.enabled.dither && !planes.indexed && planes.channels[0].bits < 8;
    if (direct) return plan;
    const bool logic = planes.indexed ? state.enabled.index_logic_op : state.enabled.color_logic_op;
    if (logic) plan.logic_op = state.color.logic_op;
    plan.blends = state.enabled.blend && !planes.indexed && !logic;
    plan.blends_over = plan.blends && state.color.equation == GL_FUNC_ADD &&
                       state.color.alpha_equation == GL_FUNC_ADD &&
                       state.color.source_factor == GL_SRC_ALPHA &&
                       state.color.destination_factor == GL_ONE_MINUS_SRC_ALPHA &&
                       state.color.source_alpha_factor == GL_SRC_ALPHA &&
                       state.color.destination_alpha_factor == GL_ONE_MINUS_SRC_ALPHA;
    plan.compares = planes.indexed && state.color.compare;
    return plan;
}

depth_plan plan_depth(const fragment_state& state, const depth_planes& planes, fragment_plan::purpose use) {
    using purpose = fragment_plan::purpose;
    const bool tested = use == purpose::primitives || use == purpose::images;
    depth_plan plan;
    plan.buffer = planes.buffer;
    plan.inverted_depth = inverted_depth_field(planes.depth);
    plan.max_inverted_depth = plan.inverted_depth.maximum();
    plan.inverted_depth_scale = static_cast<float>(plan.max_inverted_depth);
    plan.stencil = state.stencil;
    plan.stencil_max = planes.stencil.maximum();
    plan.stencil.write_mask &= plan.stencil_max;
    plan.stencil.reference = std::clamp(state.stencil.reference, 0, static_cast<int>(plan.stencil_max));
    // While the depth planes hold colours there is no depth buffer.
    if (state.color.draw_planes == plane_set::depth) return plan;

    const bool tests_depth = planes.depth.bits > 0 && tested && state.enabled.depth_test;
    if (tests_depth) plan.function = state.depth.function;
    plan.passes_equal = plan.function == GL_LEQUAL;
    if ((tests_depth || use == purpose::direct_depth || use == purpose::depth_values) && state.depth.write)
        plan.depth_write_mask = planes.depth.mask();
    plan.tests_stencil =
        planes.stencil.bits > 0 && (use == purpose::stencil_values || (tested && state.enabled.stencil_test));
    if (use == purpose::stencil_values) {
        plan.stores_stencils = true;
        plan.stencil.function = GL_ALWAYS;
        plan.stencil.on_pass = GL_REPLACE;
    }
    const bool tests = plan.function != GL_ALWAYS || plan.tests_stencil;
    plan.active = tests || plan.depth_write_mask != 0;
    plan.reads = tests || (plan.active && planes.stencil.bits > 0);
    return plan;
}

}  // namespace

inverted_depth_field::inverted_depth_field(const bit_field& depth) {
    bits = std::min(depth.bits, max_compared_depth_bits);
    shift = depth.shift + depth.bits - bits;
}

word inverted_depth_field::from_depth(float z, float offset) const {
    const float rounded_up = saturated(1 - z) * static_cast<float>(maximum()) + 0.5F;
    const auto limit = static_cast<int>(maximum());
    return std::clamp(std::min(static_cast<int>(rounded_up), limit) + from_offset(offset), 0, limit);
}

int inverted_depth_field::scale_offset(float offset) const {
    const auto steps = static_cast<int>(std::lround(double{saturated(std::abs(offset))} * maximum()));
    return offset > 0 ? -steps : steps;
}

word inverted_depth_field::from_fraction(word depth) const {
    constexpr std::uint64_t max_depth = ~word{0};
    return static_cast<word>((std::uint64_t{~depth} * maximum() + max_depth / 2) / max_depth);
}

fragment_plan::fragment_plan(const fragment_state& state, const open_window& window,
                             const frame_layout& layout, purpose use)
    : bounds(window.spec.bounds()),
      clip_id(state.masks.clip_id),
      clip_id_planes(layout.clip_id()),
      depth(plan_depth(state, layout.depth(window.spec), use)) {
    using keeping = fragment_state::mask_group::keeping;
    if (state.enabled.scissor_test) bounds = bounds & state.masks.scissor;
    if (state.masks.second_keeps == keeping::inside) bounds = bounds & state.masks.second;
    if (state.masks.second_keeps == keeping::outside) hole = bounds & state.masks.second;
    tests_clip_id = state.masks.clip_id >= 0 && clip_id_planes.mask() != 0;

    const plane_set set = state.color.draw_planes;
    indexed = holds_indices(set, window.spec);
    const bool direct = use != purpose::primitives && use != purpose::images;
    fogs = !direct && state.enabled.fog;
    tests_alpha = !direct && !indexed && state.enabled.alpha_test && state.color.alpha_function != GL_ALWAYS;
    if (window.spec.is_multisampled() && set > plane_set::depth) {
        // The overlay and clipping-ID planes have one sample, so no depth buffer matches them.
        depth = plan_depth(state, {layout.depth({}).buffer, {}, {}}, use);
    } else {
        sample_count = window.spec.sample_count;
        multisamples = !direct && state.multisamples(window.spec);
        tests_alpha = tests_alpha || (multisamples && !indexed && state.enabled.alpha_to_coverage);
    }
    if (use == purpose::stencil_values || use == purpose::depth_values) return;
    for (const color_planes& planes : named_planes(set, state.color.draw_buffer, window, layout, true)) {
        const color_plan plan = plan_color(state, planes, bits_in_use(set, layout), direct);
        if (plan.write_mask != 0) colors.push_back(plan);
    }
}

color_planes read_source(const fragment_state& state, const open_window& window, const frame_layout& layout) {
    const word name = state.read.buffer == GL_NONE ? GL_FRONT : state.read.buffer;
    return named_planes(state.read.planes, name, window, layout, false).front();
}

}  // namespace rastersim
