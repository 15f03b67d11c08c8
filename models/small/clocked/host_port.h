#pragma once

#include <tlm_utils/simple_target_socket.h>

#include "models/core/block.h"

namespace rastersim {

/// The socket through which a CPU reaches a block's registers. The block takes each access in its own thread
/// and at its own time, and the CPU waits for that.
class host_port {
public:
    host_port(block* owner, const char* name);

    tlm_utils::simple_target_socket<host_port> socket;

    /// The access that has arrived by the owner's local time, if any. Process order does not affect the
    /// answer.
    tlm::tlm_generic_payload* poll() { return owner_.now() < quiet_until_ ? nullptr : look(); }
    /// After `poll` has found nothing: no access arrives before this time, which is later than local time.
    ps quiet_until() const { return quiet_until_; }
    /// Waits for the next access, with the owner starved.
    tlm::tlm_generic_payload& await();
    /// Answers the access at the owner's local time.
    void complete(tlm::tlm_response_status status = tlm::TLM_OK_RESPONSE);

    /// What to answer to an access that should be a plain write to addresses below `end`.
    static tlm::tlm_response_status check_write(const tlm::tlm_generic_payload& access, std::uint64_t end);

private:
    tlm::tlm_generic_payload* look();
    tlm::tlm_sync_enum transport(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                 sc_core::sc_time& delay);

    block& owner_;
    tlm::tlm_generic_payload* request_ = nullptr;
    ps arrival_ = 0;
    ps quiet_until_ = 0;
    bool response_open_ = false;
    sc_core::sc_event called_;
};

}  // namespace rastersim
