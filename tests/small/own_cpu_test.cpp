#include <gtest/gtest.h>

#include "models/core/simulation.h"
#include "models/memory/banked_memory.h"
#include "models/small/vector/analog_generator.h"
#include "testbench/run/small/beam_monitor.h"

namespace rastersim {
namespace {

/// A CPU that knows only blocking transport and Black Widow's addresses.
class plain_cpu : public sc_core::sc_module {
public:
    SC_HAS_PROCESS(plain_cpu);
    explicit plain_cpu(const sc_core::sc_module_name& name) : sc_module(name) { SC_THREAD(run); }

    tlm_utils::simple_initiator_socket<plain_cpu> socket{"socket"};
    bool finished = false;

private:
    byte access(tlm::tlm_command command, word address, byte value = 0,
                tlm::tlm_response_status expected = tlm::TLM_OK_RESPONSE) {
        tlm::tlm_generic_payload payload;
        payload.set_command(command);
        payload.set_address(address);
        payload.set_data_ptr(&value);
        payload.set_data_length(1);
        payload.set_streaming_width(1);
        sc_core::sc_time delay(2, sc_core::SC_US);
        socket->b_transport(payload, delay);
        wait(delay);
        EXPECT_EQ(payload.get_response_status(), expected);
        return value;
    }
    bool halted() { return access(tlm::TLM_READ_COMMAND, 0x7800) == 0x40; }

    void run() {
        EXPECT_FALSE(halted());
        access(tlm::TLM_WRITE_COMMAND, 0x8880);
        EXPECT_TRUE(halted());
        word address = 0x2000;
        for (byte value : {0x40, 0x80, 0x00, 0x20}) access(tlm::TLM_WRITE_COMMAND, address++, value);
        EXPECT_EQ(access(tlm::TLM_READ_COMMAND, 0x2001), 0x80);
        access(tlm::TLM_WRITE_COMMAND, 0x2800, 9);
        EXPECT_EQ(access(tlm::TLM_READ_COMMAND, 0x2800), 0) << "ROM";
        access(tlm::TLM_READ_COMMAND, 0x1000, 0, tlm::TLM_ADDRESS_ERROR_RESPONSE);

        access(tlm::TLM_WRITE_COMMAND, 0x8840);
        const ps started = kernel_time();
        while (!halted()) continue;
        EXPECT_NEAR(to_seconds(kernel_time() - started) * 1.512e6, 70 + 3 + 2, 3)
            << "ticks for CNTR and HALT";
        finished = true;
        simulation::current().finish();
    }
};

TEST(avg, a_users_own_cpu_loads_starts_and_polls_it) {
    const avg_config config;
    analog_generator generator("avg", config);
    banked_memory memory("memory", config.memory, 0x4000);
    beam_monitor tube("tube", 128);
    plain_cpu cpu("cpu");
    cpu.socket.bind(generator.cpu.socket);
    generator.memory.socket.bind(memory.add_client("list"));
    generator.beam.socket.bind(tube.socket);
    simulation::current().run();
    EXPECT_TRUE(cpu.finished);
}

}  // namespace
}  // namespace rastersim
