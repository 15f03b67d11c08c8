#pragma once

#include <functional>
#include <map>
#include <optional>

#include "models/core/stepwise_block.h"
#include "models/raster/pixels/pixel_unit.h"
#include "models/raster/tile_renderer.h"

namespace rastersim {

/// What distinguishes an engine from the others of its machine.
struct raster_instance_config {
    int number = 0;
    texture_instance_config textures;
    bool has_external_traversal = false;
};

/// Turns primitives and images into pixels in memory. Each of several engines draws its own part of the
/// screen.
class raster_engine : public stepwise_block, pixel_path {
public:
    raster_engine(const sc_core::sc_module_name& name, const raster_config& config,
                  const texture_config& textures, const tiling_config& tiling, const frame_layout& layout,
                  raster_instance_config instance);

    const char* kind() const override { return "raster_engine"; }

    link_in packets;
    link_out to_sequencer{this, "to_sequencer"};
    /// Debug transport on it reaches the colour memory.
    link_in releases{this, "releases", {1, get_message_rules(links::to_release)}};
    std::optional<traversal_port> traversal;
    memory_port& color_port() { return path_.color_port; }
    memory_port& depth_port() { return path_.depth_port; }
    memory_port& texture_port() { return path_.texture_port; }

    /// See `pipeline::skip_colors`.
    void skip_colors() { path_.skips_colors = true; }

    void report(run_record& record) const override;

private:
    bool step() override;
    void reset_statistics() override;
    message receive_packet();
    void execute_command(const command& next);
    void open(const command& next);
    void leave_window();
    void swap();
    void send_query_result(word id);
    void store_tiled_depth();
    void prepare(fragment_plan::purpose use);
    message join_engines(const command& request);

    const window_spec& window() const override { return path_.window.spec; }
    void select_window(word id) override;
    rectangle drawable() const override;
    bool draws_indices() const override;
    bool reads_indices() const override;
    void draw(const window_vertex& attributes, const pixel_row& row) override;
    void read(pixel_kind kind, const rectangle& area, word* pixels) override;
    void spend_clocks(std::uint64_t clocks) override {
        path_.spend(path_.transfer_time, clocks * path_.clock);
    }
    void reply(const word* words, std::size_t size, bool last) override;

    raster_instance_config instance_;
    raster_datapath path_;
    texture_unit textures_;
    span_pipeline spans_{path_, textures_};
    area_unit areas_{path_};
    resolve_unit resolver_{path_};
    primitive_unit primitives_;
    std::optional<tile_renderer> tiles_;
    pixel_unit images_{*this, *this, textures_, instance_.number == 0};
    attribute_stack<fragment_state> state_;
    std::optional<fragment_plan::purpose> prepared_for_;
    std::map<word, open_window> windows_;
    int max_sample_count_ = 1;
    bool just_swapped_ = false;
};

}  // namespace rastersim
