#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include "models/rtl/rtl_module.h"

namespace rastersim {

/// A request channel from the model, and a response channel to it. Each request gets one response.
struct memory_pins {
    rtl_pin request_valid;
    rtl_pin request_ready;
    rtl_pin address;  ///< in bytes
    rtl_pin response_valid;
    rtl_pin response_ready = {};  ///< always high if not connected
    rtl_pin is_write = {};
    rtl_pin byte_count = {};  ///< 0 flushes any cache. If not connected, the width of the data
    rtl_pin write_data = {};
    rtl_pin read_data = {};
};

/// Makes a model's memory accesses by blocking transport, one at a time.
class rtl_memory_port : public rtl_channel {
public:
    rtl_memory_port(rtl_module* owner, const char* name, const memory_pins& pins);

    tlm_utils::simple_initiator_socket<rtl_memory_port> socket;

private:
    enum class phase { idle, accessing, responding };

    void drive_inputs() override;
    bool is_valid() const override {
        return pins_.request_valid.get_value() != 0 || pins_.response_valid.get_value() != 0;
    }
    bool is_waiting() const override { return phase_ == phase::accessing; }
    bool transfer() override;
    void access_memory();

    memory_pins pins_;
    phase phase_ = phase::idle;
    tlm::tlm_command command_ = tlm::TLM_READ_COMMAND;
    std::uint64_t address_ = 0;
    std::vector<byte> data_;
    sc_core::sc_event requested_;
};

}  // namespace rastersim
