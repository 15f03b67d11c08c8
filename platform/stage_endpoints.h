// The sockets of each replaceable stage, built-in or the user's, as the pipeline wires them.
#pragma once

#include <vector>

#include "models/core/memory_port.h"

namespace rastersim {

struct geometry_endpoints {
    tlm::tlm_target_socket<>& input;
    tlm::tlm_initiator_socket<>& replies;
    std::vector<tlm::tlm_initiator_socket<>*> outputs;
};

struct raster_endpoints {
    tlm::tlm_target_socket<>& input;
    tlm::tlm_initiator_socket<>& requests;
    tlm::tlm_target_socket<>& releases;
    memory_port& color;
    memory_port& depth;
    memory_port& texture;
};

struct display_endpoints {
    tlm::tlm_target_socket<>& input;
    tlm::tlm_initiator_socket<>& responses;
    std::vector<memory_port*> memory;
};

}  // namespace rastersim
