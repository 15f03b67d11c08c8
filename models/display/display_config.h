#pragma once

#include "models/core/parameter.h"
#include "models/display/video_mode.h"

namespace rastersim {

struct display_config : parameter_group {
    display_config() : parameter_group("display") {}

    /// The modes in the order of their names, here and in the video_mode command.
    enum class mode_number { sxga_60 = 1, custom = 11 };
    static constexpr int longest_swap_interval = 50;

    choice<mode_number> mode{
        this, "mode", mode_number::sxga_60,
        "1280x1024_72 1280x1024_60 1280x1024_30 1024x768_72 1024x768_60 1024x768_30 ntsc pal "
        "1280x1024_120_stereo 1024x768_120_stereo 640x480_60 custom 320x240_60 1280x720_60 1920x1080_60",
        "Video timing; the 30 Hz modes, NTSC and PAL are interlaced"};
    parameter<bool> enabled{
        this, "enabled", true,
        "If false the screen is black and nothing is read from memory; retraces still occur"};
    parameter<int> start_line{
        this, "start_line", -1, between(-1, 16384),
        "Where the beam is when the run starts, counted from a retrace; -1 for automatic"};
    parameter<int> swap_interval{this, "swap_interval", 1, between(0, longest_swap_interval),
                                 "The least number of retraces between swaps; 0 swaps at once, and tears"};
    parameter<bool> force_swap_interval{this, "force_swap_interval", false,
                                        "Ignores the workload's swap_interval commands. A swap_interval "
                                        "other than 1, or from --set, implies it"};
    parameter<int> fifo_pixels{this, "fifo_pixels", 2560, between(8, 65536), "Capacity of the line FIFO"};
    parameter<int> burst_pixels{
        this, "burst_pixels", 1280, between(8, 8192),
        "Pixels fetched together when the FIFO has room; at most one line, and half the FIFO"};
    parameter<int> requests_in_flight{this, "requests_in_flight", 4, between(1, 64),
                                      "Reads that may await their data"};
    parameter<int> pixel_pipes{this, "pixel_pipes", 5, between(1, 64),
                               "Pipes that turn stored pixels into colours side by side"};
    parameter<double> pipe_clock_mhz{this, "pipe_clock_mhz", 30, between(1, 5000),
                                     "The fastest that a pipe runs; its tables load one word a clock"};
    parameter<double> genlock_hz{this, "genlock_hz", 0, between(0, 1000),
                                 "Rate of an outside vertical sync to lock to; 0 runs free"};
    parameter<double> genlock_phase_us{this, "genlock_phase_us", 0, between(0, 200000),
                                       "Time of the first outside sync pulse"};

    parameter<double> pixel_mhz{this, "custom_pixel_clock_mhz", 40, between(0.1, 5000),
                                "Pixel clock of the custom mode"};
    parameter<int> width{this, "custom_width_pixels", 800, between(8, 8192), "Visible pixels in a line"};
    parameter<int> h_front{this, "custom_h_front_pixels", 40, between(0, 4096), "Horizontal front porch"};
    parameter<int> h_sync{this, "custom_h_sync_pixels", 128, between(1, 4096), "Horizontal sync"};
    parameter<int> h_back{this, "custom_h_back_pixels", 88, between(0, 4096), "Horizontal back porch"};
    parameter<int> height{this, "custom_height_pixels", 600, between(8, 8192), "Visible lines"};
    parameter<int> v_front{this, "custom_v_front_lines", 1, between(1, 4096),
                           "Vertical front porch of each field"};
    parameter<int> v_sync{this, "custom_v_sync_lines", 4, between(1, 4096), "Vertical sync of each field"};
    parameter<int> v_back{this, "custom_v_back_lines", 23, between(0, 4096),
                          "Vertical back porch of each field"};
    choice<scan_kind> scan{this, "custom_scan", scan_kind::progressive,
                           "progressive interlaced split_stereo stereo",
                           "How the custom mode's lines are dealt out to fields"};

    /// Throws input_error if the pixel pipes cannot keep up with the mode.
    video_mode timing(mode_number number) const;
    video_mode timing() const { return timing(mode); }
    void check() const;
    bool is_swap_interval_forced() const { return force_swap_interval || swap_interval != 1; }

    void find_inactive(inactive_parameters& inactive) const override {
        inactive.require(genlock_hz == 0, "display.genlock_hz=0", {&start_line});
        inactive.require(genlock_hz > 0, "display.genlock_hz above 0", {&genlock_phase_us});
        inactive.require(
            mode == mode_number::custom, "display.mode=custom",
            {&pixel_mhz, &width, &h_front, &h_sync, &h_back, &height, &v_front, &v_sync, &v_back, &scan});
    }
};

}  // namespace rastersim
