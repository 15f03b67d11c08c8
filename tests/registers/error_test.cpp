// Firmware that is wrong.
#include <random>

#include "models/core/error.h"
#include "models/protocol/command_table.h"
#include "tests/registers/register_harness.h"

namespace rastersim {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using testing_support::register_harness;

/// Whether commands still work.
void expect_clear_works(register_harness& soc) {
    soc.submit(RASTERSIM_CMD_CONTEXT, 0xC0FFEE);
    soc.submit(RASTERSIM_CMD_WINDOW, 8, 8);
    soc.submit(RASTERSIM_CMD_CLEAR_COLOR, 0.0, 1.0, 0.0, 1.0);
    soc.submit(RASTERSIM_CMD_CLEAR, RASTERSIM_GL_COLOR_BUFFER_BIT);
    soc.submit(RASTERSIM_CMD_FINISH);
    EXPECT_EQ(soc.read(RASTERSIM_REG_ERROR_CODE), RASTERSIM_ERROR_NONE);
    EXPECT_EQ(soc.read_pixel(4, 4), 0x00ff00U);
}

TEST(register_errors, a_bad_access_gets_a_tlm_error) {
    register_harness::run({}, [](register_harness& soc) {
        using enum tlm::tlm_response_status;
        std::array<word, 4> data{};
        const auto read = [&](std::uint64_t address, word length, word streaming_width) {
            return soc.cpu.transport(tlm::TLM_READ_COMMAND, address, data.data(), length, streaming_width);
        };
        const auto write = [&](std::uint64_t address, word length, word streaming_width) {
            return soc.cpu.transport(tlm::TLM_WRITE_COMMAND, address, data.data(), length, streaming_width);
        };
        EXPECT_EQ(read(0x18, 4, 4), TLM_ADDRESS_ERROR_RESPONSE);
        EXPECT_EQ(read(std::uint64_t{1} << 32, 4, 4), TLM_ADDRESS_ERROR_RESPONSE);
        EXPECT_EQ(write(RASTERSIM_REG_FIFO_PORT + 2, 4, 4), TLM_ADDRESS_ERROR_RESPONSE);
        EXPECT_EQ(write(RASTERSIM_REG_FIFO_PORT, 2, 2), TLM_BURST_ERROR_RESPONSE);
        EXPECT_EQ(write(RASTERSIM_REG_FIFO_PORT, 8, 2), TLM_BURST_ERROR_RESPONSE);
        EXPECT_EQ(write(RASTERSIM_REG_FIFO_PORT + RASTERSIM_FIFO_PORT_BYTES - 4, 8, 8),
                  TLM_BURST_ERROR_RESPONSE);
        EXPECT_EQ(write(RASTERSIM_REG_FIFO_PORT + RASTERSIM_FIFO_PORT_BYTES - 4, 16, 4), TLM_OK_RESPONSE);
        EXPECT_EQ(read(RASTERSIM_REG_STATUS, 8, 8), TLM_BURST_ERROR_RESPONSE);
        EXPECT_EQ(read(RASTERSIM_REG_STATUS, 8, 4), TLM_BURST_ERROR_RESPONSE);
        EXPECT_EQ(read(RASTERSIM_REG_FIFO_PORT, 4, 4), TLM_COMMAND_ERROR_RESPONSE);
        EXPECT_EQ(write(RASTERSIM_REG_STATUS, 4, 4), TLM_COMMAND_ERROR_RESPONSE);
        EXPECT_EQ(soc.cpu.transport(tlm::TLM_IGNORE_COMMAND, 0, data.data(), 4, 4),
                  TLM_COMMAND_ERROR_RESPONSE);
        EXPECT_EQ(read(RASTERSIM_REG_READBACK_PORT, 4, 4), TLM_GENERIC_ERROR_RESPONSE);
        expect_clear_works(soc);
    });
}

TEST(register_errors, a_malformed_command_is_dropped_with_its_operands_and_reported) {
    const run_record record = register_harness::run({"display.pipe_clock_mhz=22"}, [](register_harness& soc) {
        const auto expect_error = [&](word error, const std::vector<word>& words) {
            soc.submit_words(words);
            EXPECT_TRUE(soc.board.get_interrupt().read());
            EXPECT_TRUE(soc.read(RASTERSIM_REG_STATUS) & RASTERSIM_STATUS_ERROR);
            soc.submit(0xff);  // only the first error is kept
            EXPECT_EQ(soc.read(RASTERSIM_REG_ERROR_CODE), error) << words[0];
            EXPECT_EQ(soc.read(RASTERSIM_REG_ERROR_HEADER), words[0]);
            soc.write(RASTERSIM_REG_ERROR_CODE, 0);
            soc.write(RASTERSIM_REG_INTERRUPT_STATUS, ~0U);
        };
        const word stream_end = RASTERSIM_HEADER(RASTERSIM_CMD_END_OF_STREAM, 0);
        soc.write(RASTERSIM_REG_INTERRUPT_ENABLE, RASTERSIM_INTERRUPT_ERROR);
        expect_error(RASTERSIM_ERROR_INVALID_COMMAND, soc.encode(RASTERSIM_CMD_SWAP_BUFFERS));
        expect_error(RASTERSIM_ERROR_INVALID_COMMAND, soc.encode(RASTERSIM_CMD_WINDOW, 5000, 8));
        expect_clear_works(soc);
        expect_error(RASTERSIM_ERROR_UNKNOWN_COMMAND, soc.encode(0xff, stream_end, stream_end));
        expect_error(RASTERSIM_ERROR_HOST_COMMAND, soc.encode(tag_of(op::accum), stream_end, stream_end));
        expect_error(RASTERSIM_ERROR_BAD_LENGTH, soc.encode(RASTERSIM_CMD_VERTEX, stream_end));
        expect_error(RASTERSIM_ERROR_BAD_LENGTH, soc.encode(RASTERSIM_CMD_FENCE));
        expect_error(RASTERSIM_ERROR_INVALID_COMMAND, soc.encode(RASTERSIM_CMD_ENABLE, 0xBAD));
        expect_error(RASTERSIM_ERROR_INVALID_COMMAND, soc.encode(RASTERSIM_CMD_END));
        expect_error(RASTERSIM_ERROR_INVALID_COMMAND,
                     soc.encode(RASTERSIM_CMD_VIDEO_MODE, RASTERSIM_VIDEO_MODE_MODE_1280X1024_72));
        expect_error(RASTERSIM_ERROR_INVALID_COMMAND,
                     soc.encode(RASTERSIM_CMD_DRAW_PIXELS, 2, 2, RASTERSIM_GL_RGBA,
                                RASTERSIM_GL_UNSIGNED_BYTE, stream_end));
        soc.submit(RASTERSIM_CMD_BEGIN, RASTERSIM_GL_POINTS);
        expect_error(RASTERSIM_ERROR_INVALID_COMMAND, soc.encode(RASTERSIM_CMD_FENCE, 1));
        soc.submit(RASTERSIM_CMD_END);

        for (int id = 0; id < 32; ++id) {
            soc.submit(RASTERSIM_CMD_WINDOW, 8, 8, 1, 1, 0, 0, 0, id);
            soc.submit(RASTERSIM_CMD_WINDOW_MAP_BASE, id, id);
        }
        expect_error(RASTERSIM_ERROR_INVALID_COMMAND,
                     soc.encode(RASTERSIM_CMD_WINDOW, 8, 8, 0, 0, 0, 0, 0, 32));
        expect_error(RASTERSIM_ERROR_INVALID_COMMAND, soc.encode(RASTERSIM_CMD_SELECT_WINDOW, 32));
        expect_clear_works(soc);
    });
    EXPECT_FALSE(record.diagnostics.is_valid());
    EXPECT_THAT(std::vector(record.diagnostics.begin(), record.diagnostics.end()),
                testing::Contains(testing::Field(&diagnostic::message, HasSubstr("no window is open"))));
}

TEST(register_errors, reset_recovers_from_a_command_that_was_cut_short) {
    register_harness::run({}, [](register_harness& soc) {
        expect_clear_works(soc);
        for (const std::vector<word>& words : {
                 std::vector<word>{RASTERSIM_HEADER(0xff, 0xffffff)},
                 {RASTERSIM_HEADER(RASTERSIM_CMD_BEGIN, 1), RASTERSIM_GL_LINES,
                  RASTERSIM_HEADER(RASTERSIM_CMD_VERTEX, 2)},
                 {RASTERSIM_HEADER(RASTERSIM_CMD_DRAW_PIXELS, 104), 10, 10, RASTERSIM_GL_RGBA,
                  RASTERSIM_GL_UNSIGNED_BYTE, 1},
             }) {
            soc.submit_words(words);
            soc.write(RASTERSIM_REG_RESET, 1);
            expect_clear_works(soc);
        }
    });
}

TEST(register_errors, the_ring_refuses_bad_settings_and_stops_at_a_bad_address) {
    register_harness::run({}, [](register_harness& soc) {
        const auto expect_refused = [&](word offset, word value) {
            EXPECT_EQ(soc.try_write(offset, value), tlm::TLM_GENERIC_ERROR_RESPONSE)
                << offset << " " << value;
        };
        expect_refused(RASTERSIM_REG_RING_ENABLE, 1);
        expect_refused(RASTERSIM_REG_RING_WRITE_OFFSET, 0);
        expect_refused(RASTERSIM_REG_RING_SIZE, 4);
        expect_refused(RASTERSIM_REG_RING_SIZE, 10);
        expect_refused(RASTERSIM_REG_RING_BASE_LOW, 2);
        soc.write(RASTERSIM_REG_RING_BASE_HIGH, 1);
        soc.write(RASTERSIM_REG_RING_BASE_LOW, 8);
        EXPECT_EQ(soc.read(RASTERSIM_REG_RING_BASE_HIGH), 1U);
        soc.write(RASTERSIM_REG_RING_SIZE, 64);
        expect_refused(RASTERSIM_REG_RING_ENABLE, 2);
        soc.write(RASTERSIM_REG_RING_ENABLE, 1);
        for (const word offset : {RASTERSIM_REG_RING_SIZE, RASTERSIM_REG_RING_BASE_LOW, RASTERSIM_REG_RESET,
                                  RASTERSIM_REG_FIFO_PORT, RASTERSIM_REG_RING_WRITE_OFFSET})
            expect_refused(offset, 64);

        soc.write(RASTERSIM_REG_RING_WRITE_OFFSET, 8);
        soc.wait_until_clear(RASTERSIM_STATUS_RING_BUSY);
        EXPECT_EQ(soc.read(RASTERSIM_REG_ERROR_CODE), RASTERSIM_ERROR_RING_ACCESS);
        EXPECT_EQ(soc.read(RASTERSIM_REG_RING_ENABLE), 0U);
        EXPECT_EQ(soc.read(RASTERSIM_REG_RING_READ_OFFSET), 0U);
        soc.write(RASTERSIM_REG_RESET, 1);
        expect_clear_works(soc);
    });
}

TEST(register_errors, a_reply_that_does_not_fit_is_dropped_and_the_stream_stays_ended) {
    const auto steps = [](register_harness& soc) {
        soc.submit(RASTERSIM_CMD_WINDOW, 8, 8);
        for (const int width : {5, 4, 3})
            soc.submit(RASTERSIM_CMD_READ_PIXELS, 0, 0, width, 1, RASTERSIM_GL_RGBA,
                       RASTERSIM_GL_UNSIGNED_BYTE);
        soc.submit(RASTERSIM_CMD_FINISH);
        EXPECT_EQ(soc.read(RASTERSIM_REG_ERROR_CODE), RASTERSIM_ERROR_READBACK_OVERFLOW);
        EXPECT_EQ(soc.read(RASTERSIM_REG_READBACK_LEVEL), 10U);
        soc.submit(RASTERSIM_CMD_END_OF_STREAM);
        sc_core::wait(1, sc_core::SC_US);
        EXPECT_EQ(soc.try_write(RASTERSIM_REG_FIFO_PORT, 0), tlm::TLM_GENERIC_ERROR_RESPONSE);
        soc.write(RASTERSIM_REG_RESET, 1);
        soc.start_ring({0, 0});
        EXPECT_EQ(soc.read(RASTERSIM_REG_STATUS) & (RASTERSIM_STATUS_STREAM_ENDED | RASTERSIM_STATUS_BUSY),
                  RASTERSIM_STATUS_STREAM_ENDED);
    };
    const register_harness soc({}, steps, 10);
    sc_core::sc_start(50, sc_core::SC_MS);
    EXPECT_TRUE(soc.is_script_complete);
}

// --gtest_random_seed=N tries other words.
TEST(register_errors, random_words_never_stop_the_board) {
    std::mt19937 random(GTEST_FLAG_GET(random_seed));
    const auto make_operand = [&](const command_spec& spec, std::size_t index) -> word {
        const bool has_choices = index < spec.operands.size() && !spec.operands[index].choices.empty();
        if (has_choices && random() % 8 != 0)
            return spec.operands[index].choices[random() % spec.operands[index].choices.size()].value;
        const word values[] = {0, 1, word(random() % 9), to_word(random() % 200 / 100.0 - 1), word(random())};
        return values[random() % std::size(values)];
    };
    int error_count = 0;
    const run_record record = register_harness::run({"display.mode=640x480_60"}, [&](register_harness& soc) {
        soc.submit(RASTERSIM_CMD_WINDOW, 8, 8);  // few random ones are valid, and most commands need one
        for (int i = 0; i < 6000; ++i) {
            const command_spec& spec = command_table()[random() % command_table().size()];
            const word count = random() % 8 == 0
                                   ? random() % 20
                                   : std::min<word>(spec.min_words + random() % 5, spec.max_words);
            soc.write(RASTERSIM_REG_FIFO_PORT,
                      random() % 50 == 0 ? random() | 1 : RASTERSIM_HEADER(tag_of(spec.code), count));
            for (word index = 0; index < count; ++index)
                soc.write(RASTERSIM_REG_FIFO_PORT, make_operand(spec, index));
            if (soc.read(RASTERSIM_REG_ERROR_CODE) == RASTERSIM_ERROR_NONE && i % 50 != 0) continue;
            ++error_count;
            soc.write(RASTERSIM_REG_RESET, 1);
        }
        soc.write(RASTERSIM_REG_RESET, 1);
        soc.submit(RASTERSIM_CMD_SWAP_BUFFERS);
    });
    EXPECT_GT(error_count, 500);
    EXPECT_GT(record.counters.at("command.commands").total, 2000U);
}

TEST(register_errors, firmware_that_stops_before_the_end_of_the_stream_is_a_deadlock) {
    const register_harness soc({"display.mode=ntsc"}, [](register_harness& self) {
        self.submit(RASTERSIM_CMD_WINDOW, 8, 8);
        self.submit(RASTERSIM_CMD_FINISH);
    });
    EXPECT_THAT([] { simulation::current().run(); },
                ThrowsMessage<deadlock>(HasSubstr("gpu.registers.bus waits")));
}

TEST(register_errors, geometry_on_the_host_is_refused) {
    EXPECT_THAT(
        [] { register_harness({"geometry.location=host"}, {}); },
        ThrowsMessage<input_error>(HasSubstr("geometry.location must be card on a board with no host")));
}

}  // namespace
}  // namespace rastersim
