#include "models/raster/setup_stage.h"

#include "models/protocol/message_table.h"

namespace rastersim {

setup_stage::setup_stage(const sc_core::sc_module_name& name, const raster_config& raster,
                         const texture_config& texture)
    : stepwise_block(name, "setup"),
      packets(this, "packets",
              {static_cast<word>(raster.queue_entries), get_message_rules(links::to_raster)}),
      timing_(raster, texture) {
    set_input(&packets);
}

bool setup_stage::step() {
    const message packet = packets.receive();
    const command next = to_command(packet);
    if (next.code == op::primitive) work(timing_.get_time(packet.as<primitive>()));
    if (next.code == op::draw_mark) follow_draw_mark(*this, packet);
    send(to_raster, next, packet.weight);
    if (next.code == op::swap_buffers) end_frame();
    return next.code != op::end_of_stream;
}

}  // namespace rastersim
