#include "models/display/display_controller.h"

#include <utility>

#include "models/protocol/command_links.h"
#include "models/protocol/packets.h"

namespace rastersim {

display_controller::display_controller(const sc_core::sc_module_name& name, const display_config& config,
                                       const frame_layout& layout, raster_split split)
    : block(name, "display", frame_cut::by_time),
      config_(config),
      layout_(layout),
      split_(split),
      windows_(layout),
      pipes_(layout),
      fifo_(this, config),
      mode_(config.timing()),
      next_mode_(mode_),
      swap_interval_(config.swap_interval) {
    for (int channel = 0; channel < split.engines; ++channel) {
        const std::string port_name = "memory_" + std::to_string(channel);
        ports_.push_back(std::make_unique<memory_port>(this, port_name.c_str(), config.requests_in_flight));
    }
}

void display_controller::run() {
    for (bool last = false; !last;) {
        mode_ = next_mode_;
        const std::size_t width = mode_.horizontal.active;
        stored_line_.resize(sizeof(word) * width);
        overlay_line_.resize(width);
        color_line_.resize(3 * width);
        for (int field = 0; field < mode_.fields(); ++field) {
            beam_ = field_timing(mode_, field, beam_.end());
            beam_is_on_ = false;
            if (genlock.bound())
                beam_.lock_to(genlock.transport(now(), tlm::TLM_IGNORE_COMMAND, 0, nullptr, 0, nullptr));
            syncs_.show_start(mode_, beam_, field, now());
            if (!genlock.bound() && retraces_.value() == 0) choose_start_phase();
            syncs_.show_rest(mode_, beam_, now());
            advance_to(beam_.sync());
            if (field == 0) {
                // A change of mode that is still waiting belongs in the last image.
                last = stream_ended_ && !mode_changes_ && beam_.get_skipped_lines() == 0;
                is_captured_ =
                    video.start_image(now(), beam_.width(), mode_.image_height(), frames_drawn_, last);
            }
            scan_field(field);
            retrace(field);
        }
        video.end_image(now());
        mode_changes_ = false;
    }
    responses.send(tag_of(op::display_done));
}

/// Frames that wait for the retrace all start in vertical blanking. Others mostly compete with scan-out, so
/// for them the first blanking lasts only as long as the line FIFO needs to fill.
void display_controller::choose_start_phase() {
    const int fill_lines = divide_up<int>(config_.fifo_pixels, beam_.width()) + 1;
    if (config_.start_line >= 0) return beam_.skip_lines(config_.start_line, fill_lines);
    take_messages_until(beam_.line_period());
    if (!starts_with_swaps_.value_or(true)) beam_.shorten_blanking(fill_lines);
}

void display_controller::advance_to(ps time) {
    if (!beam_is_on_ && time >= beam_.line_start(0)) {
        take_messages_until(beam_.line_start(0));
        beam_is_on_ = true;
        if (now() < beam_.end()) start_work(beam_.end() - now());
    }
    take_messages_until(time);
}

/// `time` is the beam's. It lies in the past while the display catches up after a long wait for memory.
void display_controller::take_messages_until(ps time) {
    control.serve_until(
        time, [this] { return held_ || stream_ended_ ? never : tables_loaded_; },
        [this](const message& received) {
            synchronize();  // the counters are cut at the kernel's time
            take(to_command(received));
        });
}

[[gnu::noinline]] void display_controller::take(const command& next) {
    const word id = next.u(0);
    reads_.forget();
    switch (next.code) {
        case op::show_buffer:
            if (swap_interval_ == 0) return swap(id, next.u(1));
            held_ = {true, id, next.u(1), now()};
            return swap_pending_.set(now(), 1);
        case op::await_retrace: held_ = {false, 0, 0, now()}; return;
        case op::frame_ended: ++frames_drawn_; return;
        case op::end_of_stream: stream_ended_ = true; return;
        case op::window:
            if (!starts_with_swaps_)
                starts_with_swaps_ = window_spec(next).double_buffered && swap_interval_ > 0;
            windows_.apply(next);
            return;
        case op::swap_interval:
            if (!config_.is_swap_interval_forced())
                swap_interval_ = std::min<word>(next.u(0), display_config::longest_swap_interval);
            return;
        case op::video_mode:
            next_mode_ = config_.timing(static_cast<display_config::mode_number>(next.u(0)));
            mode_changes_ = true;
            break;
        default:
            if (!windows_.apply(next)) pipes_.apply(next);
    }
    table_words_ += next.size;
    tables_loaded_ = now() + next.size * get_period(config_.pipe_clock_mhz);
}

void display_controller::retrace(int field) {
    const bool is_image_complete = field == mode_.fields() - 1;
    ++retraces_;
    retrace_out.transport(now(), tlm::TLM_IGNORE_COMMAND, 0, nullptr, 0, nullptr);
    if (is_image_complete || mode_.is_stereo()) ++refreshes_;
    if (!held_) return;
    if (held_->is_swap) {
        // Both eyes must see the same frame.
        const word step = mode_.is_stereo() ? 2 : 1;
        const std::uint64_t allowed = last_swap_retrace_ + divide_up(swap_interval_, step) * step;
        if (retraces_.value() < allowed || (mode_.is_stereo() && !is_image_complete)) return;
        missed_retraces_ += (retraces_.value() - allowed) / step;
    }
    const held_message served = *std::exchange(held_, std::nullopt);
    swap_wait_ += now() - served.since;
    if (!served.is_swap) return responses.send(tag_of(op::display_done));
    swap_pending_.set(now(), 0);
    swap(served.window, served.buffer);
}

void display_controller::swap(word window, word buffer) {
    windows_.change(window, [&](window_table::window& one) {
        one.buffer = static_cast<int>(buffer % layout_.buffers(one.spec));
    });
    ++swaps_;
    last_swap_retrace_ = retraces_.value();
    front_buffer_.set(now(), buffer);
    responses.send(tag_of(op::display_done));
}

void display_controller::end_frame() {
    fifo_.end_frame();
    block::end_frame();
}

void display_controller::reset_statistics() {
    block::reset_statistics();
    fifo_.reset_statistics();
}

void display_controller::diagnose(run_record& record) const {
    diagnose_display_underflow(record);
}

void display_controller::report(run_record& record) const {
    // Scanning limits nothing. The load on "display" is the time that drawing waits for a retrace.
    const frame_series waits =
        record.loads.count(key()) != 0 ? record.loads[key()] : no_load_.series(record.frames.size());
    block::report(record);
    record.loads[key()] = waits;
    record.ratings["display.refresh_hz"] = next_mode_.refresh_hz();
    record.ratings["display.pipe_clock_hz"] = 1e6 * next_mode_.pixel_mhz / config_.pixel_pipes;
    record.ratings["display.least_slack_ps"] = fifo_.min_slack();
}

}  // namespace rastersim
