#pragma once

#include "models/geometry/geometry_counts.h"
#include "models/geometry/microcode.h"
#include "models/graphics/geometry/clipper.h"
#include "models/graphics/geometry/feedback.h"

namespace rastersim {

/// What one batch produced, and what it cost.
struct batch_result {
    struct output {
        output() {}  // set-up fills it in, so clearing it first would waste time
        word words;  ///< 0 stands for the start of a draw, in place of a primitive
        extended_primitive shape;
    };

    std::vector<output> outputs;
    word moved_words = 0;   ///< loaded, or unloaded as feedback
    word instructions = 0;  ///< of the slowest job
    word jobs = 0;
    stage_instructions stages{};  ///< for a pipeline of engines, whose batches are single jobs
};

/// Clipping, culling, polygon modes, offset and set-up.
class primitive_stage {
public:
    primitive_stage(vertex_stage& vertices, const microcode& costs, geometry_counts& counts)
        : vertices_(vertices), costs_(costs), counts_(counts), clipper_(vertices) {}

    /// `capture` takes the primitives if it is active.
    void prepare(const geometry_state& state, const drawable& target, feedback& capture);
    /// Returns the instructions used.
    word process(const job& work, std::array<clip_vertex, vertex_slots>& slots, batch_result& result);

private:
    /// How the corners of the current polygon or line differ from their vertices.
    struct appearance {
        clip_vertex* provoking = nullptr;
        int color_side = 0;
        float depth_offset = 0;
    };
    /// What the state says of polygons that face one way.
    struct side_rules {
        word mode = GL_FILL;
        bool culled = false;
        bool offset = false;
        /// Filled, smooth, drawn and with front colours and no offset: set-up takes the vertices as they are.
        bool plain = true;
    };

    void count_clipping();
    void draw_line(clip_vertex* from, clip_vertex* to);
    void draw_triangle(clip_vertex& a, clip_vertex& b, clip_vertex& c, word boundary_edges);
    void clip_and_draw(clipped_polygon& polygon, word planes);
    /// Null if the polygon is culled.
    const side_rules* face(float area);
    void draw_polygon(const clipped_polygon& polygon, const side_rules& rules);
    float depth_offset(const clipped_polygon& polygon);

    void emit_point(clip_vertex& a);
    void emit_line(clip_vertex& a, clip_vertex& b);
    void emit_triangle(clip_vertex& a, clip_vertex& b, clip_vertex& c);
    void add_extra_planes(clip_vertex& a, clip_vertex& b, clip_vertex& c);
    void size_point(const clip_vertex& vertex);
    bool keep_triangle(const window_vertex& a, const window_vertex& b, const window_vertex& c);
    bool keep_if(bool drawable, primitive_kind kind);
    window_vertex corner(clip_vertex& vertex);
    feedback_vertex reported(clip_vertex& vertex);
    void feed_back(word token, std::initializer_list<feedback_vertex> corners);

    vertex_stage& vertices_;
    const microcode& costs_;
    geometry_counts& counts_;
    clipper clipper_;

    polygon_state polygon_;
    const point_state* point_ =
        nullptr;  ///< null if points have the size of `point_size`, and are no sprites
    bool draws_sprites_ = false;
    attribute_set attributes_;
    std::array<side_rules, 2> sides_;  ///< front, back
    bool facing_matters_ = false;
    bool indexed_ = false;
    float depth_unit_ = 0;
    feedback* capture_ = nullptr;
    std::uint64_t* emitted_count_ = nullptr;
    bool restart_stipple_ = true;

    // Of the job in hand.
    batch_result* result_ = nullptr;
    appearance look_;
    word instructions_ = 0;
    bool color_varies_ = false;
    bool emitted_ = false;
};

}  // namespace rastersim
