#pragma once

#include <deque>
#include <stdexcept>
#include <tlm>
#include <unordered_map>

#include "models/core/units.h"
#include "models/core/wiring.h"

namespace rastersim {

/// The rules of the TLM-2.0 base protocol that can be seen on one hop.
enum class protocol_rule {
    phase_direction,
    phase_order,
    request_exclusion,
    response_exclusion,
    payload_in_use,
    time_order,
    accepted_means_unchanged,
    updated_means_new_phase,
    memory_manager,
    fresh_status,
    valid_attributes,
    attributes_unchanged,
    write_data_unchanged,
    status_set,
    no_waiting,
    no_call_back,
    blocking_needs_thread,
    debug_length,
    all_finished
};

class protocol_violation : public std::logic_error {
public:
    protocol_violation(const std::string& where, protocol_rule broken);
    protocol_rule rule;
};

/// Passes every call from `target_socket` on to `initiator_socket` and back, unchanged and in no time.
/// Throws protocol_violation at the first broken rule.
class protocol_checker : public sc_core::sc_module,
                         public tlm::tlm_fw_transport_if<>,
                         public tlm::tlm_bw_transport_if<> {
public:
    explicit protocol_checker(const sc_core::sc_module_name& name);

    tlm::tlm_target_socket<> target_socket{"target_socket"};
    tlm::tlm_initiator_socket<> initiator_socket{"initiator_socket"};

    /// Throws unless every payload has come back.
    void check_finished() const;
    std::uint64_t transactions() const { return transactions_; }

private:
    using payload_type = tlm::tlm_generic_payload;
    enum class path { forward, backward };
    enum class stage { requested, accepted, responding, blocking };
    struct transaction {
        stage reached;
        sc_core::sc_time time;
        tlm::tlm_command command;
        const byte* data;
        unsigned length;
        unsigned streaming_width;
        const byte* byte_enables;
        std::vector<byte> written;
    };

    tlm::tlm_sync_enum nb_transport_fw(payload_type& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_bw(payload_type& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void b_transport(payload_type& payload, sc_core::sc_time& delay) override;
    unsigned transport_dbg(payload_type& payload) override;
    bool get_direct_mem_ptr(payload_type& payload, tlm::tlm_dmi& region) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override;

    tlm::tlm_sync_enum relay(path way, payload_type& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay);
    void take_phase(path way, payload_type& payload, const tlm::tlm_phase& phase,
                    const sc_core::sc_time& delay);
    void open(payload_type& payload, stage first, const sc_core::sc_time& delay);
    void move_time(payload_type& payload, const sc_core::sc_time& delay);
    void check_response(payload_type& payload);
    void close(payload_type& payload);
    void require(bool holds, protocol_rule rule) const;

    std::unordered_map<const payload_type*, transaction> open_;
    const payload_type* requesting_ = nullptr;
    const payload_type* responding_ = nullptr;
    bool in_call_ = false;
    std::uint64_t transactions_ = 0;
};

/// Puts a checker on each pair of sockets that it binds.
class protocol_checkers {
public:
    void bind(tlm::tlm_initiator_socket<>& initiator, any_target_socket& target);
    /// Hooks that check every link and memory port of a pipeline, which must not outlive this object.
    wiring_hooks hooks();

    void check_finished() const;
    const std::deque<protocol_checker>& all() const { return checkers_; }

private:
    std::deque<protocol_checker> checkers_;
};

}  // namespace rastersim
