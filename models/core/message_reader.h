#pragma once

#include <vector>

#include "models/core/link.h"

namespace rastersim {

/// Extension on a read that pops a message from a FIFO. If `size` exceeds the data length, nothing was
/// popped.
struct message_header : tlm::tlm_extension<message_header> {
    word tag = 0;
    word size = 0;
    word weight = 0;

    tlm_extension_base* clone() const override { return new message_header(*this); }
    void copy_from(const tlm_extension_base& other) override {
        *this = static_cast<const message_header&>(other);
    }
};

/// What a message_reader sends.
struct message_read final : tlm::tlm_generic_payload {
    message_read() { set_extension(&header); }
    ~message_read() override { clear_extension(&header); }

    message_header header;
};

inline message_header* find_header(tlm::tlm_generic_payload& payload) {
    message_read* const read = cast_payload<message_read>(payload);
    return read != nullptr ? &read->header : payload.get_extension<message_header>();
}

/// A block's port to a FIFO that is a module of its own. The FIFO responds once it holds a message.
class message_reader : tlm::tlm_bw_transport_if<>, tlm::tlm_mm_interface, initiator_port {
public:
    message_reader(block* owner, const char* name);

    tlm::tlm_initiator_socket<> socket;

    /// Pops the next message, with the wait charged to the owner as starved.
    message receive();
    /// Known from the end of elaboration.
    message_queue* get_queue() const { return queue_; }

private:
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64, sc_dt::uint64) override {}
    void free(tlm::tlm_generic_payload*) override {}
    void connect() override;
    ps await_response();

    block& owner_;
    kernel_clock kernel_;
    tlm::tlm_fw_nonblocking_transport_if<>* target_ = nullptr;
    message_queue* queue_ = nullptr;
    message_read payload_;
    std::vector<word> buffer_ = std::vector<word>(64);
    std::uint64_t received_count_ = 0;
    ps response_time_ = never;
    sc_core::sc_event responded_;
};

}  // namespace rastersim
