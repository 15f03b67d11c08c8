#pragma once

#include "models/raster/heat_grid.h"
#include "models/raster/plane_memory.h"

namespace rastersim {

/// Memory traffic that an engine makes while its iterator is busy.
class background_work {
public:
    virtual ~background_work() = default;
    /// Does what fits before the end of the work that the engine has started.
    virtual void advance() = 0;
};

/// What the units of one raster engine share: its clock, its memories and its part of the screen.
struct raster_datapath {
    raster_datapath(block& engine, const raster_config& settings, const frame_layout& buffers,
                    int engine_number)
        : owner(engine), config(settings), layout(buffers), number(engine_number) {
        set_window({});
    }

    block& owner;
    const raster_config& config;
    const frame_layout& layout;
    const int number;
    const raster_split split = config.screen_split();
    const ps clock = get_period(config.clock_mhz);
    const ps step_time = config.step_time();
    const span_kernels kernels = span_kernels::best();
    open_window window;
    bool skips_colors = false;

    memory_port color_port{&owner, "color", config.requests_in_flight};
    memory_port depth_port{&owner, "depth", config.requests_in_flight};
    memory_port texture_port{&owner, "texture", config.requests_in_flight};
    segment_port segments{depth_port};
    plane_memory color{color_port, nullptr};
    plane_memory depth{depth_port, config.keeps_segments() ? &segments : nullptr};
    heat_grid heat{layout.planes()};

    background_work* background = nullptr;

    counter setup_time{&owner, "setup_ps", "Busy time spent loading primitives and state"};
    counter traversal_time{&owner, "span_overhead_ps",
                           "Busy time spent stepping to the next row, or testing pixels outside a triangle"};
    counter clear_time{&owner, "clear_ps", "Busy time spent clearing"};
    counter transfer_time{&owner, "transfer_ps", "Busy time spent moving images and textures"};

    void set_window(const open_window& selected) {
        window = selected;
        const bool is_multisampled = selected.spec.is_multisampled();
        segments.set_first_row(is_multisampled ? layout.planes().height.get() : 0);
        unbroken_pixels_ = std::min(split.run_from(0), is_multisampled ? layout.get_sample_tile_width()
                                                                       : layout.overlay().buffer.run_from(0));
        is_in_pieces_ = split.engines > 1 || unbroken_pixels_ < layout.planes().width;
    }

    /// A span of the window, in the frame buffer.
    row_part locate(const span& pixels) const {
        return {window.spec.x + pixels.x, window.spec.get_row(pixels.y), pixels.count};
    }
    plane_memory& get_memory(const color_planes& planes) { return planes.in_depth_memory ? depth : color; }

    /// A buffer may be used again once the requests that were made with it have had their responses.
    using request_marks = std::array<memory_port::ticket, 2>;
    request_marks get_request_marks() const {
        return {color_port.get_last_ticket(), depth_port.get_last_ticket()};
    }
    void await_responses(const request_marks& marks) {
        color_port.get_completion_time(marks[0]);
        depth_port.get_completion_time(marks[1]);
    }

    /// The area that a write to `planes` must extend; null unless they are a colour buffer's samples in
    /// memory.
    rectangle* find_unresolved_area(const surface& planes) {
        if (!feature(planes.sample_count > 1) || color.is_on_chip()) return nullptr;
        for (int index = 0; index < std::ssize(window.unresolved); ++index) {
            if (layout.get_draw_planes(window.spec, index).buffer.base == planes.base)
                return &window.unresolved[index];
        }
        return nullptr;
    }

    /// Starts busy time of the kind that `account` adds up.
    void spend(counter& account, ps time) {
        account += time;
        owner.start_work(time);
    }

    void run_background_work() const {
        if (feature(background != nullptr)) background->advance();
    }

    /// Calls `use(span, row_part)` for this engine's parts of a run, each at most `longest` and unbroken in
    /// memory.
    template <class Use>
    [[gnu::always_inline]] void for_each_burst(const span& run, int longest, const Use& use) const {
        const int row = window.spec.get_row(run.y);
        const int left = window.spec.x;
        const int end = left + run.x + run.count;
        for (int x = left + run.x, count = 0; x < end; x += count) {
            if (feature(is_in_pieces_)) {
                x = split.find_owned_pixel(number, x, row);
                if (x >= end) return;
            }
            // A long run is cut between depth segments, which would otherwise be moved twice.
            count = end - x;
            if (count > longest) [[unlikely]]
                count = longest < segment_pixels ? longest : longest - x % segment_pixels;
            if (feature(is_in_pieces_))
                count = std::min(count, unbroken_pixels_ - (x & (unbroken_pixels_ - 1)));
            use(span{x - left, run.y, count}, row_part{x, row, count});
        }
    }

private:
    int unbroken_pixels_ = 0;
    bool is_in_pieces_ = false;
};

}  // namespace rastersim
