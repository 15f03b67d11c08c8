#include "models/raster/traffic_plan.h"

namespace rastersim {
namespace {

/// The RE3 has 15 stages that depend on the mode. How they divide among the features is assumed.
int count_stages(const fragment_plan& plan, bool textures, const raster_config& config) {
    const bool merges = !plan.colors.empty() && plan.colors[0].needs_old_color();
    const int in_use =
        4 * plan.depth.active + plan.depth.tests_stencil + 5 * merges + 2 * plan.fogs + 3 * textures;
    return config.min_stages + config.feature_stages * in_use / 15;
}

access_attributes padded_attributes(bool modifies, const byte* kept_bits = nullptr) {
    return {modifies ? access_hint::read_modify_write : access_hint::plain, true, kept_bits};
}

}  // namespace

traffic_plan::traffic_plan(const fragment_state& state, const fragment_plan& plan, fragment_plan::purpose use,
                           fragment_pass which_pass, bool has_texture, raster_datapath& path,
                           std::array<pixel_pattern, 2>& kept_planes)
    : pass(which_pass),
      images(use != fragment_plan::purpose::primitives),
      masks((state.enabled.polygon_stipple && !images) || !plan.hole.empty()),
      textures(has_texture && !plan.indexed && (!images || use == fragment_plan::purpose::images)),
      textures_at_issue(textures && !(path.config.early_z && plan.depth.active && !plan.tests_alpha)),
      stages(pass == fragment_pass::visibility ? 0 : count_stages(plan, textures, path.config)) {
    const word bytes = path.color.get_external_bytes(plan.tests_clip_id) + plan_depth(plan, path) +
                       plan_colors(plan.colors, path, kept_planes);
    heat_step = heat_grid::get_step(pass != fragment_pass::shading, bytes);
    checks_hazards = (reads_depth || reads_color[0] || plan.tests_clip_id) && !path.color.is_on_chip();
    if (checks_hazards) read_stall = path.config.get_time(path.config.read_stall_clocks);
    const bool tests_first = path.config.early_z && !plan.tests_alpha;
    if (!plan.colors.empty() || plan.tests_alpha || textures)
        shades = tests_first ? shading_point::after_depth_test : shading_point::before_depth_test;
    // Other planes can hold depths and clipping IDs, which decide tests.
    computes_colors = !path.skips_colors || state.color.draw_planes != plane_set::color;
    computes_alpha = computes_colors || plan.tests_alpha;
    choose_shading(state, plan, path.kernels);
}

void traffic_plan::remove_buffer_accesses(const fragment_plan& plan, const raster_datapath& path) {
    reads_depth = writes_depth = predicts_depth_test = false;
    reads_color = {};
    color_bursts = 0;
    heat_step = heat_grid::get_step(pass != fragment_pass::shading,
                                    path.color.get_external_bytes(plan.tests_clip_id));
    write_heat_step = 0;
}

word traffic_plan::plan_depth(const fragment_plan& plan, const raster_datapath& path) {
    const depth_plan& depth = plan.depth;
    const bool keeps_nearer =
        (depth.function == GL_LESS || depth.function == GL_LEQUAL) && !depth.tests_stencil;
    claims_segments = path.depth.is_segmented();
    rejects_by_segment = claims_segments && path.config.hierarchical_z && keeps_nearer;
    reads_depth = depth.reads || (depth.active && claims_segments);
    writes_depth = depth.depth_write_mask != 0 || depth.tests_stencil;
    depth_attributes = padded_attributes(reads_depth && writes_depth);
    if (keeps_nearer && !images && !masks && !plan.tests_alpha && !plan.tests_clip_id)
        test_nearer = path.kernels.test_nearer[depth.buffer.pixel_bytes - 1];
    predicts_depth_test =
        test_nearer != nullptr && reads_depth && !claims_segments && !path.depth.is_on_chip();
    const word pixel_bytes = path.depth.get_external_bytes(depth.buffer.pixel_bytes);
    write_heat_step += heat_grid::get_step(0, writes_depth ? pixel_bytes : 0);
    return (reads_depth + writes_depth) * pixel_bytes;
}

word traffic_plan::plan_colors(const std::vector<color_plan>& colors, raster_datapath& path,
                               std::array<pixel_pattern, 2>& kept_planes) {
    shares_surface = colors.size() == 2 && colors[0].planes.buffer.base == colors[1].planes.buffer.base;
    color_bursts = colors.size() - shares_surface;
    word bytes = 0;
    for (std::size_t i = 0; i < color_bursts; ++i) {
        const color_plan& target = colors[i];
        const plane_memory& memory = path.get_memory(target.planes);
        const word pixel_bytes = target.planes.buffer.pixel_bytes;
        const bool modifies = target.needs_old_color() || memory.is_segmented();
        const bool masked = !modifies && target.keeps_planes && memory.masks_writes();
        if (masked)
            kept_planes[i].repeat(~(target.write_mask | (shares_surface ? colors[1].write_mask : 0)),
                                  pixel_bytes);
        reads_color[i] = modifies || (target.keeps_planes && !masked);
        color_attributes[i] = padded_attributes(modifies, masked ? kept_planes[i].data() : nullptr);
        bytes += (1 + modifies) * memory.get_external_bytes(pixel_bytes);
        write_heat_step += heat_grid::get_step(0, memory.get_external_bytes(pixel_bytes));
    }
    return bytes;
}

void traffic_plan::choose_shading(const fragment_state& state, const fragment_plan& plan,
                                  const span_kernels& kernels) {
    const bool smooths =
        state.enabled.point_smooth || state.enabled.line_smooth || state.enabled.polygon_smooth;
    shades_apart = images || textures || plan.fogs || plan.tests_alpha || smooths;
    paints = plan.colors.size() == 1 && !plan.indexed && !reads_color[0] &&
             !plan.colors[0].planes.in_depth_memory && plan.sample_count == 1;
    const bool stores_alpha = paints && plan.colors[0].planes.channels[3].bits > 0;
    if (paints && shades_apart && computes_colors) paint = kernels.paint[stores_alpha];
    const coloring output = images || shades == shading_point::none || !computes_alpha ? coloring::none
                            : !paints || shades_apart                                  ? coloring::shaded
                            : stores_alpha ? coloring::painted_rgba
                                           : coloring::painted_rgb;
    iterate = kernels.iterate[std::to_underlying(output)];
}

}  // namespace rastersim
