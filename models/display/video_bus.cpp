#include "models/display/video_bus.h"

#include <stdexcept>

#include "models/core/component.h"

namespace rastersim {

ps optional_initiator::transport(ps time, tlm::tlm_command command, std::uint64_t address, byte* data,
                                 word bytes, video_signal* signal) {
    time = std::max(time, kernel_time());
    ps answered = time;
    for (int target = 0; target < socket.size(); ++target) {
        payload_.set_command(command);
        payload_.set_address(address);
        payload_.set_data_ptr(data);
        payload_.set_data_length(bytes);
        payload_.set_streaming_width(bytes);
        payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
        payload_.set_extension(signal);
        sc_core::sc_time delay = delay_until(time);
        try {
            socket[target]->b_transport(payload_, delay);
        } catch (...) {
            payload_.clear_extension(signal);  // or the payload's destructor would free it
            throw;
        }
        payload_.clear_extension(signal);
        if (!payload_.is_response_ok())
            throw std::runtime_error(socket.name() + (" got " + payload_.get_response_string()));
        answered = std::max(answered, kernel_time() + to_ps(delay));
    }
    return answered;
}

bool video_out::start_image(ps time, int width, int height, std::size_t frames_ended, bool last) {
    signal_.what = video_signal::event::image_starts;
    signal_.width = width;
    signal_.height = height;
    signal_.frames_ended = frames_ended;
    signal_.last = last;
    signal_.is_requested = false;
    transport(time, tlm::TLM_IGNORE_COMMAND, 0, nullptr, 0, &signal_);
    return signal_.is_requested;
}

void video_out::send_line(ps time, int row, const byte* rgb) {
    const word bytes = 3 * signal_.width;
    signal_.what = video_signal::event::line;
    transport(time, tlm::TLM_WRITE_COMMAND, std::uint64_t{bytes} * row, const_cast<byte*>(rgb), bytes,
              &signal_);
}

void video_out::end_image(ps time) {
    signal_.what = video_signal::event::image_ends;
    transport(time, tlm::TLM_IGNORE_COMMAND, 0, nullptr, 0, &signal_);
}

}  // namespace rastersim
