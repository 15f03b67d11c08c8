#pragma once

#include <functional>

#include "models/protocol/command_links.h"
#include "models/protocol/message_table.h"
#include "platform/stage_factories.h"

namespace rastersim {

inline command to_command(const tlm::tlm_generic_payload& payload) {
    return {static_cast<op>(payload.get_address()), payload.get_data_length() / word{sizeof(word)},
            reinterpret_cast<const word*>(payload.get_data_ptr())};
}

/// Shows each request to an observer, and passes everything on in no time.
class transaction_tap : public sc_core::sc_module, tlm::tlm_fw_transport_if<>, tlm::tlm_bw_transport_if<> {
public:
    using observer = std::function<void(tlm::tlm_generic_payload&)>;

    transaction_tap(const sc_core::sc_module_name& name, observer observe)
        : sc_module(name), observe_(std::move(observe)) {
        target_.bind(*this);
        initiator_.bind(*this);
    }

    /// Each binds the tap to the board's port, and returns the port that the stage gets in its stead.
    stage_input& insert(stage_input& port) {
        port.bind(target_);
        return initiator_;
    }
    stage_output& insert(stage_output& port) {
        initiator_.bind(port);
        return target_;
    }

    /// An observer of the messages that a kind of link accepts. The board responds to the others with an
    /// error.
    static observer observe_messages(word link, std::function<void(const command&)> observe) {
        return [rules = get_message_rules(link),
                observe = std::move(observe)](tlm::tlm_generic_payload& payload) {
            if (validate_message(payload, rules)) observe(to_command(payload));
        };
    }

private:
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
        if (phase == tlm::BEGIN_REQ) observe_(payload);
        return initiator_->nb_transport_fw(payload, phase, delay);
    }
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
        observe_(payload);
        initiator_->b_transport(payload, delay);
    }
    bool get_direct_mem_ptr(tlm::tlm_generic_payload&, tlm::tlm_dmi&) override { return false; }
    unsigned transport_dbg(tlm::tlm_generic_payload& payload) override {
        return initiator_->transport_dbg(payload);
    }
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
        return target_->nb_transport_bw(payload, phase, delay);
    }
    void invalidate_direct_mem_ptr(sc_dt::uint64, sc_dt::uint64) override {}

    stage_output target_{"target"};
    stage_input initiator_{"initiator"};
    observer observe_;
};

}  // namespace rastersim
