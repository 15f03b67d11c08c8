#include "models/core/memory_port.h"

#include <format>
#include <stdexcept>
#include <utility>

#include "models/core/simulation.h"

namespace rastersim {
namespace {

/// Lets a port call a blocking target as it does any other.
class blocking_adapter : public tlm::tlm_fw_nonblocking_transport_if<> {
public:
    explicit blocking_adapter(tlm::tlm_initiator_socket<>& socket) : target_(*socket.operator->()) {}

    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase&,
                                       sc_core::sc_time& delay) override {
        target_.b_transport(payload, delay);
        return tlm::TLM_COMPLETED;
    }

private:
    tlm::tlm_blocking_transport_if<>& target_;
};

}  // namespace

memory_port::memory_port(component* module, const char* name)
    : socket(name), stall_time_(module), service_time_(module) {
    socket.bind(*this);
}

memory_port::memory_port(block* owner, const char* name, int requests_in_flight, stage_state cause)
    : memory_port(static_cast<component*>(owner), name) {
    if (requests_in_flight < 1 || std::cmp_greater(requests_in_flight, max_in_flight)) {
        throw std::invalid_argument(std::format("{}: requests_in_flight must be from 1 to {}, got {}",
                                                socket.name(), max_in_flight, requests_in_flight));
    }
    attach(*owner, requests_in_flight, cause);
    owner->add_port(*this);
}

void memory_port::attach(block& owner, int requests_in_flight, stage_state cause) {
    owner_ = &owner;
    cause_ = cause;
    state_time_ = &owner.state_time_[std::to_underlying(cause)];
    in_flight_ = requests_in_flight;
    ring_ = std::vector<request>(2 * in_flight_ + 1);  // a request is filled in while it waits for a slot
    current_ = ring_.data();
    for (request& slot : ring_) {
        slot.payload.set_mm(&slot);
        slot.payload.acquire();
    }
    owner.cached_bounds_.push_back(&clear_until_);
    owner.cached_bounds_.push_back(&uncontested_until_);
}

void memory_port::forward(handshake& connection) {
    memory_port& front = *connection.port;
    attach(*front.owner_, static_cast<int>(front.in_flight_), front.cause_);
    account_ = front.account_;
    arbiter_ = std::exchange(front.arbiter_, nullptr);
    connection.is_blocking = true;
    connect();
    connection.host_address = host_address_;
}

void memory_port::connect() {
    handshake connection;
    connection.initiator = owner_;
    connection.port = this;
    connection.send(socket);
    masks_writes_ = connection.masks_writes;
    host_address_ = connection.host_address;
    deferring_memory_ = connection.deferring_memory;
    if (deferring_memory_ != nullptr) read_latency_ = deferring_memory_->get_read_latency();
    if (connection.is_blocking) blocking_target_ = std::make_unique<blocking_adapter>(socket);
    if (connection.memory_arbiter != nullptr) {
        if (arbiter_ != nullptr) connection.memory_arbiter->set_policy(arbiter_->get_policy());
        arbiter_ = connection.memory_arbiter;
    }
    if (arbiter_ != nullptr) client_ = arbiter_->join(*owner_);
}

void memory_port::start() {
    target_ = blocking_target_ ? blocking_target_.get() : socket.operator->();
    if (arbiter_ != nullptr && arbiter_->get_client_count() == 1) arbiter_ = nullptr;
}

[[gnu::always_inline]] inline void memory_port::finish_call(tlm::tlm_sync_enum status) {
    const memory_request& payload = current_->payload;
    const memory_access& access = payload.access;
    if (arbiter_ != nullptr) arbiter_->hold(client_);
    if (status != tlm::TLM_COMPLETED || has_deferred()) [[unlikely]] {
        handle_phases(status);
    } else {
        if (!payload.is_response_ok()) throw_error_response(payload);
        complete_at(kernel_.after(delay_));
    }
    if (arbiter_ != nullptr) arbiter_->release(std::max(access.free, access.accepted));
    charge(access, std::max(arbiter_ != nullptr ? get_grant_end(access) : access.accepted, owner_->now()));
}

void memory_port::handle_status(tlm::tlm_sync_enum status) {
    finish_call(status);
}

/// All that may have to happen before a request. `issue` skips it while it knows that nothing would.
memory_port::ticket memory_port::issue_with_checks() {
    memory_request& payload = current_->payload;
    if (target_ == nullptr) start();
    if (issued_ >= in_flight_) finish(issued_ + 1 - in_flight_);
    if (is_deferring()) avoid_hazards(payload);
    owner_->synchronize_if_due();
    payload.access.requested = owner_->now();
    ps start = owner_->now();
    if (arbiter_ != nullptr && (start = std::max(start, arbiter_->get_free_time())) >= uncontested_until_) {
        start = arbiter_->acquire(client_);
        uncontested_until_ = arbiter_->get_uncontested_time(client_, start);
    }
    if (!has_deferred() && time_scale::is_unscaled())
        clear_until_ =
            std::min(owner_->next_synchronization_, arbiter_ != nullptr ? uncontested_until_ : never);
    finish_call(call(payload, start, kernel_.delay_until(start)));
    return issued_;
}

void memory_port::handle_phases(tlm::tlm_sync_enum status) {
    ps time = kernel_.after(delay_);
    if (!has_deferred()) responded_ = issued_;
    keeps_data_ = deferring_memory_ == nullptr;
    ++issued_;
    clear_until_ = 0;
    request& sent = *std::exchange(current_, current_ != &ring_.back() ? current_ + 1 : ring_.data());
    sent.number = issued_;
    completion_slot(issued_) = never;
    if (status == tlm::TLM_COMPLETED) return take_response(sent, time);
    if (status == tlm::TLM_ACCEPTED) {
        for (unaccepted_ = &sent; unaccepted_ != nullptr;) await_target();
        time = acceptance_time_;
    } else if (phase_ == tlm::BEGIN_RESP) {
        tlm::tlm_phase end = tlm::END_RESP;
        sc_core::sc_time delay = kernel_.delay_until(time);
        socket->nb_transport_fw(sent.payload, end, delay);
        take_response(sent, time);
    }
    sent.payload.access.accepted = std::max(sent.payload.access.accepted, time);
}

/// A target that responds later may reorder, so an access waits for earlier ones that it conflicts with.
void memory_port::avoid_hazards(const tlm::tlm_generic_payload& payload) {
    const auto get_end = [](const tlm::tlm_generic_payload& one) {
        return one.get_address() + one.get_data_length();
    };
    ticket conflict = 0;
    for (const request& earlier : ring_) {
        const tlm::tlm_generic_payload& other = earlier.payload;
        const bool overlaps =
            payload.get_address() < get_end(other) && other.get_address() < get_end(payload);
        if (&earlier != current_ && overlaps && (payload.is_write() || other.is_write()))
            conflict = std::max(conflict, earlier.number);
    }
    finish(conflict);
}

void memory_port::take_response(const request& sent, ps time) {
    if (!sent.payload.is_response_ok()) throw_error_response(sent.payload);
    completion_slot(sent.number) = time;
    for (; responded_ < issued_ && completion_slot(responded_ + 1) != never; ++responded_)
        completion_slot(responded_ + 1) = last_completion_ =
            std::max(completion_slot(responded_ + 1), last_completion_);
}

void memory_port::throw_error_response(const tlm::tlm_generic_payload& payload) const {
    throw std::runtime_error(std::format("{}: {} at address {}", socket.name(), payload.get_response_string(),
                                         payload.get_address()));
}

void memory_port::await_responses(ticket number) {
    if (deferring_memory_ != nullptr) return await_deferring_memory(number);
    if (number <= responded_) return;
    while (number > responded_) await_target();
    stall_until(kernel_time());
}

/// The owner stalls until the read's last command issues, even if that is already known. So the result does
/// not depend on which thread ran the memory, or when.
void memory_port::await_deferring_memory(ticket number) {
    while (number > responded_) {
        const ps bound = arbiter_ != nullptr ? arbiter_->get_uncontested_time(client_, 0) : never;
        if (simulation::current().lockstep || !deferring_memory_->run_until_response(bound)) await_target();
    }
    if (number + in_flight_ > issued_ && completion_slot(number) > owner_->now() + read_latency_)
        stall_until(completion_slot(number) - read_latency_);
}

void memory_port::await_target() {
    owner_->suspend(target_called_, cause_, socket);
}

tlm::tlm_sync_enum memory_port::nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                                sc_core::sc_time& delay) {
    if (phase != tlm::END_REQ && phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
    const ps time = kernel_.after(delay);
    if (unaccepted_ != nullptr && &unaccepted_->payload == &payload) {
        unaccepted_ = nullptr;
        acceptance_time_ = time;
    }
    target_called_.notify();
    if (phase == tlm::END_REQ) return tlm::TLM_ACCEPTED;
    for (const request& sent : ring_) {
        if (&sent.payload == &payload) take_response(sent, time);
    }
    return tlm::TLM_COMPLETED;
}

ps memory_port::transact(tlm::tlm_generic_payload& payload) {
    payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    sc_core::sc_time delay = kernel_.delay_until(owner_->now());
    socket->b_transport(payload, delay);
    if (!payload.is_response_ok()) throw_error_response(payload);
    const ps completion_time = kernel_.after(delay);
    last_completion_ = std::max(last_completion_, completion_time);
    return completion_time;
}

void memory_port::flush() {
    if (!blocking_target_) return;
    byte unused = 0;
    tlm::tlm_generic_payload payload;
    payload.set_command(tlm::TLM_IGNORE_COMMAND);
    payload.set_data_ptr(&unused);
    payload.set_data_length(1);
    payload.set_streaming_width(1);
    transact(payload);
}

void peek(tlm::tlm_initiator_socket<>& socket, std::uint64_t address, byte* data, word bytes) {
    tlm::tlm_generic_payload payload;
    payload.set_read();
    payload.set_address(address);
    payload.set_data_ptr(data);
    payload.set_data_length(bytes);
    payload.set_streaming_width(bytes);
    if (socket->transport_dbg(payload) != bytes)
        throw std::runtime_error(std::format("{}: the memory must serve transport_dbg", socket.name()));
}

}  // namespace rastersim
