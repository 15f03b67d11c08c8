#pragma once

#include <tlm>

#include "models/core/units.h"

namespace rastersim {

class arbiter;
class block;
class memory_port;
class message_queue;

/// A built-in memory that reorders its commands. It moves data in request order and within the call, but
/// knows a read's completion time only when it issues the read's last command.
class deferring_target {
public:
    /// Runs its process in the caller's thread, up to a response or `deadline`, before which no request
    /// arrives. Returns whether it responded.
    virtual bool run_until_response(ps deadline) = 0;
    /// From a read's last command to its completion.
    virtual ps get_read_latency() const = 0;

protected:
    ~deferring_target() = default;
};

/// Ignorable extension on the empty debug transaction that each port sends at the end of elaboration. It
/// passes through checkers and interconnects, and tells the scheduler what is at the two ends of a socket.
struct handshake : tlm::tlm_extension<handshake> {
    // From the initiator
    block* initiator = nullptr;
    memory_port* port = nullptr;

    // From a built-in target
    const sc_core::sc_object* receiver = nullptr;
    message_queue* queue = nullptr;
    arbiter* memory_arbiter = nullptr;
    deferring_target* deferring_memory = nullptr;
    std::uintptr_t host_address = 0;  ///< of its contents, which only the simulating CPU's prefetcher uses
    bool masks_writes = false;        ///< it honours `access_attributes::kept_bits`
    bool is_blocking = false;         ///< it has no thread, and may wait in the initiator's

    void send(tlm::tlm_initiator_socket<>& socket) {
        unsigned char unused = 0;
        tlm::tlm_generic_payload payload;
        payload.set_command(tlm::TLM_IGNORE_COMMAND);
        payload.set_data_ptr(&unused);
        payload.set_extension(this);
        socket->transport_dbg(payload);
        payload.clear_extension(this);
    }

    tlm_extension_base* clone() const override { return new handshake(*this); }
    void copy_from(const tlm_extension_base& other) override { *this = static_cast<const handshake&>(other); }
};

/// A port that has a handshake to make.
class initiator_port {
public:
    virtual void connect() = 0;

protected:
    ~initiator_port() = default;
};

/// The payload as the final class T, or null. Comparing addresses takes three instructions, but may miss a
/// type from another shared library, so callers also handle any payload.
template <class T, class Payload>
T* cast_payload(Payload& payload) {
    return &typeid(payload) == &typeid(T) ? static_cast<T*>(&payload) : nullptr;
}

}  // namespace rastersim
