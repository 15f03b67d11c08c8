#pragma once

#include <deque>
#include <unordered_set>

#include "models/binning/binning_setup.h"
#include "models/binning/list_writer.h"
#include "models/binning/primitive_locator.h"
#include "models/core/stepwise_block.h"
#include "models/protocol/command_links.h"

namespace rastersim {

/// Sorts primitives and clears into a list for each tile. A pass ends, and the tiles are rendered, when the
/// list buffer is full or a command needs the pixels or changes a texture that they may use.
class binner : public stepwise_block {
public:
    binner(const sc_core::sc_module_name& name, const binning_setup& setup);
    const char* kind() const override { return "binner"; }

    link_in packets;
    /// To each list reader, and back.
    raster_links outputs;
    std::deque<link_in> releases;
    memory_port list_port{this, "list", 4};

    void report(run_record& record) const override;

private:
    bool step() override;
    void bin_primitive(const message& packet);
    void bin_clear(const message& packet);
    template <class IsExcluded>
    void bin(record_header header, std::span<const word> words, const rectangle& bounds,
             IsExcluded is_excluded);
    void add_markers();
    void execute(const message& packet);
    bool changes_pending_texture(const command& next) const;
    void reserve(word command_words, word record_words);
    void end_pass(bool ends_frame);
    void await_buffer();

    const binning_setup setup_;
    tile_grid grid_{setup_.tiling, setup_.planes};
    primitive_locator locator_;
    list_writer lists_{list_port, setup_.list_base, setup_.tiling, grid_.get_tile_count()};
    word unreleased_pass_count_ = 0;

    draw_mark draw_{};
    bool is_draw_listed_ = false;
    bool is_state_captured_ = false;
    bool has_primitives_ = false;
    std::unordered_set<word> bound_textures_{0};  ///< the names that have ever been bound
    std::optional<word> new_texture_target_;      ///< holds a texture that no primitive has seen

    counter primitive_count_{this, "primitives", "Primitives binned"};
    counter entry_count_{this, "entries", "Entries added to tiles' lists, for primitives and clears"};
    counter overflow_count_{this, "overflows", "Partial renders forced by a full list buffer"};
    counter barrier_count_{
        this, "barriers",
        "Partial renders forced by read-back, images, texture changes or a change of window"};
};

}  // namespace rastersim
