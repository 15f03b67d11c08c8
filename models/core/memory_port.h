#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "models/core/arbiter.h"
#include "models/core/block.h"
#include "models/core/memory_access.h"

namespace rastersim {

/// A block's port to a memory: plain reads and writes, several in flight, on all four phases of the base
/// protocol. Each call returns once the memory has accepted the request, with the wait charged to the owner.
class memory_port : tlm::tlm_bw_transport_if<>, initiator_port {
public:
    /// Numbers the requests from 1. Ticket 0 is always complete.
    using ticket = std::uint64_t;

    /// Waits are charged to the owner as `cause`.
    memory_port(block* owner, const char* name, int requests_in_flight,
                stage_state cause = stage_state::memory);
    /// The outgoing port of a module with no thread, such as a cache. See `forward`.
    memory_port(component* module, const char* name);

    tlm::tlm_initiator_socket<> socket;

    /// For a shared memory of the user's. A built-in memory has its own arbiter, which takes this one's
    /// policy.
    void set_arbiter(arbiter& lines) { arbiter_ = &lines; }
    /// Responds to the handshake of the port in front of this one. That port then uses blocking transport,
    /// and this one runs on its time and is charged to it.
    void forward(handshake& connection);

    /// Whether the memory honours `access_attributes::kept_bits`, as a write-per-bit VRAM does.
    bool masks_writes() const { return masks_writes_; }
    block& get_owner() const { return *owner_; }
    /// The local time of the block that drives the port.
    ps now() const { return owner_->now(); }

    /// `data` belongs to the memory until `get_completion_time` has been called for this ticket or a later
    /// one. `useful` is the part of `bytes` that the client needs, if not all.
    [[gnu::always_inline]] ticket read(std::uint64_t address, byte* data, word bytes,
                                       const access_attributes& attributes = {}, word useful = ~word{0}) {
        return issue(tlm::TLM_READ_COMMAND, address, data, bytes, attributes, useful);
    }
    [[gnu::always_inline]] ticket write(std::uint64_t address, const byte* data, word bytes,
                                        const access_attributes& attributes = {}, word useful = ~word{0}) {
        return issue(tlm::TLM_WRITE_COMMAND, address, const_cast<byte*>(data), bytes, attributes, useful);
    }

    /// Says that an access to `address` will probably follow. It changes no result.
    [[gnu::always_inline]] void expect(std::uint64_t address) const {
        __builtin_prefetch(reinterpret_cast<const void*>(host_address_ + address));
        __builtin_prefetch(reinterpret_cast<const void*>(host_address_ + address +
                                                         2 * access_attributes::padding_bytes - 1));
    }

    /// When request `number` and all before it are complete. Local time moves only if the memory defers
    /// responses, to when this one is known. A request older than those in flight gives a time that has
    /// passed.
    [[gnu::always_inline]] ps get_completion_time(ticket number) {
        if (has_deferred()) [[unlikely]]
            await_responses(number);
        return number + in_flight_ > issued_ ? completion_slot(number) : 0;
    }
    ticket get_last_ticket() const { return issued_; }
    /// Whether the target has ever kept a request's data after the call.
    bool is_deferring() const { return keeps_data_; }

    /// Stalls the owner until `time`, charged to this port.
    [[gnu::always_inline]] void stall_until(ps time) {
        account_->stall_time_ += owner_->stall_until(time, cause_);
    }
    [[gnu::always_inline]] void finish(ticket number) {
        if (const ps done = get_completion_time(number); done > owner_->now()) stall_until(done);
    }
    void finish_all() {
        finish(issued_);
        if (last_completion_ > owner_->now()) stall_until(last_completion_);
    }

    /// A blocking transaction that takes no request slot, for a target that `forward`s. Returns its
    /// completion time.
    ps transact(tlm::tlm_generic_payload& payload);
    /// Has any cache write its dirty lines back, and stalls the owner until memory has them.
    void flush();

    /// How long the owner waited for this port.
    const accumulator& get_stall_time() const { return stall_time_; }
    /// How long its requests occupied the memory.
    const accumulator& get_service_time() const { return service_time_; }
    /// Reports both as loads of the owner on the resource
    /// `memory`.
    void report_loads(const std::string& memory) {
        owner_->add_load(memory, service_time_);
        owner_->add_load(memory + ".stall", stall_time_);
    }

private:
    struct request : tlm::tlm_mm_interface {
        memory_request payload;
        ticket number = 0;
        void free(tlm::tlm_generic_payload*) override {}
    };
    static constexpr ticket max_in_flight = 64;

    void attach(block& owner, int requests_in_flight, stage_state cause);
    void connect() override;
    void start();
    /// Whether the target has ever kept a request open after the call.
    bool has_deferred() const { return responded_ != never; }

    ticket issue(tlm::tlm_command command, std::uint64_t address, byte* data, word bytes,
                 const access_attributes& attributes, word useful);
    ticket issue_with_checks();
    tlm::tlm_sync_enum call(memory_request& payload, ps start, const sc_core::sc_time& delay);
    void charge(const memory_access& access, ps accepted);
    void finish_call(tlm::tlm_sync_enum status);
    void handle_status(tlm::tlm_sync_enum status);
    void handle_phases(tlm::tlm_sync_enum status);
    [[gnu::always_inline]] void complete_at(ps time) {
        completion_slot(++issued_) = last_completion_ = std::max(time, last_completion_);
    }
    /// A grant takes some time. Otherwise this block could tie for a second memory in the same instant, and
    /// process order would settle that.
    ps get_grant_end(const memory_access& access) const { return std::max(access.accepted, start_ + 1); }
    void avoid_hazards(const tlm::tlm_generic_payload& payload);
    void take_response(const request& sent, ps time);
    [[noreturn]] void throw_error_response(const tlm::tlm_generic_payload& payload) const;
    void await_responses(ticket number);
    void await_deferring_memory(ticket number);
    void await_target();
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64, sc_dt::uint64) override {}
    ps& completion_slot(ticket number) { return completion_times_[number % max_in_flight]; }

    block* owner_ = nullptr;
    kernel_clock kernel_;
    tlm::tlm_fw_nonblocking_transport_if<>* target_ = nullptr;
    stage_state cause_ = stage_state::memory;
    accumulator* state_time_ = nullptr;

    // Of the latest call.
    tlm::tlm_phase phase_;
    sc_core::sc_time delay_;
    ps start_ = 0;

    ticket in_flight_ = 0;
    std::vector<request> ring_;
    request* current_ = nullptr;  ///< moves on only when the target keeps a payload
    ticket issued_ = 0;
    ticket responded_ = never;  ///< `never` as long as every call has completed at once
    ps clear_until_ = 0;        ///< a request that starts before this has nothing to wait for
    ps last_completion_ = 0;
    ps uncontested_until_ = 0;  ///< the arbiter's part of `clear_until_`
    bool keeps_data_ = false;
    deferring_target* deferring_memory_ = nullptr;
    ps read_latency_ = 0;

    arbiter* arbiter_ = nullptr;
    int client_ = 0;
    std::unique_ptr<tlm::tlm_fw_nonblocking_transport_if<>> blocking_target_;
    bool masks_writes_ = false;
    std::uintptr_t host_address_ = 0;
    memory_port* account_ = this;

    request* unaccepted_ = nullptr;
    ps acceptance_time_ = 0;
    sc_core::sc_event target_called_;

    accumulator stall_time_;
    accumulator service_time_;
    std::array<ps, max_in_flight> completion_times_{};  ///< `never` while open
};

/// Debug transport, which takes no time and is not counted. Throws if the memory does not serve it.
void peek(tlm::tlm_initiator_socket<>& socket, std::uint64_t address, byte* data, word bytes);

// The usual request is inlined: it starts at once, and the target completes it within the call.
[[gnu::always_inline]] inline memory_port::ticket memory_port::issue(tlm::tlm_command command,
                                                                     std::uint64_t address, byte* data,
                                                                     word bytes,
                                                                     const access_attributes& attributes,
                                                                     word useful) {
    memory_request& payload = current_->payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(data);
    payload.set_data_length(bytes);
    payload.set_streaming_width(bytes);
    payload.set_dmi_allowed(false);
    payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    memory_access& access = payload.access;
    static_cast<access_attributes&>(access) = attributes;
    access.useful_bytes = std::min(useful, bytes);
    access.service = 0;
    access.requested = std::max(owner_->now(), completion_slot(issued_ + 1 - in_flight_));
    const ps start =
        arbiter_ != nullptr ? std::max(access.requested, arbiter_->get_free_time()) : access.requested;
    if (start >= clear_until_) [[unlikely]]
        return issue_with_checks();

    if (const tlm::tlm_sync_enum status = call(payload, start, kernel_.delay_until_unscaled(start));
        status != tlm::TLM_COMPLETED || !payload.is_response_ok()) [[unlikely]] {
        handle_status(status);
    } else {
        complete_at(kernel_.after_unscaled(delay_));
        ps accepted = access.accepted;
        if (arbiter_ != nullptr) {
            arbiter_->pass_through(client_, std::max(access.free, accepted));
            accepted = get_grant_end(access);
        }
        charge(access, accepted);
    }
    return issued_;
}

[[gnu::always_inline]] inline tlm::tlm_sync_enum memory_port::call(memory_request& payload, ps start,
                                                                   const sc_core::sc_time& delay) {
    start_ = payload.access.accepted = payload.access.free = start;
    phase_ = tlm::BEGIN_REQ;
    delay_ = delay;
    return target_->nb_transport_fw(payload, phase_, delay_);
}

[[gnu::always_inline]] inline void memory_port::charge(const memory_access& access, ps accepted) {
    memory_port& account = *account_;
    account.service_time_ += access.service;
    account.stall_time_ += owner_->move_on(accepted, cause_, *state_time_);
}

}  // namespace rastersim
