#pragma once

#include "models/raster/datapath.h"

namespace rastersim {

/// The deferred architecture sends opaque primitives through the pipeline twice.
enum class fragment_pass {
    complete,
    visibility,  ///< tests and writes depth
    shading      ///< colours the fragments that stayed visible
};

/// What each span does, as it follows from a fragment_plan and the machine together.
struct traffic_plan {
    traffic_plan() = default;
    /// `kept_planes` is filled in, and must outlive the plan.
    traffic_plan(const fragment_state& state, const fragment_plan& plan, fragment_plan::purpose use,
                 fragment_pass pass, bool has_texture, raster_datapath& path,
                 std::array<pixel_pattern, 2>& kept_planes);

    /// Leaves the steps that come before the depth and colour buffers, which a sample_merger then accesses.
    void remove_buffer_accesses(const fragment_plan& plan, const raster_datapath& path);

    enum class shading_point { none, before_depth_test, after_depth_test };

    fragment_pass pass = fragment_pass::complete;
    shading_point shades = shading_point::none;
    bool images = false;
    bool masks = false;
    bool textures = false;
    bool textures_at_issue = false;
    bool checks_hazards = false;
    int stages = 0;
    ps read_stall = 0;
    std::uint64_t heat_step = 0;        ///< if the whole span is written
    std::uint64_t write_heat_step = 0;  ///< the part of that which its writes make

    bool reads_depth = false;
    bool writes_depth = false;
    bool claims_segments = false;
    bool rejects_by_segment = false;
    bool predicts_depth_test = false;  ///< a plain memory puts the depths in the burst as they are requested
    access_attributes depth_attributes;
    span_kernels::nearer_test test_nearer = nullptr;  ///< if that is enough

    std::size_t color_bursts = 0;  ///< two buffers in the same pixels need only one
    bool shares_surface = false;
    std::array<bool, 2> reads_color{};
    std::array<access_attributes, 2> color_attributes;
    bool computes_colors = true;  ///< if not, the same requests carry arbitrary pixels
    bool computes_alpha = true;   ///< the fragments' own colours, which the alpha test needs too
    bool shades_apart = false;    ///< from the iterator
    bool paints = false;          ///< one buffer takes the colours, whatever it held
    span_kernels::iterator iterate = nullptr;
    span_kernels::painter paint = nullptr;  ///< if the iterator cannot paint

private:
    // These two return the bytes that a pixel moves.
    word plan_depth(const fragment_plan& plan, const raster_datapath& path);
    word plan_colors(const std::vector<color_plan>& colors, raster_datapath& path,
                     std::array<pixel_pattern, 2>& kept_planes);
    void choose_shading(const fragment_state& state, const fragment_plan& plan, const span_kernels& kernels);
};

/// All that the span pipeline derives from a state.
struct draw_plan {
    fragment_plan fragments;
    traffic_plan traffic;
};

}  // namespace rastersim
