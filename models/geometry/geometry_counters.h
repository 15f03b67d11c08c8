#pragma once

#include "models/core/component.h"
#include "models/geometry/geometry_counts.h"

namespace rastersim {

/// Reports the geometry program's counts under "geometry", wherever the program runs.
class geometry_counters : public component {
public:
    geometry_counters(const sc_core::sc_module_name& name, const geometry_counts& counts)
        : component(name, "geometry", frame_cut::by_stream), counts_(counts) {}

    void end_frame() override {
        for (row& each : rows_) each.reported += counts_.*each.count - each.reported.value();
        component::end_frame();
    }

private:
    using from = geometry_counts;
    struct row {
        std::uint64_t from::* count;
        counter reported;
    };

    const geometry_counts& counts_;
    row rows_[12]{
        {&from::vertices, {this, "vertices", "Vertices transformed"}},
        {&from::vertices_lit, {this, "vertices_lit", "Vertices whose colour had to be lit anew"}},
        {&from::vertex_cache_hits, {this, "vertex_cache_hits", "Vertices taken from the vertex cache"}},
        {&from::primitives_in,
         {this, "primitives_in", "Points, lines, triangles and quads; a polygon counts its triangles"}},
        {&from::primitives_culled, {this, "primitives_culled", "Primitives in that left nothing to draw"}},
        {&from::primitives_clipped, {this, "primitives_clipped", "Primitives in that crossed a clip plane"}},
        {&from::primitives_out, {this, "primitives_out", "Primitives in of which something was set up"}},
        {&from::primitives_fed_back,
         {this, "primitives_fed_back", "Primitives in that went to feedback or selection"}},
        {&from::outside_view, {this, "primitives_outside", "Culled primitives that outcodes alone rejected"}},
        {&from::facing_away, {this, "triangles_facing_away", "Triangles dropped by face culling"}},
        {&from::triangles_out, {this, "triangles_out", "Triangles set up, after clipping and decomposition"}},
        {&from::instructions,
         {this, "instructions", "Instructions on vertices and primitives, over all engines"}}};
};

}  // namespace rastersim
