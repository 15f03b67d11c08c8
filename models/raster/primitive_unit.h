#pragma once

#include <optional>

#include "models/graphics/traversal/scan.h"
#include "models/raster/setup_timing.h"
#include "models/raster/traversal_policy.h"
#include "models/raster/traversal_port.h"

namespace rastersim {

/// Loads primitives, finds their pixels and feeds them to the span pipeline.
class primitive_unit {
public:
    primitive_unit(raster_datapath& path, span_pipeline& spans, const texture_config& textures,
                   std::optional<traversal_port>& external_traversal);

    /// Follows the span pipeline's plan. Only pixels inside `area` are drawn.
    void prepare(const fragment_state& state, const rectangle& area, int pixels_per_clock);
    void set_stipple_position(word position) { stipple_.position = position; }
    void draw(const message& packet);

private:
    void scan(primitive& shape);
    void draw_triangle(primitive& shape);
    void draw_partial_coverage(primitive& shape, const span_timing& timing);
    void draw_runs(const primitive& shape, std::span<const span> runs, const span_timing& timing);

    raster_datapath& path_;
    span_pipeline& spans_;
    std::optional<traversal_port>& external_traversal_;
    std::unique_ptr<traversal_policy> policy_ = make_traversal_policy(path_);
    setup_timing setup_;  ///< all 0 if a set-up stage precedes the engine
    ps start_time_ = path_.config.start_clocks * path_.clock;
    ps row_time_ = path_.config.get_time(path_.config.span_clocks);
    bool counts_primitives_ = path_.number == 0 || path_.config.routes_primitives();

    const fragment_state* state_ = nullptr;
    scanner scanner_;
    scanner::stipple stipple_;
    bool multisamples_ = false;
    bool has_partial_coverage_ = false;  ///< of a triangle's pixels
    int line_pixels_ = 1;
    span_timing line_timing_;
    span_timing point_timing_;
    std::array<span_timing, 2> triangle_timings_;  ///< flat, then Gouraud-shaded or textured

    counter triangles_{&path_.owner, "triangles", "Triangles received"};
    counter lines_{&path_.owner, "lines", "Lines received"};
    counter points_{&path_.owner, "points", "Points received"};
};

}  // namespace rastersim
