#include "testbench/bench/register_host/register_host.h"

#include <format>

namespace rastersim {

register_host::register_host(const sc_core::sc_module_name& name, register_board& board,
                             command_source& source, submission route, word ring_words)
    : sc_module(name), source_(source), route_(route), ring_(ring_words) {
    registers_.bind(board.get_register_socket());
    board.get_dma_socket().bind(memory_);
    interrupt_.bind(board.get_interrupt());
    memory_.register_b_transport(this, &register_host::read_ring);
    payload_.set_data_length(sizeof(word));
    payload_.set_streaming_width(sizeof(word));
    SC_THREAD(run);
    set_stack_size(std::size_t{8} << 20);  // for the source
}

void register_host::run() {
    simulation::current().guard([this] {
        access(tlm::TLM_WRITE_COMMAND, register_id::interrupt_enable, to_word(interrupt_source::readback));
        access(tlm::TLM_WRITE_COMMAND, register_id::ring_size, ring_.size() * sizeof(word));
        access(tlm::TLM_WRITE_COMMAND, register_id::ring_enable, route_ == submission::ring);
        for (command next; source_.next(next);) {
            if (is_host_command(next.code)) continue;
            submit_word(make_header(next.code, next.size));
            for (word i = 0; i < next.size; ++i) submit_word(next.words[i]);
            if (next.code == op::finish) {
                source_.take_reply(nullptr, 0);
            } else if ((get_flags(next.code) & command_flags::reply) != 0) {
                receive_reply();
            }
        }
        submit_word(make_header(port_command::end_of_stream, 0));
        flush_ring();
    });
}

inline word register_host::access(tlm::tlm_command command, register_id id, word value) {
    payload_.set_command(command);
    payload_.set_address(to_word(id));
    payload_.set_data_ptr(reinterpret_cast<byte*>(&value));
    payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    registers_->b_transport(payload_, lead_);
    if (!payload_.is_response_ok()) [[unlikely]]
        throw std::runtime_error(
            std::format("{} at offset {:#x}", payload_.get_response_string(), to_word(id)));
    if (lead_ >= quantum_) wait(std::exchange(lead_, sc_core::SC_ZERO_TIME));
    return value;
}

inline void register_host::submit_word(word value) {
    if (route_ == submission::fifo_port) {
        access(tlm::TLM_WRITE_COMMAND, register_id::fifo_port, value);
        return;
    }
    const word next_index = write_index_ + 1 < ring_.size() ? write_index_ + 1 : 0;
    while (next_index == known_read_index_) {
        flush_ring();
        lead_ += quantum_;
        known_read_index_ = access(tlm::TLM_READ_COMMAND, register_id::ring_read_offset) / sizeof(word);
    }
    ring_[std::exchange(write_index_, next_index)] = value;
}

void register_host::flush_ring() {
    access(tlm::TLM_WRITE_COMMAND, register_id::ring_write_offset, write_index_ * sizeof(word));
}

void register_host::receive_reply() {
    flush_ring();
    while (!interrupt_.read()) wait(interrupt_.posedge_event());
    access(tlm::TLM_WRITE_COMMAND, register_id::interrupt_status, to_word(interrupt_source::readback));
    std::vector<word> reply(access(tlm::TLM_READ_COMMAND, register_id::readback_port));
    for (word& value : reply) value = access(tlm::TLM_READ_COMMAND, register_id::readback_port);
    source_.take_reply(reply.data(), reply.size());
}

void register_host::read_ring(tlm::tlm_generic_payload& payload, sc_core::sc_time&) {
    std::memcpy(payload.get_data_ptr(), &ring_[payload.get_address() / sizeof(word)],
                payload.get_data_length());
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

}  // namespace rastersim
