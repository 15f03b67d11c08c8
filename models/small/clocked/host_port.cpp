#include "models/small/clocked/host_port.h"

#include <utility>

#include "models/core/simulation.h"

namespace rastersim {

host_port::host_port(block* owner, const char* name) : socket(name), owner_(*owner) {
    socket.register_nb_transport_fw(this, &host_port::transport);
}

tlm::tlm_generic_payload* host_port::look() {
    if (request_ == nullptr) {
        owner_.synchronize();
        simulation::current().settle(simulation::arbitration_rank);
    }
    if (request_ != nullptr && arrival_ <= owner_.now()) return request_;
    // The CPU cannot act before the kernel next runs something.
    const ps idle = std::clamp<ps>(to_ps(sc_core::sc_time_to_pending_activity()), 1, ps_per_second);
    quiet_until_ = request_ != nullptr ? arrival_ : kernel_time() + idle;
    return nullptr;
}

tlm::tlm_generic_payload& host_port::await() {
    while (request_ == nullptr) owner_.suspend_for_user(called_, stage_state::starved, socket);
    owner_.stall_until(arrival_, stage_state::starved);
    return *request_;
}

void host_port::complete(tlm::tlm_response_status status) {
    while (response_open_) {
        owner_.suspend(called_, stage_state::blocked, socket);
        owner_.stall_until(kernel_time(), stage_state::blocked);
    }
    tlm::tlm_generic_payload& payload = *std::exchange(request_, nullptr);
    quiet_until_ = 0;
    payload.set_response_status(status);
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    sc_core::sc_time delay = delay_until(owner_.now());
    response_open_ = socket->nb_transport_bw(payload, phase, delay) == tlm::TLM_ACCEPTED;
}

tlm::tlm_response_status host_port::check_write(const tlm::tlm_generic_payload& access, std::uint64_t end) {
    const word bytes = access.get_data_length();
    if (!access.is_write()) return tlm::TLM_COMMAND_ERROR_RESPONSE;
    if (access.get_address() >= end || bytes > end - access.get_address())
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    if (access.get_streaming_width() < bytes) return tlm::TLM_BURST_ERROR_RESPONSE;
    return access.get_byte_enable_ptr() != nullptr ? tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE
                                                   : tlm::TLM_OK_RESPONSE;
}

tlm::tlm_sync_enum host_port::transport(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                        sc_core::sc_time& delay) {
    called_.notify();
    if (phase == tlm::END_RESP) {
        response_open_ = false;
        return tlm::TLM_COMPLETED;
    }
    if (phase == tlm::BEGIN_REQ) {
        request_ = &payload;
        arrival_ = kernel_time() + to_ps(delay);
    }
    return tlm::TLM_ACCEPTED;
}

}  // namespace rastersim
