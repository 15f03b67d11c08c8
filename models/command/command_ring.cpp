#include "models/command/command_ring.h"

#include <format>

#include "models/core/blocking_transport.h"
#include "models/core/simulation.h"

namespace rastersim {

command_ring::command_ring(command_port& port, interrupt_unit& interrupts, word burst_words)
    : port_(port), interrupts_(interrupts), burst_(burst_words * sizeof(word)) {
    simulation::current().on(doorbell_, [this] { fetch_all(); });
}

bool command_ring::set_base(std::uint64_t address) {
    if (owns_port() || address % sizeof(word) != 0) return false;
    base_ = address;
    return true;
}

bool command_ring::set_size(word bytes) {
    if (owns_port() || bytes % sizeof(word) != 0 || bytes < 2 * sizeof(word)) return false;
    size_ = bytes;
    read_offset_ = write_offset_ = 0;
    return true;
}

bool command_ring::set_write_offset(word offset) {
    if (offset % sizeof(word) != 0 || offset >= size_) return false;
    write_offset_ = offset;
    doorbell_.notify();
    return true;
}

bool command_ring::set_enabled(word is_enabled) {
    if (is_enabled > 1 || (is_enabled == 1 && (size_ == 0 || socket.size() == 0))) return false;
    is_enabled_ = is_enabled == 1;
    doorbell_.notify();
    return true;
}

void command_ring::fetch_all() {
    const command_port::lock held(port_);
    // After the register accesses of the same instant.
    while (simulation::current().settle(simulation::sampling_rank + 1), has_words()) {
        is_fetching_ = true;
        fetch_burst();
        is_fetching_ = false;
    }
}

void command_ring::fetch_burst() {
    const std::uint64_t address = base_ + read_offset_;
    const auto bytes = static_cast<word>(
        std::min<std::uint64_t>((write_offset_ > read_offset_ ? write_offset_ : size_) - read_offset_,
                                burst_.size() - address % burst_.size()));
    port_.start_burst();
    port_.synchronize();
    const auto status = transport_and_wait(socket, tlm::TLM_READ_COMMAND, address, burst_.data(), bytes);
    if (status != tlm::TLM_OK_RESPONSE) {
        is_enabled_ = false;
        interrupts_.raise_error(port_error::ring_access, 0,
                                std::format("{}: {} for {} bytes at address {:#x}", socket.name(),
                                            get_status_name(status), bytes, address));
        return port_.end_burst(nullptr, 0);
    }
    read_offset_ = (read_offset_ + bytes) % size_;
    port_.end_burst(burst_.data(), bytes / sizeof(word));
}

}  // namespace rastersim
