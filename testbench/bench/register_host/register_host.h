#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <vector>

#include "models/protocol/register_map.h"
#include "platform/register_board/register_board.h"

namespace rastersim {

enum class submission { fifo_port, ring };

/// A loosely-timed CPU that takes no time of its own. It plays a command source through a board's registers,
/// a word at a time, and leaves out the commands that need the built-in host.
class register_host : public sc_core::sc_module {
public:
    register_host(const sc_core::sc_module_name& name, register_board& board, command_source& source,
                  submission route, word ring_words = 1 << 14);

private:
    SC_HAS_PROCESS(register_host);

    void run();
    void submit_word(word value);
    void flush_ring();
    void receive_reply();
    word access(tlm::tlm_command command, register_id id, word value = 0);
    void read_ring(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

    tlm_utils::simple_initiator_socket<register_host> registers_{"registers"};
    tlm_utils::simple_target_socket<register_host> memory_{"memory"};
    sc_core::sc_in<bool> interrupt_{"interrupt"};
    command_source& source_;
    submission route_;
    std::vector<word> ring_;
    word write_index_ = 0;
    word known_read_index_ = 0;
    tlm::tlm_generic_payload payload_;
    sc_core::sc_time lead_;
    sc_core::sc_time quantum_{100, sc_core::SC_US};
};

}  // namespace rastersim
