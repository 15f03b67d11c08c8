#include "models/checker/protocol_checker.h"

#include <algorithm>

namespace rastersim {
namespace {

const char* get_text(protocol_rule rule) {
    switch (rule) {
        case protocol_rule::phase_direction:
            return "only the initiator sends BEGIN_REQ and END_RESP, and only the target END_REQ and "
                   "BEGIN_RESP";
        case protocol_rule::phase_order:
            return "phases run BEGIN_REQ, END_REQ, BEGIN_RESP, END_RESP, and only END_REQ may be left out";
        case protocol_rule::request_exclusion:
            return "a request must wait for the end of the request before it";
        case protocol_rule::response_exclusion:
            return "a response must wait for the end of the response before it";
        case protocol_rule::payload_in_use:
            return "a payload must not be sent again before its transaction has ended";
        case protocol_rule::time_order: return "the annotated time of a transaction must not go back";
        case protocol_rule::accepted_means_unchanged:
            return "a call that returns TLM_ACCEPTED must leave phase and delay alone";
        case protocol_rule::updated_means_new_phase:
            return "a call that returns TLM_UPDATED must move to a later phase";
        case protocol_rule::memory_manager:
            return "non-blocking transport needs a payload with a memory manager and a reference";
        case protocol_rule::fresh_status:
            return "a request must start with TLM_INCOMPLETE_RESPONSE and the DMI hint off";
        case protocol_rule::valid_attributes:
            return "a read or write needs data, a length, a streaming width, and a length for any byte "
                   "enables";
        case protocol_rule::attributes_unchanged:
            return "command, data pointer, length, streaming width and byte enables must not change";
        case protocol_rule::write_data_unchanged:
            return "the data of a write must not change before its response";
        case protocol_rule::status_set: return "a response must set the response status";
        case protocol_rule::no_waiting: return "non-blocking and debug transport must not wait";
        case protocol_rule::no_call_back:
            return "non-blocking transport must not be called from inside a non-blocking call";
        case protocol_rule::blocking_needs_thread:
            return "blocking transport must not be called from a method process";
        case protocol_rule::debug_length:
            return "debug transport must not return more bytes than were asked for";
        default: return "every transaction must have ended";
    }
}

bool is_base_phase(const tlm::tlm_phase& phase) {
    return phase <= tlm::END_RESP;
}

/// Differs after any wait.
std::pair<sc_core::sc_time, sc_dt::uint64> instant() {
    return {sc_core::sc_time_stamp(), sc_core::sc_delta_count()};
}

}  // namespace

protocol_violation::protocol_violation(const std::string& where, protocol_rule broken)
    : logic_error(where + " at " + sc_core::sc_time_stamp().to_string() + ": " + get_text(broken)),
      rule(broken) {}

protocol_checker::protocol_checker(const sc_core::sc_module_name& name) : sc_module(name) {
    target_socket.bind(*this);
    initiator_socket.bind(*this);
}

void protocol_checker::require(bool holds, protocol_rule rule) const {
    if (!holds) throw protocol_violation(name(), rule);
}

tlm::tlm_sync_enum protocol_checker::nb_transport_fw(payload_type& payload, tlm::tlm_phase& phase,
                                                     sc_core::sc_time& delay) {
    return relay(path::forward, payload, phase, delay);
}

tlm::tlm_sync_enum protocol_checker::nb_transport_bw(payload_type& payload, tlm::tlm_phase& phase,
                                                     sc_core::sc_time& delay) {
    return relay(path::backward, payload, phase, delay);
}

tlm::tlm_sync_enum protocol_checker::relay(path way, payload_type& payload, tlm::tlm_phase& phase,
                                           sc_core::sc_time& delay) {
    require(!in_call_, protocol_rule::no_call_back);
    const tlm::tlm_phase sent = phase;
    const sc_core::sc_time sent_delay = delay;
    take_phase(way, payload, sent, delay);

    const auto called = instant();
    in_call_ = true;
    const tlm::tlm_sync_enum status = way == path::forward
                                          ? initiator_socket->nb_transport_fw(payload, phase, delay)
                                          : target_socket->nb_transport_bw(payload, phase, delay);
    in_call_ = false;
    require(instant() == called, protocol_rule::no_waiting);

    if (status == tlm::TLM_ACCEPTED) {
        require(phase == sent && delay == sent_delay, protocol_rule::accepted_means_unchanged);
    } else if (status == tlm::TLM_UPDATED) {
        require(phase != sent, protocol_rule::updated_means_new_phase);
        take_phase(way == path::forward ? path::backward : path::forward, payload, phase, delay);
    } else if (sent != tlm::END_RESP) {
        move_time(payload, delay);
        if (sent == tlm::BEGIN_REQ) check_response(payload);
        close(payload);
    }
    return status;
}

void protocol_checker::take_phase(path way, payload_type& payload, const tlm::tlm_phase& phase,
                                  const sc_core::sc_time& delay) {
    const bool from_initiator = phase == tlm::BEGIN_REQ || phase == tlm::END_RESP;
    require(!is_base_phase(phase) || from_initiator == (way == path::forward),
            protocol_rule::phase_direction);
    if (phase == tlm::BEGIN_REQ) {
        require(payload.has_mm() && payload.get_ref_count() > 0, protocol_rule::memory_manager);
        open(payload, stage::requested, delay);
        require(requesting_ == nullptr, protocol_rule::request_exclusion);
        requesting_ = &payload;
        return;
    }
    const auto found = open_.find(&payload);
    require(found != open_.end() && found->second.reached != stage::blocking, protocol_rule::phase_order);
    stage& reached = found->second.reached;
    move_time(payload, delay);
    if (!is_base_phase(phase)) return;
    if (phase == tlm::END_RESP) {
        require(reached == stage::responding, protocol_rule::phase_order);
        return close(payload);
    }
    require(reached == stage::requested || (reached == stage::accepted && phase == tlm::BEGIN_RESP),
            protocol_rule::phase_order);
    if (reached == stage::requested) requesting_ = nullptr;
    reached = phase == tlm::END_REQ ? stage::accepted : stage::responding;
    if (reached == stage::accepted) return;
    require(responding_ == nullptr, protocol_rule::response_exclusion);
    responding_ = &payload;
    check_response(payload);
}

void protocol_checker::open(payload_type& payload, stage first, const sc_core::sc_time& delay) {
    require(open_.count(&payload) == 0, protocol_rule::payload_in_use);
    require(payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE && !payload.is_dmi_allowed(),
            protocol_rule::fresh_status);
    const byte* data = payload.get_data_ptr();
    const bool complete = data != nullptr && payload.get_data_length() > 0 &&
                          payload.get_streaming_width() > 0 &&
                          (payload.get_byte_enable_ptr() == nullptr || payload.get_byte_enable_length() > 0);
    require(complete || payload.get_command() == tlm::TLM_IGNORE_COMMAND, protocol_rule::valid_attributes);
    open_[&payload] = {first,
                       sc_core::sc_time_stamp() + delay,
                       payload.get_command(),
                       data,
                       payload.get_data_length(),
                       payload.get_streaming_width(),
                       payload.get_byte_enable_ptr(),
                       {data, data + (payload.is_write() ? payload.get_data_length() : 0)}};
    ++transactions_;
}

void protocol_checker::move_time(payload_type& payload, const sc_core::sc_time& delay) {
    sc_core::sc_time& latest = open_.at(&payload).time;
    require(sc_core::sc_time_stamp() + delay >= latest, protocol_rule::time_order);
    latest = sc_core::sc_time_stamp() + delay;
}

void protocol_checker::check_response(payload_type& payload) {
    const transaction& sent = open_.at(&payload);
    require(payload.get_command() == sent.command && payload.get_data_ptr() == sent.data &&
                payload.get_data_length() == sent.length &&
                payload.get_streaming_width() == sent.streaming_width &&
                payload.get_byte_enable_ptr() == sent.byte_enables,
            protocol_rule::attributes_unchanged);
    require(std::equal(sent.written.begin(), sent.written.end(), sent.data),
            protocol_rule::write_data_unchanged);
    require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE, protocol_rule::status_set);
}

void protocol_checker::close(payload_type& payload) {
    if (requesting_ == &payload) requesting_ = nullptr;
    if (responding_ == &payload) responding_ = nullptr;
    open_.erase(&payload);
}

void protocol_checker::b_transport(payload_type& payload, sc_core::sc_time& delay) {
    require(sc_core::sc_get_current_process_handle().proc_kind() != sc_core::SC_METHOD_PROC_,
            protocol_rule::blocking_needs_thread);
    open(payload, stage::blocking, delay);
    initiator_socket->b_transport(payload, delay);
    move_time(payload, delay);
    check_response(payload);
    close(payload);
}

unsigned protocol_checker::transport_dbg(payload_type& payload) {
    const auto called = instant();
    const unsigned asked = payload.get_data_length();
    const unsigned moved = initiator_socket->transport_dbg(payload);
    require(instant() == called, protocol_rule::no_waiting);
    require(moved <= asked, protocol_rule::debug_length);
    return moved;
}

bool protocol_checker::get_direct_mem_ptr(payload_type& payload, tlm::tlm_dmi& region) {
    return initiator_socket->get_direct_mem_ptr(payload, region);
}

void protocol_checker::invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) {
    target_socket->invalidate_direct_mem_ptr(first, last);
}

void protocol_checker::check_finished() const {
    require(open_.empty(), protocol_rule::all_finished);
}

void protocol_checkers::bind(tlm::tlm_initiator_socket<>& initiator, any_target_socket& target) {
    std::string name = std::string("checker_of_") + initiator.name();
    std::replace(name.begin(), name.end(), '.', '_');
    protocol_checker& checker = checkers_.emplace_back(name.c_str());
    initiator.bind(checker.target_socket);
    checker.initiator_socket.bind(target);
}

wiring_hooks protocol_checkers::hooks() {
    wiring_hooks result;
    result.bind = [this](tlm::tlm_initiator_socket<>& initiator, any_target_socket& target) {
        bind(initiator, target);
    };
    return result;
}

void protocol_checkers::check_finished() const {
    for (const protocol_checker& checker : checkers_) checker.check_finished();
}

}  // namespace rastersim
