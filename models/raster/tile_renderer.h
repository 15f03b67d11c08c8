#pragma once

#include <deque>
#include <optional>

#include "models/raster/area_unit.h"
#include "models/raster/primitive_unit.h"
#include "models/raster/resolve_unit.h"
#include "models/raster/tile_memory.h"

namespace rastersim {

/// The back end of the tiled and deferred architectures. It draws each tile's primitives on chip, under the
/// states that were captured for them.
class tile_renderer : background_work {
public:
    tile_renderer(raster_datapath& path, const tiling_config& config, span_pipeline& spans,
                  primitive_unit& primitives, area_unit& areas, resolve_unit& resolver,
                  texture_unit& textures);

    /// False if `next` is none of its own messages, nor a clear within a tile.
    bool execute(const command& next, const fragment_state& current);
    bool is_in_tile() const { return tile_.has_value(); }
    /// Before the first primitive after `execute`.
    void prepare();
    void begin_draw(const draw_mark& mark);
    /// Before anything but a tile uses the depth memory, or the window changes.
    void store_depth() { depth_.store_postponed(); }
    /// The same for the samples of the colour buffers.
    void store_color_samples() { color_.store_postponed(); }
    /// On chip, for the largest pixels of the machine.
    std::uint64_t get_storage_bytes(int sample_count) const;

private:
    struct captured_state {
        fragment_state fragments;
        texture_unit::snapshot textures;
        // Made when a primitive first needs them.
        std::optional<draw_plan> plan;
        std::optional<draw_plan> shading_plan;  ///< if the primitives are deferred
    };
    struct cached_clear {
        std::optional<word> state_index;
        clear_plan plan;
    };

    void begin_tile(const tile_start& start);
    void end_tile();
    void resolve_tile();
    void end_pass();
    void select_state(const state_selection& selection);
    void make_plans(captured_state& state);
    void require_planes(const fragment_plan& plan);
    void clear(word buffers);
    void shade_visible_fragments();
    void advance() override;
    tile_memory& get_memory(const plane_memory& memory) { return &memory == &path_.depth ? depth_ : color_; }

    raster_datapath& path_;
    const tiling_config& config_;
    span_pipeline& spans_;
    primitive_unit& primitives_;
    area_unit& areas_;
    resolve_unit& resolver_;
    texture_unit& textures_;
    tile_grid grid_{config_, path_.layout.planes()};
    tile_memory color_{path_, path_.color_port, grid_, config_, "color"};
    tile_memory depth_{path_, path_.depth_port, grid_, config_, "depth"};

    std::deque<captured_state> states_;
    std::array<cached_clear, 4> clears_;
    std::optional<word> tile_;
    rectangle area_;  ///< the tile's part of the window
    bool ends_frame_ = false;
    visibility_log log_;
    const color_plan* logged_target_ = nullptr;

    counter tile_count_{&path_.owner, "tiles", "Tiles rendered"};
    counter pass_count_{&path_.owner, "passes", "Passes over the tiles"};
};

}  // namespace rastersim
