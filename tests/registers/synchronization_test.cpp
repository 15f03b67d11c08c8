// What a CPU reads, and when.
#include <format>

#include "tests/registers/register_harness.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using testing_support::forked;
using testing_support::register_harness;

void submit_white_clear(register_harness& soc) {
    soc.submit(RASTERSIM_CMD_WINDOW, 800, 600);
    soc.submit(RASTERSIM_CMD_CLEAR_COLOR, 1.0, 1.0, 1.0, 1.0);
    soc.submit(RASTERSIM_CMD_CLEAR, RASTERSIM_GL_COLOR_BUFFER_BIT);
}

/// Frames of large and small triangles, each followed by a fence, so that the FIFO both fills and drains.
std::vector<word> encode_frames(word frame_count) {
    std::vector<word> words = register_harness::encode(RASTERSIM_CMD_WINDOW, 200, 200);
    for (word frame = 1; frame <= frame_count; ++frame) {
        words.append_range(register_harness::encode(RASTERSIM_CMD_BEGIN, RASTERSIM_GL_TRIANGLES));
        for (word i = 0; i < 90 * frame; ++i) {
            const double size = i / 30 % 2 == 0 ? 0.6 : 0.02;
            words.append_range(register_harness::encode(RASTERSIM_CMD_COLOR_PACKED, 77 * i * frame));
            words.append_range(
                register_harness::encode(RASTERSIM_CMD_VERTEX, size * (i % 3 == 1), size * (i % 3 == 2)));
        }
        words.append_range(register_harness::encode(RASTERSIM_CMD_END));
        words.append_range(register_harness::encode(RASTERSIM_CMD_SWAP_BUFFERS));
        words.append_range(register_harness::encode(RASTERSIM_CMD_FENCE, frame));
    }
    return words;
}

std::string read_counter_name(register_harness& soc) {
    char name[RASTERSIM_COUNTER_NAME_BYTES + 1] = {};
    EXPECT_EQ(soc.cpu.transport(tlm::TLM_READ_COMMAND, RASTERSIM_REG_COUNTER_NAME, name, 64, 64),
              tlm::TLM_OK_RESPONSE);
    return name;
}

TEST(register_synchronization, finish_returns_when_the_pixels_are_stored_and_a_fence_interrupts_then) {
    const std::string finish_time = forked([] {
        ps end = 0;
        register_harness::run({}, [&](register_harness& soc) {
            submit_white_clear(soc);
            soc.write(RASTERSIM_REG_INTERRUPT_ENABLE, 0);
            soc.submit(RASTERSIM_CMD_FINISH);
            end = kernel_time();
            EXPECT_EQ(soc.read_pixel(799, 0) & soc.read_pixel(799, 599), 0xffffffU);
            EXPECT_EQ(soc.read(RASTERSIM_REG_STATUS), RASTERSIM_STATUS_FIFO_EMPTY);
        });
        return std::to_string(end);
    });
    EXPECT_GT(std::stoull(finish_time), 200 * ps_per_us);
    register_harness::run({}, [&](register_harness& soc) {
        submit_white_clear(soc);
        soc.write(RASTERSIM_REG_INTERRUPT_ENABLE, RASTERSIM_INTERRUPT_FENCE);
        soc.submit(RASTERSIM_CMD_FENCE, 42);
        EXPECT_LT(kernel_time(), 10 * ps_per_us);
        EXPECT_EQ(soc.read(RASTERSIM_REG_FENCE), 0U);
        EXPECT_TRUE(soc.read(RASTERSIM_REG_STATUS) & RASTERSIM_STATUS_BUSY);
        EXPECT_EQ(soc.read_pixel(799, 0) & soc.read_pixel(799, 599), 0U);
        soc.wait_for_interrupt();
        // The two reads of the aperture have delayed the clear a little.
        EXPECT_NEAR(kernel_time(), std::stod(finish_time), 1.0 * ps_per_us);
        EXPECT_EQ(soc.read(RASTERSIM_REG_FENCE), 42U);
        EXPECT_EQ(soc.read(RASTERSIM_REG_STATUS), RASTERSIM_STATUS_FIFO_EMPTY);
        soc.write(RASTERSIM_REG_INTERRUPT_STATUS, RASTERSIM_INTERRUPT_FENCE);
        EXPECT_FALSE(soc.board.get_interrupt().read());
    });
}

TEST(register_synchronization, the_retrace_interrupt_comes_once_for_each_field_and_can_be_masked) {
    register_harness::run({"display.mode=ntsc"}, [](register_harness& soc) {
        soc.write(RASTERSIM_REG_INTERRUPT_ENABLE, RASTERSIM_INTERRUPT_RETRACE);
        std::vector<ps> times;
        for (word count = 1; count <= 5; ++count) {
            soc.wait_for_interrupt();
            times.push_back(kernel_time());
            EXPECT_EQ(soc.read(RASTERSIM_REG_RETRACE_COUNT), count);
            soc.write(RASTERSIM_REG_INTERRUPT_STATUS, RASTERSIM_INTERRUPT_RETRACE);
        }
        EXPECT_NEAR(4 / to_seconds(times[4] - times[0]), 59.94, 0.1);
        soc.write(RASTERSIM_REG_INTERRUPT_ENABLE, RASTERSIM_INTERRUPT_FENCE);
        sc_core::wait(20, sc_core::SC_MS);
        EXPECT_EQ(soc.read(RASTERSIM_REG_INTERRUPT_STATUS), RASTERSIM_INTERRUPT_RETRACE);
        EXPECT_FALSE(soc.board.get_interrupt().read());
    });
}

/// Keeps every change of the FIFO's level.
struct fifo_level_log : probe_sink {
    void open(const std::vector<probe*>& probes) override {
        level = *std::ranges::find(probes, "fifo_level", &probe::name);
        level->start_recording();
    }
    void take_before(ps) override {}
    void end_frame(ps) override {}
    void close() override { changes = level->changes(); }

    probe* level = nullptr;
    std::vector<probe::change> changes;  ///< outlive the board
};

TEST(register_synchronization, the_fifo_level_is_that_of_the_waveform_while_the_board_runs_ahead) {
    fifo_level_log log;
    simulation::current().waveform = &log;
    std::map<ps, word> samples;
    register_harness::run({}, [&](register_harness& soc) {
        soc.start_ring(encode_frames(3));
        while (soc.read(RASTERSIM_REG_FENCE) < 3) {
            sc_core::wait(3, sc_core::SC_US);
            const word level = soc.read(RASTERSIM_REG_FIFO_LEVEL);
            samples[kernel_time()] = level;
        }
    });
    std::set<word> levels;
    for (const auto [time, level] : samples) {
        const auto later = std::ranges::lower_bound(log.changes, time, {}, &probe::change::time);
        ASSERT_EQ(level, later == log.changes.begin() ? 0 : later[-1].value) << time;
        levels.insert(level);
    }
    EXPECT_GT(levels.size(), 8U);
}

TEST(register_synchronization, writes_do_not_wait_below_the_high_water_mark_and_do_above_it) {
    register_harness::run({}, [](register_harness& soc) {
        const word high_water = soc.read(RASTERSIM_REG_FIFO_HIGH_WATER);
        EXPECT_EQ(high_water, 40U);
        EXPECT_EQ(soc.read(RASTERSIM_REG_FIFO_CAPACITY), 64U);
        const auto time_command = [&] {
            const ps start = kernel_time();
            soc.submit(RASTERSIM_CMD_CLEAR, RASTERSIM_GL_COLOR_BUFFER_BIT);
            return kernel_time() - start;
        };
        submit_white_clear(soc);
        const ps unhindered = 2 * soc.config.bus.get_store_time();
        int command_count = 0;
        for (; soc.read(RASTERSIM_REG_FIFO_LEVEL) + 2 <= high_water; ++command_count)
            ASSERT_EQ(time_command(), unhindered);
        EXPECT_GE(command_count, 20);
        EXPECT_GT(time_command() + time_command() + time_command() + time_command(), 1000 * unhindered);
    });
}

TEST(register_synchronization, every_read_and_its_time_are_the_same_in_lockstep) {
    const auto poll = [](const std::vector<std::string>& overrides, bool lockstep) {
        simulation::current().lockstep = lockstep;
        std::string log;
        const run_record record = register_harness::run(overrides, [&](register_harness& soc) {
            soc.start_ring(encode_frames(4));
            for (word i = 0; soc.read(RASTERSIM_REG_FENCE) < 4; ++i) {
                soc.write(RASTERSIM_REG_COUNTER_SELECT, 7 * i % soc.read(RASTERSIM_REG_COUNTER_COUNT));
                for (const word offset : {RASTERSIM_REG_STATUS, RASTERSIM_REG_FIFO_LEVEL, RASTERSIM_REG_FENCE,
                                          RASTERSIM_REG_RING_READ_OFFSET, RASTERSIM_REG_INTERRUPT_STATUS,
                                          RASTERSIM_REG_FRAME_COUNT, RASTERSIM_REG_COUNTER_TOTAL_LOW,
                                          RASTERSIM_REG_COUNTER_FRAME_LOW})
                    log += std::format("{} ", soc.read(offset));
                const word pixel = soc.read_pixel(110, 90);
                log += std::format("{} at {}\n", pixel, kernel_time());
                sc_core::wait(to_sc_time(i % 5 * 7 * ps_per_us));
            }
        });
        EXPECT_GT(std::ranges::count(log, '\n'), 100);
        return log + testing_support::describe(record);
    };
    for (const std::vector<std::string>& overrides : {std::vector<std::string>{},
                                                      {"memory.organization=shared", "raster.engines=2"},
                                                      {"bus.burst_words=16", "color_cache.size_bytes=2048"}})
        EXPECT_EQ(forked([&] { return poll(overrides, false); }),
                  forked([&] { return poll(overrides, true); }));
}

TEST(register_synchronization, the_counters_are_those_of_the_frames_that_have_ended) {
    std::map<std::string, counter_sample> samples;
    const run_record record = register_harness::run({"raster.engines=2"}, [&](register_harness& soc) {
        std::vector<word> words = encode_frames(3);
        words.append_range(register_harness::encode(RASTERSIM_CMD_FILL_RECTANGLE, 0, 0, 50, 50));
        words.append_range(register_harness::encode(RASTERSIM_CMD_FINISH));
        soc.start_ring(words);
        soc.wait_until_clear(RASTERSIM_STATUS_BUSY);
        EXPECT_EQ(soc.read(RASTERSIM_REG_FRAME_COUNT), 3U);
        const auto read_pair = [&](word low) {
            return soc.read(low) | std::uint64_t{soc.read(low + 4)} << 32;
        };
        const word count = soc.read(RASTERSIM_REG_COUNTER_COUNT);
        for (word index = 0; index < count; ++index) {
            soc.write(RASTERSIM_REG_COUNTER_SELECT, index);
            samples[read_counter_name(soc)] = {read_pair(RASTERSIM_REG_COUNTER_TOTAL_LOW),
                                               read_pair(RASTERSIM_REG_COUNTER_FRAME_LOW)};
        }
        EXPECT_EQ(soc.try_write(RASTERSIM_REG_COUNTER_SELECT, count), tlm::TLM_GENERIC_ERROR_RESPONSE);
    });
    EXPECT_EQ(samples.at("raster.triangles").total, 180U);
    EXPECT_EQ(samples.at("raster.triangles").last_frame, 90U);
    EXPECT_GT(samples.size(), 100U);
    for (const auto& [name, sample] : samples) {
        const frame_series& expected =
            name.starts_with("load.") ? record.loads.at(name.substr(5)) : record.counters.at(name);
        EXPECT_EQ(sample.total, expected.total) << name;
        EXPECT_EQ(sample.last_frame, expected.frames[2]) << name;
    }
}

TEST(register_synchronization, replies_are_queued_in_command_order_each_after_its_length) {
    register_harness::run({}, [](register_harness& soc) {
        submit_white_clear(soc);
        soc.submit(RASTERSIM_CMD_READ_PIXELS, 0, 0, 2, 1, RASTERSIM_GL_RGBA, RASTERSIM_GL_UNSIGNED_BYTE);
        soc.submit(RASTERSIM_CMD_RENDER_MODE, RASTERSIM_GL_RENDER);  // the geometry engine replies first
        sc_core::wait(100, sc_core::SC_US);
        EXPECT_EQ(soc.read(RASTERSIM_REG_READBACK_LEVEL), 0U);
        soc.submit(RASTERSIM_CMD_FINISH);
        EXPECT_EQ(soc.read(RASTERSIM_REG_INTERRUPT_STATUS), RASTERSIM_INTERRUPT_READBACK);
        EXPECT_TRUE(soc.read(RASTERSIM_REG_STATUS) & RASTERSIM_STATUS_READBACK_READY);
        std::array<word, 6> words{};
        const auto read_burst = [&](word bytes) {
            return soc.cpu.transport(tlm::TLM_READ_COMMAND, RASTERSIM_REG_READBACK_PORT, words.data(), bytes,
                                     4);
        };
        EXPECT_EQ(read_burst(24), tlm::TLM_GENERIC_ERROR_RESPONSE);
        EXPECT_EQ(read_burst(20), tlm::TLM_OK_RESPONSE);
        EXPECT_THAT(words, testing::ElementsAre(2, ~0U, ~0U, 1, 0, 0));
    });
}

}  // namespace
}  // namespace rastersim
