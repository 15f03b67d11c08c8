#pragma once

#include <gmock/gmock.h>
#include <rastersim_registers.h>

#include "models/checker/protocol_checker.h"
#include "models/memory/banked_memory.h"
#include "platform/machine_file.h"
#include "platform/register_board/register_board.h"
#include "tests/platform/scripted_initiator.h"

namespace rastersim::testing_support {

/// A board with a scripted CPU and a DRAM for the ring, and a protocol checker on every link. The tests name
/// registers by the generated C header.
class register_harness {
public:
    using script = std::function<void(register_harness&)>;
    static constexpr word dram_bytes = 1 << 20;

    register_harness(const std::vector<std::string>& overrides, script steps, word readback_words = 1 << 20)
        : config(overrides),
          board("gpu", config, {true, readback_words}, checkers.hooks()),
          cpu("cpu", [this, steps = std::move(steps)](scripted_initiator&) {
              simulation::current().guard([&] { steps(*this); });
              is_script_complete = true;
          }) {
        checkers.bind(cpu.socket, board.get_register_socket());
        checkers.bind(pixel_port.socket, board.get_aperture_socket());
        board.get_dma_socket().bind(dram.add_client("ring"));
    }

    /// Runs the script, and then ends the stream.
    static run_record run(const std::vector<std::string>& overrides, const script& steps) {
        register_harness harness(overrides, [&](register_harness& self) {
            steps(self);
            self.write(RASTERSIM_REG_RING_ENABLE, 0);
            self.wait_until_clear(RASTERSIM_STATUS_RING_BUSY);
            self.write(RASTERSIM_REG_RESET, 1);
            self.submit(RASTERSIM_CMD_END_OF_STREAM);
        });
        simulation::current().run();
        EXPECT_TRUE(harness.is_script_complete);
        return harness.board.get_record();
    }

    tlm::tlm_response_status try_write(word offset, word value) {
        return cpu.transport(tlm::TLM_WRITE_COMMAND, offset, &value, 4, 4);
    }
    void write(word offset, word value) {
        ASSERT_EQ(try_write(offset, value), tlm::TLM_OK_RESPONSE) << offset;
    }
    word read(word offset) {
        word value = 0;
        EXPECT_EQ(cpu.transport(tlm::TLM_READ_COMMAND, offset, &value, 4, 4), tlm::TLM_OK_RESPONSE) << offset;
        return value;
    }
    void wait_until_clear(word status_mask) {
        while ((read(RASTERSIM_REG_STATUS) & status_mask) != 0) sc_core::wait(20, sc_core::SC_US);
    }
    void wait_for_interrupt() {
        while (!board.get_interrupt().read()) sc_core::wait(board.get_interrupt().posedge_event());
    }

    template <class... Operands>
    static std::vector<word> encode(word code, Operands... operands) {
        return {RASTERSIM_HEADER(code, sizeof...(operands)), to_word(operands)...};
    }
    template <class... Operands>
    void submit(word code, Operands... operands) {
        submit_words(encode(code, operands...));
    }
    void submit_words(const std::vector<word>& words) {
        for (const word value : words) write(RASTERSIM_REG_FIFO_PORT, value);
    }
    /// Fills the start of the DRAM, and has the board fetch it.
    void start_ring(const std::vector<word>& words) {
        std::memcpy(dram.contents().data(), words.data(), 4 * words.size());
        write(RASTERSIM_REG_RING_SIZE, dram_bytes);
        write(RASTERSIM_REG_RING_ENABLE, 1);
        write(RASTERSIM_REG_RING_WRITE_OFFSET, 4 * words.size());
    }

    tlm::tlm_response_status access_pixels(tlm::tlm_command command, int buffer, int x, int row,
                                           std::span<word> pixels) {
        const std::uint64_t index =
            (std::uint64_t{1} * buffer * config.planes.height + row) * config.planes.width + x;
        return pixel_port.transport(command, 4 * index, pixels.data(), pixels.size_bytes(),
                                    pixels.size_bytes());
    }
    word read_pixel(int x, int row) {
        word pixel = 0;
        EXPECT_EQ(access_pixels(tlm::TLM_READ_COMMAND, 0, x, row, {&pixel, 1}), tlm::TLM_OK_RESPONSE);
        return pixel;
    }

    struct xz_config : pipeline_config {
        explicit xz_config(const std::vector<std::string>& overrides) {
            load_machine(*this, "xz", overrides);
        }
    };

    xz_config config;
    protocol_checkers checkers;
    register_board board;
    memory_config dram_config{"ring_memory", memory_kind::sdram, 32, 1};
    banked_memory dram{"ring_memory", dram_config, dram_bytes};
    scripted_initiator cpu;
    scripted_initiator pixel_port{"pixel_port", [](auto&) {}};
    bool is_script_complete = false;
};

}  // namespace rastersim::testing_support
