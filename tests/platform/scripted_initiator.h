#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <functional>
#include <vector>

#include "models/protocol/command.h"

namespace rastersim::testing_support {

/// A user's module, which knows only SystemC and TLM-2.0.
class scripted_initiator : public sc_core::sc_module, public command_sink {
public:
    using script = std::function<void(scripted_initiator&)>;

    SC_HAS_PROCESS(scripted_initiator);
    scripted_initiator(const sc_core::sc_module_name& name, script steps)
        : sc_module(name), steps_(std::move(steps)) {
        SC_THREAD(run);
    }

    tlm_utils::simple_initiator_socket<scripted_initiator> socket{"socket"};

    /// Returns once the transaction is complete.
    tlm::tlm_response_status transport(tlm::tlm_command command, std::uint64_t address, void* data,
                                       unsigned length, unsigned streaming_width) {
        tlm::tlm_generic_payload payload;
        payload.set_command(command);
        payload.set_address(address);
        payload.set_data_ptr(static_cast<unsigned char*>(data));
        payload.set_data_length(length);
        payload.set_streaming_width(streaming_width);
        sc_core::sc_time delay;
        socket->b_transport(payload, delay);
        wait(delay);
        return payload.get_response_status();
    }

    void write(const command& sent) override {
        std::vector<word> words(sent.words, sent.words + sent.size);
        words.push_back(0);
        const unsigned length = std::max(1U, 4 * sent.size);
        if (transport(tlm::TLM_WRITE_COMMAND, tag_of(sent.code), words.data(), length, length) !=
            tlm::TLM_OK_RESPONSE)
            throw std::runtime_error("the command was refused");
    }

private:
    void run() { steps_(*this); }

    script steps_;
};

}  // namespace rastersim::testing_support
