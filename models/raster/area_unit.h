#pragma once

#include <span>
#include <vector>

#include "models/raster/datapath.h"
#include "models/raster/pixels/pixel_path.h"

namespace rastersim {

/// What a clear writes to each buffer.
struct clear_plan {
    struct fill {
        plane_memory* memory = nullptr;
        surface planes;
        word written_bits = 0;  ///< all ones unless `keeps_planes`
        bool keeps_planes = false;
        bool is_uniform = false;
        pixel_pattern kept;
        std::array<pixel_pattern, 4> rows;
        burst pixels;
    };

    fragment_plan fragments;
    std::vector<fill> fills = std::vector<fill>(7);
    std::size_t fill_count = 0;

    std::span<fill> get_fills() { return {fills.data(), fill_count}; }
    void add_fill(plane_memory& memory, const surface& planes, word mask, bool keeps_planes,
                  const std::array<word, 16>& pattern);
};

/// Clears and reads rectangles, in long bursts that bypass the span pipeline.
class area_unit {
public:
    explicit area_unit(raster_datapath& path) : path_(path) {}

    /// `buffers` is the operand of a clear command.
    void plan_clear(const fragment_state& state, word buffers, clear_plan& plan);
    /// Carries out the part of `plan` that lies in `area`.
    void clear(clear_plan& plan, const rectangle& area);
    void clear(const fragment_state& state, word buffers);
    /// Every plane of the current window that a new window starts with.
    void clear_window();
    /// The pixels that this engine owns, bottom row first; 0 for the others.
    void read(const fragment_state& state, pixel_kind kind, const rectangle& area, word* values);

private:
    void add_color_fill(clear_plan& plan, const color_plan& target, const rgba& color) const;
    void add_depth_fill(clear_plan& plan, const fragment_state& state, word buffers);
    void fill_run(clear_plan& plan, const span& run);
    void fill_burst(clear_plan& plan, const span& pixels, const row_part& part);
    void write_fill(clear_plan::fill& target, const span& pixels, const row_part& part, int sample);

    raster_datapath& path_;
    clear_plan plan_;
    burst scratch_;

    counter cleared_pixels_{&path_.owner, "cleared_pixels", "Pixels cleared, in however many buffers"};
    counter clear_stall_{&path_.owner, "clear_stall_ps",
                         "The part of the memory stalls that came while clearing"};
};

}  // namespace rastersim
