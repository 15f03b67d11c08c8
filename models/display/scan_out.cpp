// The display controller's way from memory to the video bus.
#include <utility>

#include "models/display/display_controller.h"

namespace rastersim {
namespace {

constexpr pixel_pipes::rgb underflow_color{255, 0, 255};
constexpr pixel_pipes::rgb no_video_color{0, 0, 255};

void paint(byte* colors, int count, const pixel_pipes::rgb& color) {
    for (int i = 0; i < count; ++i) colors = std::copy(color.begin(), color.end(), colors);
}

}  // namespace

void display_controller::scan_field(int field) {
    fifo_.start_field(beam_);
    burst_.field = field;
    reads_.forget();
    for (burst_.line = 0; burst_.line < beam_.lines(); ++burst_.line) {
        burst_.row = get_row(field, beam_.get_skipped_lines() + burst_.line);
        for (burst_.x = 0; burst_.x < beam_.width(); burst_.x = burst_.end) scan_burst();
        pixels_ += beam_.width();
        if (is_captured_) send_line();
    }
    advance_to(beam_.end());
    synchronize();
}

int display_controller::get_row(int field, int line) const {
    if (mode_.scan == scan_kind::interlaced) return 2 * line + field;
    // A stereo window has a buffer for each eye, so both fields then scan the same rows.
    const bool lower_half = mode_.scan == scan_kind::split_stereo && field == 1 && !windows_.shows_stereo();
    return lower_half ? mode_.total_lines(1) + line : line;
}

void display_controller::scan_burst() {
    burst_.end = std::min(burst_.x + fifo_.burst_pixels(), beam_.width());
    advance_to(fifo_.reserve(burst_.end - burst_.x));
    const ps arrival = fifo_.worth_fetching(burst_.line, burst_.end, now()) ? fetch_burst() : never;
    const int late_pixels = fifo_.fill(burst_.line, burst_.x, burst_.end - burst_.x, arrival, now());
    if (is_captured_) color_burst(late_pixels);
}

/// Returns when the last pixel arrives.
ps display_controller::fetch_burst() {
    const int end = std::min(burst_.end, stored_width_);
    if (burst_.row >= stored_height_ || burst_.x >= end) return 0;
    if (!reads_.are_for(burst_.x, end) || !windows_.has_same_runs(burst_.row)) list_reads(end);
    id_runs_ += reads_.id_runs;
    video_pixels_ += reads_.video_pixels;
    const access_hint hint = is_captured_ ? access_hint::scan_out : access_hint::uncaptured_scan_out;
    ps arrival = 0;
    for (const scan_reads::read& read : reads_) {
        memory_port& memory = *ports_[split_.owner(read.x, burst_.row)];
        const auto ticket =
            memory.read(read.planes->address(read.x, burst_.row), read.pixels, read.bytes, hint);
        arrival = std::max(arrival, memory.get_completion_time(ticket));
    }
    return arrival;
}

/// Neighbouring runs in the same memory planes are read together.
[[gnu::noinline]] void display_controller::list_reads(int end) {
    int x = burst_.x;
    reads_.start(x, end);
    if (pipes_.uses_overlay()) reads_.add(overlay_planes_, x, end, overlay_line_.data());
    const surface* planes = nullptr;
    int unread = x;
    for (const window_table::run& run : windows_.runs(burst_.row)) {
        if (run.end <= x) continue;
        const surface& next = run.mode->eyes[eye()].buffer;
        if (planes != nullptr && planes->base != next.base)
            reads_.add(*planes, std::exchange(unread, x), x, stored_line_.data());
        if (unread == x) planes = &next;
        const int stop = std::min(run.end, end);
        ++reads_.id_runs;
        if (run.mode->shows == display_mode::source::video) reads_.video_pixels += stop - x;
        if ((x = stop) == end) break;
    }
    reads_.add(*planes, unread, end, stored_line_.data());
}

[[gnu::noinline]] void display_controller::send_line() {
    pipes_.finish_line(burst_.row, beam_.width(), color_line_.data());
    const int image_row = mode_.is_stereo()
                              ? eye() * mode_.active_lines(0) + beam_.get_skipped_lines() + burst_.line
                              : burst_.row;
    video.send_line(beam_.get_time(burst_.line, 0), image_row, color_line_.data());
}

[[gnu::noinline]] void display_controller::color_burst(int late_pixels) {
    const int row = burst_.row;
    if (!windows_.has_same_runs(row)) reads_.forget();
    const int end = burst_.end;
    int x = burst_.x;
    const int stored_end = row < stored_height_ ? std::clamp(stored_width_, x, end) : x;
    paint(color_line_.data() + std::size_t{3} * stored_end, end - stored_end, {});
    for (const window_table::run& run : windows_.runs(row)) {
        const int count = std::min(run.end, stored_end) - x;
        if (count <= 0) continue;
        byte* colors = &color_line_[std::size_t{3} * x];
        if (run.mode->shows == display_mode::source::video) {
            video_signal requested;
            requested.width = run.window->width;
            requested.height = run.window->height;
            const std::uint64_t pixel =
                std::uint64_t{1} * (row - run.window->y) * requested.width + (x - run.window->x);
            paint(colors, count, no_video_color);
            video_in.transport(now(), tlm::TLM_READ_COMMAND, 3 * pixel, colors, 3 * count, &requested);
        }
        const std::size_t pixel_bytes = run.mode->eyes[eye()].buffer.pixel_bytes;
        pipes_.color_run(*run.mode, eye(), &stored_line_[pixel_bytes * x], &overlay_line_[x], count, colors);
        x += count;
    }
    paint(&color_line_[std::size_t{3} * burst_.x], late_pixels, underflow_color);
}

}  // namespace rastersim
