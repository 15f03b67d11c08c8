#include "models/command/command_engine.h"

#include "models/protocol/message_table.h"

namespace rastersim {
namespace {

constexpr word fetched_queue_entries = 16;

}  // namespace

command_engine::command_engine(const sc_core::sc_module_name& name, const command_config& config,
                               const dispatch_config& dispatch)
    : stepwise_block(name, "command"),
      to_raster(this, dispatch.is_geometry_on_host ? dispatch.raster_engines : 0),
      clock_(get_period(config.clock_mhz)),
      decode_clocks_(config.decode_clocks),
      assembler_(dispatch.geometry_lanes, dispatch.vertex_cache_entries, *this),
      draws_(dispatch.is_geometry_on_host) {
    if (!dispatch.is_geometry_on_host) to_geometry.emplace(this, "geometry");
    if (dispatch.has_vertex_fetch) {
        from_vertex_fetch.emplace(
            this, "fetched",
            queue_spec{fetched_queue_entries, get_message_rules(links::to_fifo | links::from_vertex_fetch)});
    } else {
        fifo.emplace(this, "fifo");
    }
}

void command_engine::end_of_elaboration() {
    block::end_of_elaboration();
    set_input(fifo ? fifo->get_queue() : &*from_vertex_fetch);
}

bool command_engine::step() {
    const message popped = feature(!fifo) ? from_vertex_fetch->receive() : fifo->receive();
    const command received = to_command(popped);
    if (received.code == op::vertex_packet) {
        decode_packet(received, popped.weight);
    } else if (!to_geometry || received.code <= op::data) {
        decode(received, popped.weight);
    } else if (received.code == op::fetched_vertices) {
        work(popped.weight * clock_);  // they need no decoding, only assembly
        assembler_.take_run(received);
    }
    return received.code != op::end_of_stream;
}

void command_engine::decode_packet(const command& packet, word words) {
    const word count = get_command_count(packet);
    command_count_ += count;
    word_count_ += words;
    work((count * decode_clocks_ + words) * clock_);
    if (to_geometry) assembler_.take_run(get_vertex_run(packet));
}

void command_engine::decode(const command& received, word words) {
    if (const auto mark = draws_.find_draw(received)) begin_draw(mark->number, mark->is_partial != 0);
    ++command_count_;
    word_count_ += words;
    // Pixel data take the DMA funnel, past the microprogram.
    if (received.code != op::data && words > 0) work((decode_clocks_ + words) * clock_);
    if (to_geometry) {
        assembler_.take(received);
    } else if (!is_geometry_command(received.code)) {
        to_raster.broadcast(received);
    }
    if (received.code == op::swap_buffers) end_frame();
}

void command_engine::deliver(const command& produced) {
    send(*to_geometry, produced, get_queue_entries(produced));
}

}  // namespace rastersim
