#include <gtest/gtest.h>

#include <format>
#include <random>

#include "models/core/error.h"
#include "tests/display/display_bench.h"
#include "tests/support/forked.h"

namespace rastersim::display_bench {
namespace {

using testing_support::forked;

/// Keeps every change of every probe up to the end of the run.
struct recorder : probe_sink {
    void open(const std::vector<probe*>& all) override {
        probes = all;
        for (probe* signal : probes) signal->start_recording();
    }
    void take_before(ps time) override {
        for (probe* signal : probes) {
            auto& pending = signal->changes();
            auto next = pending.begin();
            for (; next != pending.end() && next->time < time; ++next) {
                auto& kept = changes[signal->scope() + "." + signal->name()];
                EXPECT_GE(next->time, std::max(taken, kept.empty() ? 0 : kept.back().time)) << signal->name();
                kept.push_back(*next);
            }
            pending.erase(pending.begin(), next);
        }
        taken = std::max(taken, time);
    }
    void end_frame(ps time) override { end = time; }
    void close() override {}

    std::vector<ps> get_times(const std::string& name, std::uint64_t value) {
        std::vector<ps> times;
        for (const probe::change& change : changes["board.display." + name]) {
            if (change.value == value && change.time < end) times.push_back(change.time);
        }
        return times;
    }
    std::string text() const {
        std::string all;
        for (const auto& [name, list] : changes) {
            for (const probe::change& change : list)
                all += change.time < end ? std::format("{} {} {}\n", name, change.time, change.value) : "";
        }
        return all;
    }

    std::vector<probe*> probes;
    std::map<std::string, std::vector<probe::change>> changes;
    ps taken = 0;
    ps end = 0;
};

painter::script retraces(int count) {
    return [count](painter& p) {
        for (int i = 0; i < count; ++i) p.await(tag_of(op::await_retrace));
    };
}

TEST(video, every_mode_has_its_refresh_rate_lines_and_syncs) {
    struct expectation {
        const char* mode;
        double refresh_hz;
        int pixels;  // in two fields, as are the lines
        std::size_t lines;
        std::size_t visible_lines;
    };
    const expectation modes[] = {{"1280x1024_72", 72, 1280, 2128, 2048},
                                 {"1280x1024_60", 60, 1280, 2130, 2048},
                                 {"1280x1024_30", 30, 1280, 1065, 1024},
                                 {"1024x768_72", 72, 1024, 1612, 1536},
                                 {"1024x768_60", 60, 1024, 1612, 1536},
                                 {"1024x768_30", 30, 1024, 807, 768},
                                 {"ntsc", 29.97, 640, 525, 485},
                                 {"pal", 25, 780, 625, 575},
                                 {"1280x1024_120_stereo", 120, 1280, 1065, 984},
                                 {"1024x768_120_stereo", 120, 1024, 1616, 1536},
                                 {"640x480_60", 60, 640, 1050, 960},
                                 {"320x240_60", 59.83, 320, 526, 480},
                                 {"1280x720_60", 60, 1280, 1500, 1440},
                                 {"1920x1080_60", 60, 1920, 2250, 2160},
                                 {"custom", 100, 64, 104, 96}};
    for (const expectation& expected : modes) {
        forked([&] {
            SCOPED_TRACE(expected.mode);
            recorder waves;
            simulation::current().waveform = &waves;
            const outcome seen = run({{"display.mode", expected.mode}, {"display.fifo_pixels", "2560"}},
                                     retraces(4), monitor::capture::nothing);
            const double measured =
                static_cast<double>(seen.count("display.refreshes")) / to_seconds(seen.record.simulated);
            EXPECT_NEAR(measured / expected.refresh_hz, 1, 0.002);
            EXPECT_NEAR(seen.record.ratings.at("display.refresh_hz") / measured, 1, 1e-6);
            EXPECT_EQ(seen.count("display.pixels"), 2 * expected.visible_lines * expected.pixels);
            EXPECT_EQ(seen.count("display.underflows"), 0U);
            EXPECT_EQ(waves.get_times("hsync", 1).size(), 2 * expected.lines);
            EXPECT_EQ(waves.get_times("visible", 1).size(), 2 * expected.visible_lines);
            const std::vector<ps> syncs = waves.get_times("vsync", 1);
            EXPECT_NEAR(syncs.at(1) - syncs.at(0), syncs.at(2) - syncs.at(1), 2);
            EXPECT_EQ(waves.get_times("shutter", 2).size(), expected.refresh_hz == 120 ? 2U : 0U);
            return "";
        });
    }
}

TEST(video, genlock_takes_rate_and_phase_from_the_outside_sync) {
    for (const double outside_hz : {80.0, 101.0}) {
        forked([&] {
            recorder waves;
            simulation::current().waveform = &waves;
            run({{"display.genlock_hz", std::to_string(outside_hz)}, {"display.genlock_phase_us", "3000"}},
                retraces(5));
            const std::vector<ps> syncs = waves.get_times("vsync", 1);
            EXPECT_EQ(syncs.size(), 5U);
            for (std::size_t i = 0; i < syncs.size(); ++i)
                EXPECT_NEAR(to_seconds(syncs[i]), 0.003 + i / outside_hz, 1e-9);
            return "";
        });
    }
}

TEST(video, refuses_a_mode_that_the_pixel_pipes_cannot_feed) {
    EXPECT_THROW(board_config({{"display.mode", "1280x1024_60"}, {"display.pixel_pipes", "3"}}), input_error);
    EXPECT_THROW(board_config(settings{{"display.custom_height_pixels", "8000"}}), input_error);
}

/// The milliseconds of each frame, and then the missed retraces.
std::string swap_times(const settings& changes, const std::vector<int>& drawing_ms) {
    return forked([&] {
        const outcome seen = run(changes, [&](painter& p) {
            p.open(0, 0, 0, 64, 48, "double");
            for (std::size_t frame = 0; frame < drawing_ms.size(); ++frame) {
                if (frame > 0) p.frame_done();
                p.work(drawing_ms[frame] * ps_per_ms);
                p.swap(0, (frame + 1) % 2);
            }
        });
        std::string text;
        for (const ps time : seen.record.frames.times().unpacked())
            text += std::format("{:.4g} ", to_seconds(time) * 1e3);
        return text + std::format("missed {}", seen.count("display.missed_retraces"));
    });
}

TEST(swap, waits_for_the_retrace_that_the_interval_allows) {
    EXPECT_EQ(swap_times({}, {1, 9, 11, 35, 2}), "10 10 20 40 10 missed 4");
    EXPECT_EQ(swap_times({{"display.swap_interval", "2"}}, {1, 9, 11, 35, 2}), "20 20 20 40 20 missed 2");
    EXPECT_EQ(swap_times({{"display.swap_interval", "0"}}, {1, 9, 11, 35, 2}), "1 9 11 35 2 missed 0");
    EXPECT_EQ(swap_times({{"display.custom_scan", "stereo"}}, {1, 21, 1}), "20 40 20 missed 1");
}

TEST(swap, with_interval_0_tears) {
    const outcome seen = run({}, [](painter& p) {
        p.fill(p.open(0, 0, 0, 64, 48, "double"), 0x0f000f);
        p.put(op::swap_interval, 0);
        p.frame_done();
        p.work(small_period / 2);
        p.swap(0, 1);
    });
    EXPECT_EQ(seen.at(0, 10), 0x0000ffU);
    EXPECT_EQ(seen.at(0, 40), 0x00ff00U);
}

// 640x480 at 60 Hz, with 3-byte pixels, from one bank of SRAM.
settings vga_from_sram(const char* cycle_ns, const char* fifo_pixels = "2560") {
    return {{"display.mode", "640x480_60"},
            {"planes.width_pixels", "640"},
            {"planes.height_pixels", "480"},
            {"color_memory.kind", "sram"},
            {"color_memory.banks", "1"},
            {"display.burst_pixels", "32"},
            {"color_memory.page_cycle_ns", cycle_ns},
            {"display.fifo_pixels", fifo_pixels}};
}

TEST(line_fifo, slack_is_its_depth_less_a_burst_and_the_time_to_fetch_one) {
    const outcome seen = run(vga_from_sram("10", "128"), retraces(1));
    EXPECT_NEAR(seen.record.ratings.at("display.least_slack_ps"), (128 - 32) * 1e6 / 25.2 - 32 * 10'000, 10);
    EXPECT_EQ(seen.count("color_memory.display.bytes_read"), 640U * 480 * 3);
    EXPECT_EQ(seen.record.loads.at("display").total, 0U);
}

TEST(line_fifo, a_memory_slower_than_the_beam_damages_the_picture_but_not_the_timing) {
    const outcome seen = run(vga_from_sram("60"), retraces(2));
    std::uint64_t damaged = 0;
    for (int y = 0; y < 480; ++y) {
        for (int x = 0; x < 640; ++x) damaged += seen.at(x, y) == 0xff00ff;
    }
    EXPECT_GT(damaged, 640U * 480 / 6);
    EXPECT_NEAR(seen.count("display.underflow_pixels") / 2.0 / damaged, 1, 0.01);
    EXPECT_EQ(seen.at(0, 0), 0U);
    EXPECT_LT(seen.record.ratings.at("display.least_slack_ps"), 0);
    EXPECT_NEAR(to_seconds(seen.record.simulated) * 60 / 2, 1, 0.001);
}

TEST(line_fifo, depth_or_priority_rides_out_a_greedy_client) {
    const auto underflows = [](const char* fifo_pixels, const char* rule, int greedy_pixels) {
        return std::stoull(forked([&] {
            settings changes = vga_from_sram("10", fifo_pixels);
            changes.emplace_back("memory.arbitration", rule);
            const auto hog = [&](painter& p) {
                for (const window_spec window = p.open(0, 0, 0, greedy_pixels, 8); p.now() < 3 * ps_per_ms;
                     p.work(30 * ps_per_us))
                    p.fill(window, 1);
            };
            return std::to_string(run(changes, hog, monitor::capture::nothing).count("display.underflows"));
        }));
    };
    // A write of 600 pixels holds the memory for 6 us, in which the beam takes 151 pixels.
    EXPECT_GT(underflows("128", "display_first", 600), 0U);
    EXPECT_EQ(underflows("256", "display_first", 600), 0U);
    EXPECT_GT(underflows("256", "fixed_priority", 600), 0U);
    EXPECT_EQ(underflows("2560", "fixed_priority", 600), 0U);
}

TEST(line_fifo, a_display_shut_out_for_whole_fields_still_swaps_at_a_retrace) {
    settings changes = vga_from_sram("100");
    changes.emplace_back("memory.arbitration", "fixed_priority");
    const outcome seen = run(changes, [](painter& p) {
        const window_spec window = p.open(0, 0, 0, 640, 480, "double");
        p.fill(window, 0);
        p.fill(window, 0);  // 61 ms in all
        p.swap(0, 1);
    });
    EXPECT_NEAR(to_seconds(seen.record.simulated) * 60, 4, 0.01);
}

TEST(line_fifo, a_display_whose_line_outlasts_a_field_still_lets_others_draw) {
    settings changes = vga_from_sram("10000");
    changes.insert(changes.end(), {{"display.burst_pixels", "640"}, {"color_memory.width_bits", "8"}});
    const outcome seen = run(changes, [](painter& p) {
        p.work(ps_per_ms);
        p.fill(p.open(0, 0, 0, 4, 4), 1);
    });
    EXPECT_EQ(seen.count("color_memory.color.bytes_written"), 48U);
    EXPECT_EQ(seen.at(320, 240), 0xff00ffU);
}

TEST(display, lockstep_waveforms_and_capture_change_nothing) {
    for (unsigned seed = 0; seed < 10; ++seed) {
        const auto results = [seed](bool lockstep, bool watched) {
            std::mt19937 random(seed);
            const auto one_of = [&](std::vector<const char*> values) {
                return values[random() % values.size()];
            };
            const settings changes = {
                {"display.custom_pixel_clock_mhz", "17.3"},
                {"display.custom_scan", one_of({"progressive", "interlaced", "stereo"})},
                {"display.swap_interval", one_of({"0", "1", "2"})},
                {"display.fifo_pixels", one_of({"16", "50", "999"})},
                {"memory.arbitration", one_of({"fixed_priority", "round_robin", "display_first"})},
                {"color_memory.kind", one_of({"vram", "dram", "sdram"})},
                {"color_memory.banks", one_of({"1", "5"})}};
            recorder waves;
            simulation::current().lockstep = lockstep;
            if (watched) simulation::current().waveform = &waves;
            const auto draw = [&](painter& p) {
                for (word frame = 1; frame < 5; ++frame) {
                    p.fill(p.open(0, 0, 0, 1 + static_cast<int>(random() % 64), 48, "double"), random());
                    p.put(op::cursor, frame, frame);
                    p.swap(0, frame % 2);
                    p.frame_done();
                    p.work(random() % (200 * ps_per_us));
                }
            };
            const outcome seen =
                run(changes, draw, watched ? monitor::capture::every_frame : monitor::capture::nothing);
            std::string text = testing_support::describe(seen.record) + waves.text();
            for (const auto& [frame, screen] : seen.screens)
                text += std::to_string(extend_crc32(0, screen.rgb.data(), screen.rgb.size()));
            return text;
        };
        const std::string watched = forked([&] { return results(false, true); });
        ASSERT_TRUE(watched == forked([&] { return results(true, true); })) << "seed " << seed;
        const std::string unwatched = forked([&] { return results(false, false); });
        ASSERT_EQ(unwatched, watched.substr(0, unwatched.size())) << "seed " << seed;
    }
}

}  // namespace
}  // namespace rastersim::display_bench
