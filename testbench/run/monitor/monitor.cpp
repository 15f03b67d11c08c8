#include "testbench/run/monitor/monitor.h"

#include <cstring>

namespace rastersim {

monitor::monitor(const sc_core::sc_module_name& name, capture policy, screen_handler on_screen)
    : sc_module(name), policy_(policy), on_screen_(std::move(on_screen)) {
    socket.register_b_transport(this, &monitor::b_transport);
}

void monitor::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time&) {
    video_signal* signal = payload.get_extension<video_signal>();
    if (signal == nullptr) return payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    if (signal->what == video_signal::event::image_starts) {
        const bool due = policy_ == capture::every_frame || (policy_ == capture::last_frame && signal->last);
        capturing_ = due && signal->frames_ended > frames_shown_;
        if (capturing_) screen_ = rgb_image(signal->width, signal->height);
        signal->is_requested |= capturing_;
    } else if (capturing_ && signal->what == video_signal::event::line) {
        if (!take_line(payload)) payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    } else if (capturing_) {
        if (policy_ == capture::last_frame) frames_shown_ = signal->frames_ended - 1;
        for (; frames_shown_ < signal->frames_ended; ++frames_shown_) on_screen_(frames_shown_, screen_);
        capturing_ = false;
    }
}

bool monitor::take_line(const tlm::tlm_generic_payload& payload) {
    const std::size_t size = screen_.rgb.size();
    if (payload.get_address() > size || payload.get_data_length() > size - payload.get_address())
        return false;
    std::memcpy(screen_.rgb.data() + payload.get_address(), payload.get_data_ptr(),
                payload.get_data_length());
    return true;
}

}  // namespace rastersim
