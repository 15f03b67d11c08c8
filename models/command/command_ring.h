#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include "models/command/command_port.h"

namespace rastersim {

/// The DMA engine, which fetches command words from a ring buffer in the user's memory. Its registers change
/// at the kernel's time. Each setter returns false, and has no effect, for a value or a state that it
/// refuses.
class command_ring {
public:
    command_ring(command_port& port, interrupt_unit& interrupts, word burst_words);

    tlm_utils::simple_initiator_socket_optional<command_ring> socket{"dma"};

    std::uint64_t get_base() const { return base_; }
    word get_size() const { return size_; }
    word get_read_offset() const { return read_offset_; }
    word get_write_offset() const { return write_offset_; }
    bool is_enabled() const { return is_enabled_; }
    bool is_busy() const { return is_fetching_ || has_words(); }
    bool owns_port() const { return is_enabled_ || is_fetching_; }

    bool set_base(std::uint64_t address);
    bool set_size(word bytes);
    bool set_write_offset(word offset);
    bool set_enabled(word is_enabled);

private:
    bool has_words() const { return is_enabled_ && read_offset_ != write_offset_ && !port_.is_ended(); }
    void fetch_all();
    void fetch_burst();

    command_port& port_;
    interrupt_unit& interrupts_;
    std::vector<byte> burst_;
    std::uint64_t base_ = 0;
    word size_ = 0;
    word read_offset_ = 0;
    word write_offset_ = 0;
    bool is_enabled_ = false;
    bool is_fetching_ = false;
    sc_core::sc_event doorbell_;
};

}  // namespace rastersim
