#include "tests/choices/design.h"

namespace rastersim::choices {
namespace {

/// Draws for about 5 ms, which is 160 lines.
double get_scanned_lines(const std::string& overrides) {
    const measured run("screen,shape=cover,window=500x400",
                       "display.mode=640x480_60 display.fifo_pixels=640 " + overrides);
    return run["color_memory.display.bytes_read"] / (640 * 3) - run.seconds() * 60 * 525;
}

TEST(display, starts_at_the_given_line) {
    constexpr int blank_lines = 45;
    EXPECT_NEAR(get_scanned_lines("display.start_line=0"), -blank_lines, 2);
    EXPECT_NEAR(get_scanned_lines("display.start_line=30"), 30 - blank_lines, 2);
    // The field's last 25 lines, and then the next blanking.
    EXPECT_NEAR(get_scanned_lines("display.start_line=500"), -blank_lines - 3, 2);
}

TEST(display, reads_nothing_when_off_and_still_paces_swaps) {
    const measured run("screen,double,frames=3", "display.mode=640x480_60 display.enabled=false");
    EXPECT_EQ(run["color_memory.display.bytes_read"], 0);
    EXPECT_THAT(run.seconds(), within(1, 3 / 60.0));
}

}  // namespace
}  // namespace rastersim::choices
