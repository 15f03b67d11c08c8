#pragma once

#include "models/command/command_config.h"
#include "models/core/readable_queue.h"
#include "models/core/wiring.h"

namespace rastersim {

/// Buffers command words between the bus and the command engine.
class command_fifo : public component {
public:
    command_fifo(const sc_core::sc_module_name& name, const command_config& config);

    const char* kind() const override { return "command_fifo"; }

    /// Takes writes whose address is a command's code and whose data are its operands, and at last
    /// op::end_of_stream. Bulk data follow their command as op::data.
    tlm::tlm_target_socket<>& get_input() { return queue_.socket; }
    /// For a message_reader.
    tlm::tlm_target_socket<>& get_output() { return queue_.output; }
    /// Takes a blocking one-word read with no delay, and gives the level just before that time.
    any_target_socket& get_level_output() { return level_socket_; }

private:
    void read_level(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

    readable_queue queue_;
    tlm_utils::passthrough_target_socket_optional<command_fifo> level_socket_{"level"};
    counter high_water_stall_count_{this, "high_water_stalls",
                                    "Times that the high-water mark stopped the host"};
};

}  // namespace rastersim
