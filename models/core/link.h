#pragma once

#include "models/core/block.h"
#include "models/core/message_queue.h"

namespace rastersim {

/// A queue's stamps wait in memory until the kernel has passed them, so a receiver lets it catch up this
/// often.
constexpr std::uint64_t max_unmerged_stamps = 2048;

/// The sending end of a link.
class link_out : tlm::tlm_bw_transport_if<>, tlm::tlm_mm_interface, initiator_port {
public:
    link_out(block* owner, const char* name);

    tlm::tlm_initiator_socket<> socket;

    /// Returns once the message is accepted, with the wait charged to the owner as blocked.
    void send(word tag, const void* words = nullptr, word size = 0, word weight = 1);

private:
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64, sc_dt::uint64) override {}
    void free(tlm::tlm_generic_payload*) override {}
    void connect() override;

    void start();
    ps await_response(tlm::tlm_sync_enum status, const tlm::tlm_phase& phase, sc_core::sc_time delay);
    [[noreturn]] void throw_error_response() const;

    block& owner_;
    const sc_core::sc_object* receiver_ = &socket;
    kernel_clock kernel_;
    tlm::tlm_fw_nonblocking_transport_if<>* target_ = nullptr;
    bool is_traced_ = false;
    link_payload payload_;
    word no_words_ = 0;
    ps response_time_ = never;
    sc_core::sc_event responded_;
    word sent_count_ = 0;
    probe waiting_probe_;
    probe accepted_probe_;
    probe tag_probe_;
};

/// The receiving end of a link, with its queue.
class link_in final : public message_queue {
public:
    /// The queue is reported as "<owner's name>.<name>".
    link_in(block* owner, const char* name, const queue_spec& spec);
    link_in(block* owner, const char* name, word capacity, const char* unit = "entries")
        : link_in(owner, name, {capacity, {}, unit}) {}

    /// Pops the next message, with the wait charged to the owner as `cause`.
    message receive(stage_state cause = stage_state::starved);

    /// Whether the next message enters before `deadline`. Unlike `empty`, this does not depend on process
    /// order. It may let the kernel run: the owner must next receive, or stall until `deadline`.
    bool arrives_before(ps deadline, stage_state cause = stage_state::starved) {
        if (empty() && deadline > silent_until_) await_message_before(deadline, cause);
        return !empty() && get_front_time() < deadline;
    }

    /// Idles until `deadline`, and passes each message that arrives meanwhile to `handle`, which must not
    /// access memory. `get_ready_time` says from when the owner takes another message.
    template <class GetReadyTime, class Handle>
    void serve_until(ps deadline, GetReadyTime get_ready_time, Handle handle) {
        owner_.no_request_before_ = deadline;
        while (get_ready_time() < deadline) {
            owner_.stall_until(get_ready_time(), stage_state::starved);
            if (!arrives_before(deadline)) break;
            handle(receive());
        }
        owner_.stall_until(deadline, stage_state::starved);
    }

private:
    void on_push() override;
    void await_message_before(ps deadline, stage_state cause);
    void await_message(stage_state cause, ps deadline, ps timeout);

    block& owner_;
    ps silent_until_ = 0;  ///< the sender offers nothing before this
    bool is_woken_early_ = false;
    std::uint64_t received_count_ = 0;
    sc_core::sc_event pushed_event_;
};

}  // namespace rastersim
