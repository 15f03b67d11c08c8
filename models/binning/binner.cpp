#include "models/binning/binner.h"

#include "models/graphics/traversal/edge_functions.h"
#include "models/protocol/command_stream.h"
#include "models/protocol/message_table.h"

namespace rastersim {
namespace {

constexpr word max_listed_operands = 40;
/// A `capture_state` with its state block, and a `draw_mark`.
constexpr word marker_words = 1 + 1 + state_block_words + 1 + 1 + word_count<std::uint64_t>;

enum class handling {
    list,     ///< it changes state only
    pass,     ///< it follows the listed commands, and may precede the tiles
    texture,  ///< the same, unless it changes a texture that the tiles may use
    barrier   ///< it follows the tiles
};

handling classify(const command& next) {
    if (is_display_command(next.code)) return handling::pass;
    switch (next.code) {
        case op::tex_image_1d:
        case op::tex_image_2d:
        case op::tex_sub_image_1d:
        case op::tex_sub_image_2d:
        case op::tex_image_3d:
        case op::tex_sub_image_3d:
        case op::compressed_tex_image_2d:
        case op::compressed_tex_sub_image_2d:
        case op::generate_mipmap:
        case op::color_table:
        case op::color_sub_table:
        case op::delete_textures:
        case op::delete_context: return handling::texture;
        case op::data:
        case op::host_dma:
        case op::host_transfer:
        case op::raster_position:
        case op::flush: return handling::pass;
        case op::window:
        case op::select_window:
        case op::swap_buffers:
        case op::wait_retrace:
        case op::end_of_stream: return handling::barrier;
        default: break;
    }
    if ((get_flags(next.code) & (command_flags::draw | command_flags::reply | command_flags::bulk)) != 0)
        return handling::barrier;
    return next.size <= max_listed_operands ? handling::list : handling::pass;
}

}  // namespace

binner::binner(const sc_core::sc_module_name& name, const binning_setup& setup)
    : stepwise_block(name, "binner"),
      packets(this, "packets",
              {setup.tiling.is_on_host() ? 256U : 16U, get_message_rules(links::to_binning),
               setup.tiling.is_on_host() ? "words" : "entries"}),
      outputs(this, setup.split.engines),
      setup_(setup) {
    set_input(&packets);
    for (int i = 0; i < setup.split.engines; ++i) {
        releases.emplace_back(this, get_instance_name("releases", i).c_str(),
                              queue_spec{2, get_message_rules(links::from_list_reader)});
    }
}

bool binner::step() {
    const message packet = packets.receive();
    const auto code = static_cast<op>(packet.tag);
    if (code == op::primitive) {
        bin_primitive(packet);
    } else if (code == op::draw_mark) {
        draw_ = packet.as<draw_mark>();
        is_draw_listed_ = false;
        begin_draw(draw_.number);
    } else if (code == op::clear) {
        bin_clear(packet);
    } else {
        execute(packet);
    }
    return code != op::end_of_stream;
}

template <class IsExcluded>
void binner::bin(record_header header, std::span<const word> words, const rectangle& bounds,
                 IsExcluded is_excluded) {
    std::optional<list_entry> entry;
    word tested_count = 0;
    start_work(setup_.tiling.primitive_clocks * setup_.clock_period);
    if (bounds.empty()) return;
    grid_.for_each_tile(bounds, locator_.get_window(), [&](word tile, const rectangle& area) {
        ++tested_count;
        if (is_excluded(area)) return;
        // A pass may end between two tiles of one primitive.
        if (entry && !lists_.can_hold(0, 0)) entry.reset();
        if (!entry) {
            reserve(marker_words, 1 + static_cast<word>(words.size()));
            add_markers();
            entry = lists_.add_record(header, words);
            has_primitives_ = has_primitives_ || header.is_clear == 0;
        }
        lists_.add_entry(tile, *entry);
        ++entry_count_;
    });
    start_work(ps{tested_count} * setup_.tiling.entry_clocks * setup_.clock_period);
}

void binner::bin_primitive(const message& packet) {
    ++primitive_count_;
    new_texture_target_.reset();
    const auto shape = packet.as<primitive>();
    const bool is_stippled = locator_.is_stippled(shape);
    const record_header header{0, is_stippled, (is_stippled ? locator_.advance_stipple(shape) : 0) & 0x3fff,
                               packet.weight & 0xffff};
    const rectangle bounds = locator_.get_bounds(shape);
    const bool tests_edges =
        setup_.tiling.test == tiling_config::tile_test::edges && shape.kind != primitive_kind::point;
    const edge_functions edges(shape);
    const int margin = locator_.get_margin(shape);
    bin(header, {packet.words, packet.size}, bounds,
        [&](const rectangle& area) { return tests_edges && edges.excludes((area & bounds).grow(margin)); });
}

/// A clear has a state of its own, by which the engine knows it again in each tile.
void binner::bin_clear(const message& packet) {
    is_state_captured_ = false;
    bin({1, 0, 0, packet.weight & 0xffff}, {packet.words, packet.size}, locator_.get_drawable_area(),
        [](const rectangle&) { return false; });
}

void binner::add_markers() {
    const word address = lists_.get_next_record_address();
    if (!std::exchange(is_state_captured_, true)) {
        const std::array<word, 1 + state_block_words> operands{address};
        lists_.add_command({op::capture_state, operands.size(), operands.data()}, 0);
    }
    if (!std::exchange(is_draw_listed_, true)) {
        const std::array operands{address, to_word(draw_.number), to_word(draw_.number >> 32)};
        lists_.add_command({op::draw_mark, operands.size(), operands.data()}, 0);
    }
}

void binner::execute(const message& packet) {
    const command next = to_command(packet);
    const handling kind = classify(next);
    if (kind == handling::list) {
        reserve(1 + next.size, 0);
        start_work(setup_.clock_period);
        lists_.add_command(next, packet.weight);
    } else {
        if (kind == handling::barrier || (kind == handling::texture && changes_pending_texture(next))) {
            barrier_count_ += lists_.has_tiles() && next.code != op::swap_buffers;
            end_pass(next.code == op::swap_buffers);
        } else if (lists_.has_commands()) {
            outputs.broadcast(to_command(op::read_list, lists_.flush_commands()));
        }
        if ((get_flags(next.code) & command_flags::draw) != 0)
            outputs.broadcast(to_command(op::draw_mark, draw_));
        outputs.broadcast(next, packet.weight);
    }

    locator_.apply(next);
    if (next.code != op::flush && next.code != op::host_dma) is_state_captured_ = false;
    if (next.code == op::bind_texture && bound_textures_.insert(next.u(1)).second) {
        new_texture_target_ = next.u(0);
    } else if (next.code != op::tex_parameter && next.code != op::tex_env && next.code != op::data &&
               kind != handling::texture) {
        new_texture_target_.reset();
    }
    if (next.code == op::swap_buffers) end_frame();
}

bool binner::changes_pending_texture(const command& next) const {
    const bool is_upload = (get_flags(next.code) & command_flags::bulk) != 0;
    return has_primitives_ && !(is_upload && new_texture_target_ == next.u(0));
}

void binner::reserve(word command_words, word record_words) {
    if (!lists_.can_hold(command_words, record_words)) [[unlikely]] {
        overflow_count_ += lists_.has_tiles();
        end_pass(false);
    }
    await_buffer();
}

void binner::end_pass(bool ends_frame) {
    const bool transfers_always = setup_.tiling.color_transfers == tiling_config::transfer_policy::always;
    if (transfers_always && (ends_frame || lists_.has_tiles())) {
        await_buffer();
        grid_.for_each_tile(locator_.get_window().bounds(), locator_.get_window(),
                            [&](word tile, const rectangle&) {
                                if (lists_.can_hold(0, 0)) lists_.add_tile(tile);
                            });
    }
    if (lists_.empty()) return;
    stall_until(work_end(), stage_state::busy);
    list_update update = lists_.end_pass();
    update.ends_frame = ends_frame;
    outputs.broadcast(to_command(op::read_list, update));
    ++unreleased_pass_count_;
    is_draw_listed_ = is_state_captured_ = has_primitives_ = false;
}

/// Returns when no list reader needs the buffer that is to be filled.
void binner::await_buffer() {
    if (unreleased_pass_count_ < setup_.tiling.get_list_buffer_count()) return;
    for (link_in& reader : releases) reader.receive(stage_state::blocked);
    --unreleased_pass_count_;
}

void binner::report(run_record& record) const {
    block::report(record);
    if (!setup_.tiling.is_on_host())
        record.ratings["binner.storage_bytes"] = static_cast<double>(lists_.get_storage_bytes());
}

}  // namespace rastersim
