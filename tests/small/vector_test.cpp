#include <gmock/gmock.h>

#include <format>

#include "models/core/rgb_image.h"
#include "models/core/text.h"
#include "tests/small/small_bench.h"

namespace rastersim::testing_support {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr ps vector_tick = 8 * 82'672ULL;
constexpr ps refresh_ticks = 24'585;

std::string vector_reference(const std::string& name) {
    return source_file("tests/small/reference/" + name + ".csv");
}
small_result run_reference(const std::string& name) {
    return simulate({name.substr(0, 3), vector_reference(name + "_program")});
}
int get_cell(const std::string& row, int column) {
    return std::stoi(split(row, ',').at(column));
}
enum trace_column { ticks_column = 5, x1_column = 9, y1_column, acc_x_column, acc_y_column };

TEST(vector, traces_match_the_originals) {
    for (const std::string name : {"avg_svec", "avg_subroutines", "avg_wrap_and_extremes", "dvg_offscreen",
                                   "dvg_subroutines", "dvg_svec"}) {
        const small_result result = run_reference(name);
        EXPECT_EQ(result.at("instructions.csv"), vector_reference(name + "_trace")) << name;
        EXPECT_EQ(result.at("log"), "") << name;
        const std::string kind = name.substr(0, 3);
        EXPECT_EQ(result.number(kind + ".fetch_ps") + result.number(kind + ".beam_on_ps") +
                      result.number(kind + ".blank_ps") + result.number(kind + ".halted_ps"),
                  result.number("simulated_ps"));
    }
}

TEST(vector, quirks_match_the_original_and_are_named) {
    for (const std::string quirk : {"early_vector", "no_scale_after_reset", "tiny_scale", "stack_overflow"}) {
        const small_result result = run_reference("avg_" + quirk);
        EXPECT_THAT(result.at("instructions.csv"), StartsWith(vector_reference("avg_" + quirk + "_trace")));
        EXPECT_THAT(get_lines(result.at("log")).at(0), HasSubstr(quirk));
    }
}

TEST(vector, beams_match_the_originals) {
    EXPECT_EQ(run_reference("avg_svec").at("beam.csv"), vector_reference("avg_svec_beam"));
    // The CRC-32 of 1,565 rows measured on a simulation of MiSTer-devel/Arcade-Asteroids_MiSTer at 27f450a
    const std::string beam = run_reference("dvg_offscreen").at("beam.csv");
    EXPECT_EQ(extend_crc32(0, beam.data(), beam.size()), 0xcbb6b249);
}

TEST(avg, random_vectors_take_the_time_and_distance_of_the_closed_formula) {
    dice roll(4);
    std::string program = "cntr\n";
    std::vector<std::array<int, 3>> expected;  // ticks and the two accumulators
    std::array<std::int64_t, 2> sum{};
    while (expected.size() < 300) {
        const int binary = roll(0, 7), linear = roll(0, 240), reach = (1 << roll(0, 12)) - 1;
        const std::array delta{roll(-reach - 1, reach), roll(-reach - 1, reach)};
        const int scale = ((256 - linear) * 16 + (1 << binary) - 1) >> binary;
        const auto fits = [](int rate) { return rate >= -2048 && rate <= 2047; };
        int shifts = 0;
        while (shifts < 11 && fits(delta[0] * (1 << shifts)) && fits(delta[1] * (1 << shifts)) &&
               (scale >> shifts) % 2 == 0)
            ++shifts;
        const int clocks = 2 + std::min(shifts + 1, 11) + 4 * (scale >> shifts);
        program += std::format("scal {}, {}\nvctr {}, {}, 7\n", binary, linear, delta[0], delta[1]);
        const auto moved = [&](int axis) {
            sum[axis] += 4LL * scale * delta[axis];
            return static_cast<int>(((sum[axis] + (1 << 25)) & ((1 << 26) - 1)) - (1 << 25));
        };
        expected.push_back({6 + clocks / 8 + 1, moved(0), moved(1)});
    }
    // The first pass goes clock by clock for beam.csv, and the second does not.
    const std::vector<std::string> rows =
        get_lines(simulate({"avg", program + "halt", {}, 2}).at("instructions.csv"));
    const std::vector<std::string> narrow = get_lines(
        simulate({"avg", program + "halt", {{"avg.accumulator_bits", "22"}}, 2}).at("instructions.csv"));
    for (std::size_t i = 0; i < 2 * expected.size(); ++i) {
        const std::size_t at = 3 + 2 * i + (i < expected.size() ? 0 : 2);
        const std::array got{get_cell(rows[at], ticks_column), get_cell(rows[at], acc_x_column),
                             get_cell(rows[at], acc_y_column)};
        ASSERT_EQ(got, expected[i % expected.size()]) << rows[at];
        for (int column : {ticks_column, x1_column, y1_column})
            ASSERT_EQ(get_cell(narrow[at], column), get_cell(rows[at], column));
    }
}

TEST(dvg, random_vectors_take_the_time_and_distance_of_the_closed_formula) {
    dice roll(5);
    std::string program;
    std::vector<std::array<int, 3>> expected;
    for (int i = 0; i < 200; ++i) {
        const int global = roll(0, 15), local = roll(0, 9), dx = roll(-1023, 1023), dy = roll(-1023, 1023);
        const int steps = (global + local) % 16 <= 9 ? 2 << (global + local) % 16 : 0;
        const auto end = [&](int delta) {
            return (100 + (delta < 0 ? -1 : 1) * ((std::abs(delta) * steps + 512) >> 10)) & 4095;
        };
        program += std::format("labs 100, 100, {}\nvctr {}, {}, 5, {}\n", global, dx, dy, local);
        expected.push_back({6 + std::max(steps, 1), end(dx), end(dy)});
    }
    const std::vector<std::string> rows =
        get_lines(simulate({"dvg", program + "halt", {}, 2}).at("instructions.csv"));
    for (std::size_t i = 0; i < 2 * expected.size(); ++i) {
        const std::string& row = rows[2 + 2 * i + (i < expected.size() ? 0 : 1)];
        ASSERT_EQ(
            (std::array{get_cell(row, ticks_column), get_cell(row, x1_column), get_cell(row, y1_column)}),
            expected[i % expected.size()]);
    }
}

TEST(avg, the_monitor_shows_colour_and_intensity_and_wraps) {
    const small_result result =
        simulate({"avg", "cntr\nscal 1\nstat 5, yellow\nvctr 0, 100, 1\nstat 0, blue\nvctr 600, 0, 7\nhalt"});
    const auto pixel = [&](int x, int y) {
        return result.at("screen").substr(3UL * (1024 * (511 - y) + 512 + x), 3);
    };
    EXPECT_EQ(pixel(0, 50), std::string("\x55\x55\0", 3));
    EXPECT_EQ(pixel(-500, 100), std::string("\0\0\xEE", 3));
    EXPECT_EQ(pixel(-400, 100), std::string(3, 0));
    EXPECT_THAT(result.at("screen-0000.svg"),
                HasSubstr(R"(x1="-512" y1="411" x2="88" y2="411" stroke="#0000ee")"));
}

TEST(avg, an_endless_list_ends_at_the_refresh_and_a_long_one_misses_it) {
    const small_result endless = simulate({"avg", "top: cntr\nscal 1\nvctr 300, 0, 7\njmpl top", {}, 2});
    EXPECT_EQ(endless.number("simulated_ps"), 2 * refresh_ticks * vector_tick);
    EXPECT_THAT(endless.at("log"), HasSubstr("endless_list"));

    std::string program = "cntr\nscal 0\n";
    for (int i = 0; i < 13; ++i) program += "vctr 4095, 0, 7\n";
    const small_result slow = simulate({"avg", program + "halt", {}, 2});
    const ps pass = 70 + 4 + 13 * 2055 + 3;
    EXPECT_EQ(slow.number("simulated_ps"), 4 * refresh_ticks * vector_tick);
    EXPECT_EQ(slow.number("avg.missed_refreshes"), 2);
    EXPECT_EQ(slow.number("display.missed_retraces"), 2);
    EXPECT_NEAR(std::stod(slow.at("avg.most_refresh_hz")), 1.512e6 / pass, 0.01);
}

TEST(avg, the_host_changes_a_running_list_and_stalls_its_fetch) {
    const std::string list = "cntr\nscal 1\nvctr 10, 0, 7\nhalt\n";
    const small_result quiet = simulate({"avg", list});
    const small_result changed = simulate({"avg", list + ".at 10\n.org 3\n.word 0xE014"});
    const std::vector<std::string> rows = get_lines(changed.at("instructions.csv"));
    ASSERT_EQ(rows.size(), 1 + 2 * 4);
    EXPECT_EQ(get_cell(rows[3], x1_column), 20);
    EXPECT_EQ(changed.number("avg.stalled_fetches"), 0);
    // The low byte arrives for tick 1, on which the first fetch falls.
    const small_result stalled =
        simulate({"avg", list + ".at 0\n.org 9\n.word 0", {{"avg.write_ticks", "20"}}, 1});
    EXPECT_EQ(stalled.number("avg.fetch_ps"), quiet.number("avg.fetch_ps") + 2 * vector_tick);
    EXPECT_EQ(stalled.number("avg.stalled_fetches"), 1);
}

TEST(avg, a_slow_memory_adds_whole_ticks_to_each_byte) {
    const small_result result = simulate({"avg", "scal 1\nhalt", {{"vector_memory.page_cycle_ns", "1500"}}});
    EXPECT_EQ(result.number("avg.busy"), (4 + 3) * vector_tick);
    EXPECT_EQ(result.number("avg.memory"), vector_tick * 4 * 2);
}

TEST(avg, reset_cuts_the_pass_and_go_starts_the_next) {
    const small_result result =
        simulate({"avg", "cntr\nscal 1\nvctr 500, 0, 7\nhalt\n.at 80\n.reset\n.at 1000\n.go"});
    const std::vector<std::string> rows = get_lines(result.at("instructions.csv"));
    ASSERT_EQ(rows.size(), 1 + 2 + 4);
    EXPECT_THAT(rows[3], StartsWith("0,0000,CNTR,8040,,70,70,0,0,0,0,0,0,0,0,0"));
    // The first pass is cut at 80 us, and the second starts at tick 1512.
    EXPECT_EQ(result.number("simulated_ps"), refresh_ticks * vector_tick);
    EXPECT_THAT(result.at("record"), HasSubstr(std::to_string(1512 * vector_tick)));
}

TEST(vector, every_frame_lasts_from_go_to_go) {
    for (const char* kind : {"avg", "dvg"}) {
        for (const std::size_t frame_count : {1, 2, 7}) {
            EXPECT_EQ(simulate({kind, "halt", {}, frame_count}).number("simulated_ps"),
                      frame_count * refresh_ticks * vector_tick);
        }
    }
}

TEST(vector, the_examples_run_with_no_warning) {
    for (const auto& [kind, file] : {std::pair{"avg", "title.asm"}, {"dvg", "rocks.asm"}}) {
        const small_result result = simulate({kind, source_file(std::string("traces/small/") + file)});
        EXPECT_EQ(result.at("log"), "");
        EXPECT_GT(result.number(std::string(kind) + ".strokes"), 100);
        EXPECT_EQ(result.number(std::string(kind) + ".missed_refreshes"), 0);
    }
}

}  // namespace
}  // namespace rastersim::testing_support
