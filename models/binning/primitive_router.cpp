#include "models/binning/primitive_router.h"

#include <bit>

#include "models/protocol/message_table.h"

namespace rastersim {

primitive_router::primitive_router(const sc_core::sc_module_name& name, raster_split split)
    : stepwise_block(name, "router"),
      packets(this, "packets", {4, get_message_rules(links::to_binning)}),
      outputs(this, split.engines),
      split_(split) {
    set_input(&packets);
}

bool primitive_router::step() {
    const command next = to_command(packets.receive());
    if (next.code == op::primitive) {
        route(next);
    } else if (next.code == op::draw_mark) {
        draw_ = from_command<draw_mark>(next);
        unmarked_engines_ = ~std::uint64_t{0};
    } else {
        locator_.apply(next);
        const bool draws = (get_flags(next.code) & command_flags::draw) != 0;
        for (int engine = 0; draws && engine < split_.engines; ++engine) send_draw_mark(engine);
        outputs.broadcast(next);
        if (next.code == op::swap_buffers) end_frame();
    }
    return next.code != op::end_of_stream;
}

void primitive_router::send_draw_mark(int engine) {
    const std::uint64_t bit = std::uint64_t{1} << engine;
    if ((unmarked_engines_ & bit) != 0) outputs.send(engine, to_command(op::draw_mark, draw_));
    unmarked_engines_ &= ~bit;
}

void primitive_router::route(const command& packet) {
    const auto shape = from_command<primitive>(packet);
    const stipple_position stipple{locator_.is_stippled(shape) ? locator_.advance_stipple(shape) : 0};
    const rectangle bounds = locator_.get_bounds(shape);
    if (bounds.empty()) return;
    const window_spec& window = locator_.get_window();
    for (std::uint64_t owners = split_.get_owners(window.x + bounds.left, window.get_row(bounds.top - 1),
                                                  window.x + bounds.right - 1, window.get_row(bounds.bottom));
         owners != 0; owners &= owners - 1) {
        const int engine = std::countr_zero(owners);
        send_draw_mark(engine);
        if (locator_.is_stippled(shape)) outputs.send(engine, to_command(op::resume_stipple, stipple));
        outputs.send(engine, packet);
        ++deliveries_;
    }
}

}  // namespace rastersim
