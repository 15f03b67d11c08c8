#include "testbench/run/small/beam_monitor.h"

#include <cstring>
#include <format>

namespace rastersim {
namespace {

constexpr int screen_counts = 1024;

std::array<byte, 3> get_guns(const beam_stroke& stroke) {
    const auto gun = [&](int bit) {
        return static_cast<byte>((stroke.rgb & bit) != 0 ? stroke.brightness : 0);
    };
    return {gun(4), gun(2), gun(1)};
}

/// The shifts along an axis that bring some of a stroke onto the screen.
std::vector<int> visible_shifts(const beam_stroke& stroke, int axis) {
    const auto [minimum, maximum] = std::minmax(stroke.from[axis], stroke.to[axis]);
    std::vector<int> shifts;
    for (int shift = -(maximum & -stroke.wrap); minimum + shift < screen_counts; shift += stroke.wrap)
        shifts.push_back(shift);
    return shifts;
}

}  // namespace

beam_monitor::beam_monitor(const sc_core::sc_module_name& name, int screen_pixels)
    : sc_module(name),
      screen_(screen_pixels, screen_pixels),
      crc32_(extend_crc32(0, screen_.rgb.data(), screen_.rgb.size())) {
    socket.register_b_transport(this, &beam_monitor::take_stroke);
}

void beam_monitor::take_stroke(tlm::tlm_generic_payload& payload, sc_core::sc_time&) {
    std::memcpy(&arriving_.emplace_back(), payload.get_data_ptr(), sizeof(beam_stroke));
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

void beam_monitor::develop() {
    const auto same = [](const beam_stroke& a, const beam_stroke& b) {
        return std::memcmp(&a, &b, sizeof a) == 0;
    };
    if (!std::equal(arriving_.begin(), arriving_.end(), shown_.begin(), shown_.end(), same)) {
        shown_.swap(arriving_);
        std::memset(screen_.rgb.data(), 0, screen_.rgb.size());
        for (const beam_stroke& stroke : shown_) plot(stroke);
        crc32_ = extend_crc32(0, screen_.rgb.data(), screen_.rgb.size());
    }
    arriving_.clear();
}

void beam_monitor::plot(const beam_stroke& stroke) {
    constexpr int fraction_bits = 32;
    constexpr std::int64_t one = std::int64_t{1} << fraction_bits;
    const std::array<byte, 3> guns = get_guns(stroke);
    const std::array delta{stroke.to[0] - stroke.from[0], stroke.to[1] - stroke.from[1]};
    const int steps = std::max({std::abs(delta[0]), std::abs(delta[1]), 1});
    const std::array rate{delta[0] * one / steps, delta[1] * one / steps};
    for (int step = 0; step <= steps; ++step) {
        const auto along = [&](int axis) {
            const auto moved = static_cast<int>((step * rate[axis] + one / 2) >> fraction_bits);
            return (stroke.from[axis] + moved) & (stroke.wrap - 1);
        };
        const int x = along(0);
        const int y = along(1);
        if (x >= screen_counts || y >= screen_counts) continue;
        byte* pixel = screen_.at(x * screen_.width / screen_counts,
                                 (screen_counts - 1 - y) * screen_.height / screen_counts);
        for (int gun = 0; gun < 3; ++gun) pixel[gun] = std::max(pixel[gun], guns[gun]);
    }
}

void beam_monitor::write_svg(std::ostream& out) const {
    out << R"(<svg xmlns="http://www.w3.org/2000/svg" width="1024" height="1024" viewBox="-0.5 -0.5 1024 1024">
<style>line { stroke-width: 2; stroke-linecap: round; mix-blend-mode: lighten }</style>
<rect x="-0.5" y="-0.5" width="1024" height="1024"/>
)";
    for (const beam_stroke& stroke : shown_) {
        const auto [red, green, blue] = get_guns(stroke);
        for (int right : visible_shifts(stroke, 0)) {
            for (int up : visible_shifts(stroke, 1)) {
                out << std::format(R"(<line x1="{}" y1="{}" x2="{}" y2="{}" stroke="#{:02x}{:02x}{:02x}"/>)",
                                   stroke.from[0] + right, screen_counts - 1 - stroke.from[1] - up,
                                   stroke.to[0] + right, screen_counts - 1 - stroke.to[1] - up, red, green,
                                   blue)
                    << '\n';
            }
        }
    }
    out << "</svg>\n";
}

}  // namespace rastersim
