// The unit that reads vertices from the card's memory.
#include "models/command/vertex_fetch.h"
#include "platform/pipeline.h"

namespace rastersim {

tlm::tlm_initiator_socket<>& pipeline::add_vertex_fetch(tlm::tlm_target_socket<>& fifo_output,
                                                        const socket_binder& bind) {
    auto& fetch = add_module<vertex_fetch>("vertex_fetch", config_.vertex_fetch,
                                           memories_.map.get_vertex_base(), config_.geometry.vertex_cache);
    bind(fetch.fifo.socket, fifo_output);
    memories_.connect_uncached(fetch.port, "vertex");
    return fetch.to_command_engine.socket;
}

}  // namespace rastersim
