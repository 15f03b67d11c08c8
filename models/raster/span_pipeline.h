#pragma once

#include <bit>
#include <map>
#include <span>
#include <vector>

#include "models/graphics/traversal/sample_scanner.h"
#include "models/raster/pixels/pixel_path.h"
#include "models/raster/sample_merger.h"
#include "models/raster/texture/texture_unit.h"
#include "models/raster/traffic_plan.h"
#include "models/raster/visibility_log.h"

namespace rastersim {

/// The iterator's time for a primitive's spans.
class span_timing {
public:
    span_timing() = default;
    span_timing(ps step, int pixels_per_step, ps row = 0)
        : step_time(step),
          row_time(row),
          rounding_(pixels_per_step - 1),
          reciprocal_(divide_up<word>(1 << 16, pixels_per_step)) {}

    ps step_time = 0;
    ps row_time = 0;  ///< for each run, beside its pixels

    word get_pixels_per_step() const { return rounding_ + 1; }
    ps get_time(int pixel_count) const { return ((pixel_count + rounding_) * reciprocal_ >> 16) * step_time; }

private:
    word rounding_ = 0;
    word reciprocal_ = 0;  ///< exact for the pixels of a span
};

/// The spans between the iterator and memory. A span's reads start as it is iterated. It is tested, merged
/// and written when a later span needs its slot or its pixels, or when the engine has nothing else to do.
class span_pipeline {
public:
    span_pipeline(raster_datapath& path, texture_unit& textures);

    /// For the texture unit's current state.
    draw_plan make_plan(const fragment_state& state, fragment_plan::purpose use,
                        fragment_pass pass = fragment_pass::complete);
    /// The pipeline must be empty. `state` must then stay as it is until the pipeline is empty again.
    void select(const fragment_state& state, const draw_plan& plan);
    const fragment_plan& get_plan() const { return plan_; }
    /// Receives the fragments that survive a visibility pass.
    void set_visibility_log(visibility_log& log) { visibility_log_ = &log; }

    /// Returns the storage for the primitive whose spans come next.
    extended_primitive& begin_primitive();
    /// The runs lie inside the plan's bounds.
    void draw(std::span<const span> runs, const span_timing& timing);
    void draw(const pixel_row& row);
    /// For a shading pass.
    void draw(std::span<const visible_span> visible);
    /// The same in a multisampled window, whose log has a row for each sample.
    void draw_samples(std::span<const visible_span> visible);
    /// While the plan `multisamples`, the runs of a primitive must come from this scanner.
    sample_scanner& get_sample_scanner() { return sample_scanner_; }

    /// Sets the count of an occlusion query to 0.
    void reset_query(const fragment_state::query_group& query) { queries_[query.id] = {query.generation, 0}; }
    /// The pipeline must be drained.
    std::uint64_t get_query_result(word id) const {
        const auto found = queries_.find(id);
        return found != queries_.end() ? found->second.fragment_count : 0;
    }

    bool empty() const { return retired_ == issued_; }
    void retire_all();
    /// Also lets the last pixel pass every stage, as a change of state needs.
    void drain();

private:
    struct slot : iterated_span {
        row_part claimed;
        ps work;        ///< of the iterator
        ps pixel_time;  ///< the part of that which the texture filter overlaps
        std::uint64_t* heat;
        pixel_mask full_mask;
        pixel_mask live;
        std::size_t primitive_number;
        bool shaded;
        ps texels_arrive;
        raster_datapath::request_marks requests;
        burst depth;
        std::array<burst, 2> color;
        burst clip_ids;
    };

    slot& slot_at(std::size_t number) const { return static_cast<slot&>(*ring_[number & ring_mask_]); }
    const extended_primitive& get_primitive(const slot& next) const {
        return primitives_[next.primitive_number & ring_mask_];
    }
    bool has_late_responses() const {
        return path_.color_port.is_deferring() || path_.depth_port.is_deferring();
    }
    /// Keeps the pixels in `passed`, and counts the rest.
    static void keep(slot& next, pixel_mask passed, counter& failed) {
        failed += count_set_bits(next.live & ~passed);
        next.live &= passed;
    }

    slot& stage(std::size_t number, const span& pixels, const row_part& part, ps work, ps pixel_time);
    std::size_t get_group_size() const;
    void issue_staged(std::size_t count);
    void iterate(std::size_t count);
    void issue(slot& next);
    void retire();
    void retire_until(std::size_t end);
    void finish_shading(slot& next);
    bool test_depth(slot& next);
    void write_colors(slot& next);
    void merge_colors(slot& next);
    void store(plane_memory& memory, burst& target, const byte* pixels, pixel_mask changed,
               pixel_mask full_mask, bool fetched, const access_attributes& attributes);
    void store_part(plane_memory& memory, burst& target, const byte* pixels, pixel_mask changed, bool fetched,
                    const access_attributes& attributes);

    // span_features.cpp
    void start_with_features(const slot& next);
    void fetch_with_features(slot& next);
    void test_before_depth(slot& next);
    void count_shaded_fragments();
    int reject_hidden(span& pixels, row_part& part);
    template <bool HasSamples>
    int reject_hidden_segments(span& pixels, row_part& part);
    pixel_mask get_unmasked_pixels(const span& pixels) const;
    void load_row(slot& next, const pixel_row& row) const;
    pixel_mask get_colored_pixels(slot& next) const;
    void shade(slot& next);
    void smooth_edges(slot& next, float size) const;
    void test_clip_id(slot& next);

    // span_samples.cpp
    sampled_span& get_samples(const slot& next) { return sampled_spans_[&next - slots_.data()]; }
    void select_samples();
    void fetch_samples(slot& next);
    void shade_samples(slot& next);
    void retire_samples(slot& next);
    void log_samples(slot& next);

    raster_datapath& path_;
    texture_unit& textures_;
    const fragment_state* state_ = nullptr;
    fragment_plan plan_;
    traffic_plan traffic_;
    std::array<pixel_pattern, 2> kept_planes_;
    visibility_log* visibility_log_ = nullptr;
    // Each is set if any of a step's rare features is in use.
    bool has_start_features_ = false;
    bool has_fetch_features_ = false;
    bool has_tests_before_depth_ = false;

    // Slots from `retired_` to `issued_` are in flight. The rest take spans that are iterated ahead.
    std::vector<slot> slots_;
    std::vector<iterated_span*> ring_;  ///< goes round twice, so that any stretch of it is an array
    std::vector<extended_primitive> primitives_;
    std::size_t ring_mask_;
    std::size_t max_in_flight_;
    std::size_t issued_ = 0;
    std::size_t retired_ = 0;
    std::size_t drained_ = 0;
    std::size_t primitives_used_ = 0;
    std::size_t issued_before_primitive_ = 0;
    extended_primitive* shape_;
    bool traced_ = false;
    ps last_iterated_ = 0;
    int burst_pixels_;
    span_timing full_rate_{path_.step_time, path_.config.pixels_per_clock};
    // The counts at the last call of `count_shaded_fragments`.
    std::uint64_t counted_unmasked_ = 0;
    std::uint64_t counted_written_ = 0;
    std::uint64_t counted_written_samples_ = 0;

    sample_scanner sample_scanner_;
    sample_merger sample_merger_{path_};
    std::vector<sampled_span> sampled_spans_;  ///< by slot
    // The spans of a shading pass, and the samples of each.
    std::vector<visible_span> visible_fragments_;
    std::vector<sample_masks> visible_samples_;
    std::size_t next_visible_index_ = 0;

    struct query_result {
        word generation;
        std::uint64_t fragment_count;
    };
    std::map<word, query_result> queries_;
    fragment_state::query_group query_;

    block* const owner_ = &path_.owner;
    counter spans_{owner_, "spans", "Spans, each one burst of a row"};
    counter fragments_{owner_, "fragments",
                       "Pixels inside a primitive or image and the scissor box, before any test"};
    counter written_{owner_, "fragments_written", "Fragments that passed every test"};
    counter shaded_{owner_, "fragments_shaded", "Fragments that were textured or coloured"};
    counter failed_mask_{
        owner_, "fragments_failed_mask",
        "Fragments dropped by the polygon stipple, the second screen mask or a lack of samples"};
    counter failed_clip_id_{owner_, "fragments_failed_clip_id", "Fragments dropped by the clipping-ID test"};
    counter failed_alpha_{owner_, "fragments_failed_alpha",
                          "Fragments dropped by the alpha test, or by alpha to coverage"};
    counter failed_stencil_{owner_, "fragments_failed_stencil", "Fragments dropped by the stencil test"};
    counter failed_depth_{owner_, "fragments_failed_depth",
                          "Fragments dropped by the depth test, at any level"};
    counter hierarchical_rejects_{owner_, "hierarchical_z_rejects",
                                  "Fragments dropped a segment at a time, with no read"};
    counter early_rejects_{owner_, "early_z_rejects",
                           "Textured fragments dropped before their texels were fetched"};
    counter blended_{owner_, "fragments_blended",
                     "Fragments combined with the stored colour by blending or a raster op"};
    counter samples_{owner_, "samples", "Samples that fragments covered in multisampled windows"};
    counter written_samples_{owner_, "samples_written", "Those of them that passed every test"};
    counter hazards_{owner_, "hazards", "Spans that had to wait for an earlier one on the same pixels"};
    counter drains_{owner_, "drains", "Times that the pipeline was emptied for a command"};
    counter pixel_time_{owner_, "pixel_ps", "Busy time spent iterating and filtering fragments"};
    counter drain_time_{owner_, "drain_ps", "Busy time spent emptying the pipeline"};
    probe x_probe_{owner_, "span_x", 16};
    probe y_probe_{owner_, "span_y", 16};
    probe length_probe_{owner_, "span_pixels", 8};
    probe stages_probe_{owner_, "stages", 16};
};

}  // namespace rastersim
