#include "models/command/frame_buffer_aperture.h"

#include "models/command/word_access.h"

namespace rastersim {

frame_buffer_aperture::frame_buffer_aperture(const sc_core::sc_module_name& name, const frame_layout& layout,
                                             raster_split split, const access_timing& timing,
                                             bool is_writable)
    : block(name, "aperture", frame_cut::by_time),
      width_(layout.planes().width),
      height_(layout.planes().height),
      split_(split),
      timing_(timing),
      is_writable_(is_writable) {
    socket.bind(*this);
    for (int buffer = 0; buffer < 3; ++buffer)
        surfaces_.push_back(layout.color(window_spec(), buffer).buffer);
    if (layout.overlay().buffer.pixel_bytes > 0) surfaces_.push_back(layout.overlay().buffer);
    for (int i = 0; i < split.engines; ++i)
        memories.emplace_back(this, get_instance_name("memory", i).c_str(), 1);
}

void frame_buffer_aperture::run() {
    for (;;) {
        while (requests_.empty())
            suspend_for_user(requests_.get_arrival_event(), stage_state::starved, socket);
        const request_queue::request request = requests_.pop();
        tlm::tlm_generic_payload& payload = *request.payload;
        stall_until(std::max(request.time, kernel_time()), stage_state::starved);
        payload.set_response_status(check_access(payload));
        if (payload.is_response_ok()) {
            const word pixel_count = payload.get_data_length() / sizeof(word);
            work(timing_.get_duration(pixel_count));
            synchronize();  // the counters are cut at the kernel's time
            (payload.is_read() ? read_pixel_count_ : written_pixel_count_) += pixel_count;
            copy_pixels(payload);
        }
        requests_.respond(request, now(), now());
    }
}

tlm::tlm_response_status frame_buffer_aperture::check_access(const tlm::tlm_generic_payload& payload) const {
    if (const auto status = check_word_access(payload); status != tlm::TLM_OK_RESPONSE) return status;
    if (payload.is_write() && !is_writable_) return tlm::TLM_COMMAND_ERROR_RESPONSE;
    if (payload.get_streaming_width() < payload.get_data_length()) return tlm::TLM_BURST_ERROR_RESPONSE;
    const std::uint64_t size = surfaces_.size() * height_ * width_ * sizeof(word);
    return payload.get_address() < size && payload.get_data_length() <= size - payload.get_address()
               ? tlm::TLM_OK_RESPONSE
               : tlm::TLM_ADDRESS_ERROR_RESPONSE;
}

void frame_buffer_aperture::copy_pixels(tlm::tlm_generic_payload& payload) {
    const word pixel_count = payload.get_data_length() / sizeof(word);
    if (payload.is_read()) std::fill_n(payload.get_data_ptr(), payload.get_data_length(), 0);
    for (word done = 0, count = 0; done < pixel_count; done += count) {
        const std::uint64_t index = payload.get_address() / sizeof(word) + done;
        const auto x = static_cast<int>(index % width_);
        const auto row = static_cast<int>(index / width_ % height_);
        const surface& buffer = surfaces_[index / width_ / height_];
        count = std::min<word>(pixel_count - done,
                               std::min({width_ - x, buffer.run_from(x), split_.run_from(x)}));

        memory_port& memory = memories[split_.owner(x, row)];
        byte* const words = payload.get_data_ptr() + done * sizeof(word);
        const word size = buffer.pixel_bytes;
        stored_.resize(std::size_t{count} * size);
        if (payload.is_write()) {
            for (std::size_t i = 0; i < count; ++i)
                std::copy_n(words + i * sizeof(word), size, &stored_[i * size]);
            memory.finish(memory.write(buffer.address(x, row), stored_.data(), count * size));
        } else {
            memory.finish(memory.read(buffer.address(x, row), stored_.data(), count * size));
            for (std::size_t i = 0; i < count; ++i)
                std::copy_n(&stored_[i * size], size, words + i * sizeof(word));
        }
    }
}

}  // namespace rastersim
