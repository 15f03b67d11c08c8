// The host's clients of the shared memory.
#include "models/host/cpu_traffic.h"
#include "models/host/dma_engine.h"
#include "platform/pipeline.h"

namespace rastersim {

tlm::tlm_initiator_socket<>& pipeline::add_dma_engine(tlm::tlm_initiator_socket<>& stream,
                                                      const socket_binder& bind) {
    auto& dma = add_module<dma_engine>("dma", config_.cpu, config_.host.transfer,
                                       memories_.map.get_system_base() + config_.cpu.get_working_set_bytes());
    bind(stream, dma.commands.socket);
    memories_.connect_uncached(dma.port, "dma");
    return dma.to_bus.socket;
}

void pipeline::add_cpu_traffic() {
    cpu_traffic_ = &add_module<cpu_traffic>("cpu", config_.cpu, memories_.map.get_system_base(),
                                            config_.memories.shared_memory.get_device().page_cycle);
    memories_.connect_uncached(cpu_traffic_->port, "cpu");
}

void pipeline::set_cpu_trace(std::vector<traced_request> requests) {
    if (cpu_traffic_ != nullptr) cpu_traffic_->trace = std::move(requests);
}

}  // namespace rastersim
