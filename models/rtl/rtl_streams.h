// A message crosses a valid/ready channel as one or more beats, each taken at an edge where both are high.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include "models/rtl/rtl_module.h"

namespace rastersim {

/// All but `valid` and `ready` may stay unconnected.
struct stream_pins {
    rtl_pin valid;
    rtl_pin ready;
    rtl_pin data = {};        ///< any number of 32-bit words, the first in the lowest bits
    rtl_pin tag = {};         ///< the message's TLM address, which is its code
    rtl_pin word_count = {};  ///< the words of `data` that are in use, or 0 for a message with none
    rtl_pin last = {};        ///< high on a message's last beat. Without it, each message is one beat
};

/// Takes messages on a socket, and returns from each once the model has accepted its last beat.
class stream_input : public rtl_channel {
public:
    stream_input(rtl_module* owner, const char* name, const stream_pins& pins);

    tlm_utils::simple_target_socket<stream_input> socket;

private:
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    void drive_inputs() override;
    bool is_valid() const override { return pins_.valid.get_value() != 0; }
    bool transfer() override;

    stream_pins pins_;
    const tlm::tlm_generic_payload* message_ = nullptr;
    std::span<const byte> unsent_;
    sc_core::sc_event accepted_;
};

/// Sends each message of the model by blocking transport. `ready` is low until the target has accepted it.
class stream_output : public rtl_channel {
public:
    /// Messages have `default_tag` if the tag pin is not connected.
    stream_output(rtl_module* owner, const char* name, const stream_pins& pins, word default_tag = 0);

    tlm_utils::simple_initiator_socket<stream_output> socket;

private:
    void drive_inputs() override { pins_.ready.set_value(!is_sending_); }
    bool is_valid() const override { return pins_.valid.get_value() != 0; }
    bool is_waiting() const override { return is_sending_; }
    bool transfer() override;
    void send_message();

    stream_pins pins_;
    word tag_;
    std::vector<byte> message_;
    bool is_sending_ = false;
    sc_core::sc_event completed_;
};

}  // namespace rastersim
