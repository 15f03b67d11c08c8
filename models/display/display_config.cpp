#include "models/display/display_config.h"

#include <array>
#include <format>

#include "models/core/error.h"

namespace rastersim {
namespace {

constexpr double slowest_refresh_hz = 5;
constexpr double shortest_line_us = 0.5;

// docs/display.md says which values are documented and which assumed.
constexpr std::array<video_mode, 15> built_in_modes{{
    {129.62, {1280, 80, 120, 1692}, {1024, 3, 3, 1064}, scan_kind::progressive},
    {107.352, {1280, 80, 120, 1680}, {1024, 3, 3, 1065}, scan_kind::progressive},
    {53.676, {1280, 80, 120, 1680}, {1024, 3, 3, 1065}, scan_kind::interlaced},
    {78, {1024, 24, 136, 1344}, {768, 3, 6, 806}, scan_kind::progressive},
    {65, {1024, 24, 136, 1344}, {768, 3, 6, 806}, scan_kind::progressive},
    {32.538, {1024, 24, 136, 1344}, {768, 3, 6, 807}, scan_kind::interlaced},
    {12.27, {640, 22, 58, 780}, {485, 3, 3, 525}, scan_kind::interlaced},
    {14.75, {780, 19, 69, 944}, {575, 3, 3, 625}, scan_kind::interlaced},
    {107.352, {1280, 80, 120, 1680}, {984, 3, 3, 1065}, scan_kind::split_stereo},
    {133.195, {1024, 48, 96, 1376}, {768, 1, 3, 808}, scan_kind::stereo},
    {25.2, {640, 16, 96, 800}, {480, 10, 2, 525}, scan_kind::progressive},
    {},  // custom
    {6.1364, {320, 11, 29, 390}, {240, 3, 3, 263}, scan_kind::progressive},
    {74.25, {1280, 110, 40, 1650}, {720, 5, 5, 750}, scan_kind::progressive},
    {148.5, {1920, 88, 44, 2200}, {1080, 4, 5, 1125}, scan_kind::progressive},
}};

video_mode custom_mode(const display_config& config) {
    video_mode result{config.pixel_mhz,
                      {config.width, config.h_front, config.h_sync,
                       config.width + config.h_front + config.h_sync + config.h_back},
                      {config.height, config.v_front, config.v_sync, 0},
                      config.scan};
    const int blank = config.v_front + config.v_sync + config.v_back;
    // Two fields share an odd number of lines, which puts the second half a line lower.
    result.vertical.total = result.halves_lines() ? (config.height + 2 * blank) | 1 : config.height + blank;
    if (result.refresh_hz() < slowest_refresh_hz || result.line_period() < from_ns(1000 * shortest_line_us)) {
        throw input_error(
            std::format("{} = {} gives {:.3g} Hz and lines of {:.3g} us; the minima are {} Hz and {} us",
                        config.pixel_mhz.key(), config.pixel_mhz.text(), result.refresh_hz(),
                        result.line_period() / 1e6, slowest_refresh_hz, shortest_line_us));
    }
    return result;
}

}  // namespace

video_mode display_config::timing(mode_number number) const {
    const auto index = static_cast<std::size_t>(number);
    const bool is_built_in = number != mode_number::custom && index < built_in_modes.size();
    const video_mode chosen = is_built_in ? built_in_modes[index] : custom_mode(*this);
    if (chosen.pixel_mhz > pixel_pipes * pipe_clock_mhz) {
        throw input_error(std::format(
            "the video mode's pixel clock of {} MHz is more than {} ({}) times {} ({})", chosen.pixel_mhz,
            pixel_pipes.key(), pixel_pipes.text(), pipe_clock_mhz.key(), pipe_clock_mhz.text()));
    }
    return chosen;
}

void display_config::check() const {
    timing();
    genlock_hz.require(genlock_hz == 0 || genlock_hz >= slowest_refresh_hz,
                       std::format("0 or at least {}", slowest_refresh_hz));
}

}  // namespace rastersim
