#include "models/rtl/rtl_memory_port.h"

#include <format>

#include "models/core/blocking_transport.h"
#include "models/core/simulation.h"

namespace rastersim {

rtl_memory_port::rtl_memory_port(rtl_module* owner, const char* name, const memory_pins& pins)
    : rtl_channel(owner), socket(name), pins_(pins) {
    require_pins(pins.request_valid.is_connected() && pins.request_ready.is_connected() &&
                     pins.response_valid.is_connected(),
                 name, "request_valid, request_ready and response_valid must be connected");
    simulation::current().on(requested_, [this] { access_memory(); });
}

void rtl_memory_port::drive_inputs() {
    pins_.request_ready.set_value(phase_ == phase::idle);
    pins_.response_valid.set_value(phase_ == phase::responding);
    if (phase_ == phase::responding && command_ == tlm::TLM_READ_COMMAND) pins_.read_data.set_bytes(data_);
}

bool rtl_memory_port::transfer() {
    if (pins_.response_valid.get_value() != 0 && pins_.response_ready.get_value(1) != 0) {
        phase_ = phase::idle;
        return true;
    }
    if (pins_.request_valid.get_value() == 0 || pins_.request_ready.get_value() == 0) return false;
    const bool is_write = pins_.is_write.get_value() != 0;
    const std::span<const byte> data = (is_write ? pins_.write_data : pins_.read_data).get_bytes();
    const std::uint64_t byte_count = pins_.byte_count.get_value(data.size());
    if (byte_count > data.size()) {
        throw std::runtime_error(
            std::format("{}: byte_count must be at most {}, got {}", socket.name(), data.size(), byte_count));
    }
    command_ = byte_count == 0 ? tlm::TLM_IGNORE_COMMAND
               : is_write      ? tlm::TLM_WRITE_COMMAND
                               : tlm::TLM_READ_COMMAND;
    address_ = pins_.address.get_value();
    data_.assign_range(data.first(byte_count));
    if (data_.empty()) data_.push_back(0);
    phase_ = phase::accessing;
    requested_.notify();
    return true;
}

void rtl_memory_port::access_memory() {
    const auto status = transport_and_wait(socket, command_, address_, data_.data(), data_.size());
    if (status != tlm::TLM_OK_RESPONSE) {
        throw std::runtime_error(std::format("{}: {} for {} bytes at address {:#x}", socket.name(),
                                             get_status_name(status), data_.size(), address_));
    }
    phase_ = phase::responding;
    wake_owner();
}

}  // namespace rastersim
