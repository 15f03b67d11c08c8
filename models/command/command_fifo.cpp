#include "models/command/command_fifo.h"

#include "models/protocol/message_table.h"

namespace rastersim {

command_fifo::command_fifo(const sc_core::sc_module_name& name, const command_config& config)
    : component(name, "command", frame_cut::by_stream),
      queue_(this, "command", "fifo",
             {static_cast<word>(config.fifo_words), get_message_rules(links::to_fifo), "words"}) {
    level_socket_.register_b_transport(this, &command_fifo::read_level);
    if (config.high_water < 100)
        queue_.set_water_marks(config.get_level(config.high_water), config.get_level(config.low_water));
    queue_.on_pop(tag_of(op::swap_buffers), [this] {
        high_water_stall_count_ += queue_.get_high_water_stalls() - high_water_stall_count_.value();
        end_frame();
    });
}

void command_fifo::read_level(tlm::tlm_generic_payload& payload, sc_core::sc_time&) {
    const word level = queue_.get_level();
    std::memcpy(payload.get_data_ptr(), &level, sizeof level);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

}  // namespace rastersim
