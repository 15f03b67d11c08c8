#include <gtest/gtest.h>

#include <random>

#include "models/core/error.h"
#include "models/protocol/command_table.h"
#include "tests/display/display_bench.h"
#include "tests/support/forked.h"

namespace rastersim::display_bench {
namespace {

constexpr word red = 0x0000ff;
constexpr word green = 0x00ff00;
constexpr word blue = 0xff0000;
constexpr word white = 0xffffff;

TEST(screen, overlapping_windows_each_show_their_own_mode) {
    const outcome seen = run({}, [](painter& p) {
        p.fill(p.open(0, 2, 2, 30, 30), 0x123456);
        p.fill(p.open(1, 20, 10, 20, 30, "double"), 0x4cf123);
        p.fill(p.open(2, 35, 5, 20, 10, "index"), 0xabc);
        p.fill(p.open(3, 50, 30, 10, 10, "double index"), 0x003005);
        p.put(op::color_map, 0xabc, 1.0, 0.5, 0.0);
        p.put(op::color_map, 103, 0.0, 0.2, 0.4);
        p.put(op::window_map_base, 3, 100);
        p.frame_done();
        p.await(tag_of(op::await_retrace));
        p.await(tag_of(op::await_retrace));
        p.swap(1, 1);
        p.swap(3, 1);
        p.put(op::raise_window, 0);
        p.put(op::hide_window, 2);
    });
    EXPECT_EQ(seen.at(1, 2), 0U);
    EXPECT_EQ(seen.at(2, 2), 0x123456U);
    EXPECT_EQ(seen.at(19, 31), 0x123456U);
    EXPECT_EQ(seen.at(20, 31), 0x112233U);
    EXPECT_EQ(seen.at(35, 14), 0x0080ffU);
    EXPECT_EQ(seen.at(35, 15), 0x112233U);
    EXPECT_EQ(seen.at(20, 31, 1), 0x4cf123U);
    EXPECT_EQ(seen.at(32, 31, 1), 0x44ccffU);
    EXPECT_EQ(seen.at(45, 10, 1), 0U);
    EXPECT_EQ(seen.at(55, 35, 1), 0x663300U);
}

TEST(screen, the_cursor_covers_the_overlay_which_covers_the_image_and_gamma_comes_last) {
    const outcome seen = run({}, [](painter& p) {
        p.fill(p.open(0, 0, 0, 64, 48), 0x404040);
        p.fill(p.layout.overlay().buffer, 10, 0, 20, 20, 0xf3);
        p.put(op::overlay_map, 3, 0.0, 1.0, 0.0);
        p.put(op::cursor_glyph, 0, 0xa0000001);
        p.put(op::cursor_glyph, 1, 0x60000000);
        p.put(op::cursor_colors, 3, 0.0, 0.0, 1.0);
        p.put(op::cursor, 9, 5);
        p.put(op::gamma, 2.0);
        p.put(op::gamma_table, 0, 0.0, 0.0, 0.0);
        p.work(ps_per_us);  // the frame must outlast the loads, for them to be counted
    });
    EXPECT_EQ(seen.at(8, 5), 0x808080U);
    EXPECT_EQ(seen.at(9, 5), red);
    EXPECT_EQ(seen.at(10, 5), white);
    EXPECT_EQ(seen.at(11, 5), blue);
    EXPECT_EQ(seen.at(12, 5), green);
    EXPECT_EQ(seen.at(40, 5), red);
    EXPECT_EQ(seen.at(41, 5), 0x808080U);
    EXPECT_EQ(seen.at(11, 6), green);
    EXPECT_EQ(seen.count("display.table_words"), 4U + 2 + 2 + 4 + 2 + 1 + 4);
}

TEST(screen, an_underlay_shows_only_where_the_image_is_zero) {
    const outcome seen = run({}, [](painter& p) {
        const window_spec window = p.open(0, 0, 0, 64, 48, "index");
        p.fill(p.layout.color(window, 0).buffer, 0, 0, 10, 10, 4);
        p.fill(p.layout.overlay().buffer, 5, 0, 10, 10, 1);
        p.put(op::overlay_map, 1, 0.0, 1.0, 0.0);
        p.put(op::overlay_mode, 1);
    });
    EXPECT_EQ(seen.at(9, 0), blue);
    EXPECT_EQ(seen.at(10, 0), green);
    EXPECT_EQ(seen.at(15, 0), 0U);
}

TEST(screen, a_single_buffered_picture_tears_at_the_beam) {
    const outcome seen = run({}, [](painter& p) {
        const window_spec window = p.open(0, 0, 0, 64, 48);
        p.fill(window, red);
        p.frame_done();
        // Half way through line 20: the FIFO holds line 21, and has no room for line 22 yet.
        p.stall_until(small_period * (2 * (4 + 20) + 1) / (2 * 52), stage_state::starved);
        p.fill(window, green);
    });
    EXPECT_EQ(seen.at(0, 21), red);
    EXPECT_EQ(seen.at(0, 22), green);
    EXPECT_EQ(seen.at(0, 0, 1), green);
}

TEST(screen, interlace_weaves_two_fields_and_tiled_separate_buffers_scan_out_alike) {
    const settings woven = {{"display.custom_scan", "interlaced"},
                            {"planes.addresses", "tiled"},
                            {"planes.tile_width_pixels", "16"},
                            {"planes.double_buffer", "separate"},
                            {"display.burst_pixels", "24"}};
    const outcome seen = run(woven, [](painter& p) {
        const window_spec window = p.open(0, 5, 0, 50, 48, "double");
        for (int row = 0; row < 48; ++row) p.fill(p.layout.color(window, 1).buffer, 0, row, 64, 1, 100 + row);
        p.swap(0, 1);
    });
    for (int row = 0; row < 48; ++row) {
        for (int x = 0; x < 64; ++x)
            ASSERT_EQ(seen.at(x, row), x >= 5 && x < 55 ? 100U + row : 0U) << x << ", " << row;
    }
}

TEST(screen, stereo_shows_each_eye_its_buffer) {
    const outcome seen = run({{"display.custom_scan", "stereo"}}, [](painter& p) {
        p.fill(p.open(0, 0, 0, 30, 48, "stereo"), 0x0f000f);
        p.fill(p.open(1, 30, 0, 30, 48), blue);
    });
    EXPECT_EQ(seen.screens.at(0).height, 96);
    EXPECT_EQ(seen.at(0, 47), red);
    EXPECT_EQ(seen.at(0, 48), green);
    EXPECT_EQ(seen.at(30, 47), blue);
    EXPECT_EQ(seen.at(30, 48), blue);
}

TEST(screen, split_stereo_shows_the_top_and_bottom_492_rows) {
    const outcome seen = run(
        {{"planes.height_pixels", "1024"}},
        [](painter& p) {
            const surface buffer = p.layout.color(p.open(0, 0, 0, 64, 1024), 0).buffer;
            p.put(op::video_mode, 8);
            for (const int row : {0, 491, 532, 1023}) p.fill(buffer, 0, row, 1, 1, 1 + row);
        },
        monitor::capture::last_frame);
    EXPECT_EQ(seen.at(0, 0), 1U);
    EXPECT_EQ(seen.at(0, 491), 492U);
    EXPECT_EQ(seen.at(0, 492), 533U);
    EXPECT_EQ(seen.at(0, 983), 1024U);
    EXPECT_EQ(seen.screens.at(0).width, 1280);
}

TEST(screen, a_window_shows_live_video_and_a_second_listener_captures_the_screen) {
    board machine(
        "board", {},
        [](painter& p) {
            p.open(0, 8, 8, 32, 10);
            p.put(op::window_source, 0, 1);
            p.await(tag_of(op::await_retrace));
        },
        monitor::capture::nothing);
    outcome seen;
    monitor card("card", monitor::capture::last_frame,
                 [&](std::size_t frame, const rgb_image& taken) { seen.screens[frame] = taken; });
    machine.display.video.socket.bind(card.socket);
    simulation::current().run();
    EXPECT_TRUE(machine.screens.empty());
    EXPECT_EQ(seen.at(8, 8), 0xbfbfbfU);
    EXPECT_EQ(seen.at(12, 17), 0x00bfbfU);
    EXPECT_EQ(seen.at(35, 17), 0xbf0000U);
    EXPECT_EQ(simulation::current().record().counters.at("display.video_in_pixels").total, 320U);
}

TEST(screen, shows_32_modes_and_refuses_one_more) {
    const auto open_modes = [](word count) {
        return [count](painter& p) {
            for (word id = 0; id < count; ++id) {
                p.open(id, static_cast<int>(id), 0, 1, 1, "index");
                p.put(op::window_map_base, id, 32 + id);
            }
        };
    };
    testing_support::forked([&] {
        const outcome seen = run({}, open_modes(32));
        for (word id = 0; id < 32; ++id) EXPECT_EQ(seen.at(static_cast<int>(id), 0), 0x010101 * (32 + id));
        return "";
    });
    EXPECT_THROW(run({}, open_modes(33)), input_error);
}

TEST(screen, any_operands_are_harmless) {
    const outcome seen = run({}, [](painter& p) {
        std::mt19937 random(3);
        const word values[] = {0, 1, 2, 31, 4095, 0x7fffffff, 0x80000000, 0xffffffff, 0x7fc00000, 0xff800000};
        for (int i = 0; i < 1500; ++i) {
            word operands[12];
            for (word& operand : operands) operand = values[random() % std::size(values)];
            const op code = i % 50 == 0 ? op::window : static_cast<op>(203 + random() % 12);
            const command_spec& spec = *find_command(code);
            p.write({code, std::clamp<word>(random() % 13, spec.min_words, spec.max_words), operands});
            if (i % 100 == 0) p.frame_done();
            p.work(100 * ps_per_us);
        }
    });
    EXPECT_EQ(seen.screens.size(), 16U);
}

TEST(window_table, runs_give_each_pixel_to_its_topmost_window) {
    const planes_config planes;
    const frame_layout layout(planes);
    window_table table(layout);
    std::vector<window_spec> stack;
    std::mt19937 random(4);
    for (word id = 0; id < 40; ++id) {
        window_spec& spec = stack.emplace_back();
        spec.id = id;
        for (int* value : {&spec.x, &spec.y, &spec.width, &spec.height})
            *value = static_cast<int>(random() % 16);
        table.open(spec);
        for (int row = 0; row < 32; ++row) {
            auto run = table.runs(row).begin();
            for (int x = 0; x < 32; ++x) {
                run += x == run->end;
                const auto top = std::find_if(stack.rbegin(), stack.rend(), [&](const window_spec& one) {
                    return x >= one.x && x < one.x + one.width && row >= one.y && row < one.y + one.height;
                });
                ASSERT_EQ(run->window != nullptr ? run->window->id : ~0U,
                          top != stack.rend() ? top->id : ~0U);
            }
        }
    }
}

}  // namespace
}  // namespace rastersim::display_bench
