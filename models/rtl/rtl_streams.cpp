#include "models/rtl/rtl_streams.h"

#include <format>

#include "models/core/blocking_transport.h"
#include "models/core/message.h"
#include "models/core/simulation.h"

namespace rastersim {
namespace {

constexpr const char* stream_pin_rule =
    "valid and ready must be connected, and data must be whole 32-bit words";
/// Far above the largest message, so that a `last` that never rises does not fill the memory.
constexpr std::size_t max_message_bytes = std::size_t{1} << 28;

bool are_usable(const stream_pins& pins) {
    return pins.valid.is_connected() && pins.ready.is_connected() &&
           pins.data.get_bytes().size() % sizeof(word) == 0;
}

}  // namespace

stream_input::stream_input(rtl_module* owner, const char* name, const stream_pins& pins)
    : rtl_channel(owner), socket(name), pins_(pins) {
    require_pins(are_usable(pins), name, stream_pin_rule);
    socket.register_b_transport(this, &stream_input::b_transport);
}

void stream_input::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    if (!validate_message(payload, {})) return;
    const std::size_t bytes =
        pins_.data.is_connected() ? payload.get_data_length() / sizeof(word) * sizeof(word) : 0;
    if (bytes > pins_.data.get_bytes().size() && !pins_.last.is_connected())
        return payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
    if (delay != sc_core::SC_ZERO_TIME) sc_core::wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
    while (message_ != nullptr) sc_core::wait(accepted_);
    message_ = &payload;
    unsent_ = {payload.get_data_ptr(), bytes};
    wake_owner();
    sc_core::wait(accepted_);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

void stream_input::drive_inputs() {
    pins_.valid.set_value(message_ != nullptr);
    if (message_ == nullptr) return;
    const std::size_t beat_bytes = std::min(unsent_.size(), pins_.data.get_bytes().size());
    pins_.data.set_bytes(unsent_);
    pins_.tag.set_value(message_->get_address());
    pins_.word_count.set_value(beat_bytes / sizeof(word));
    pins_.last.set_value(beat_bytes == unsent_.size());
}

bool stream_input::transfer() {
    if (!is_valid() || pins_.ready.get_value() == 0) return false;
    unsent_ = unsent_.subspan(std::min(unsent_.size(), pins_.data.get_bytes().size()));
    if (unsent_.empty()) {
        message_ = nullptr;
        accepted_.notify();
    }
    return true;
}

stream_output::stream_output(rtl_module* owner, const char* name, const stream_pins& pins, word default_tag)
    : rtl_channel(owner), socket(name), pins_(pins), tag_(default_tag) {
    require_pins(are_usable(pins), name, stream_pin_rule);
    simulation::current().on(completed_, [this] { send_message(); });
}

bool stream_output::transfer() {
    if (!is_valid() || pins_.ready.get_value() == 0) return false;
    const std::span<const byte> data = pins_.data.get_bytes();
    const std::size_t max_word_count = data.size() / sizeof(word);
    const std::uint64_t word_count = pins_.word_count.get_value(max_word_count);
    if (word_count > max_word_count) {
        throw std::runtime_error(std::format("{}: word_count must be at most {}, got {}", socket.name(),
                                             max_word_count, word_count));
    }
    if (message_.size() > max_message_bytes)
        throw std::runtime_error(
            std::format("{}: last has been low for {} bytes", socket.name(), message_.size()));
    message_.append_range(data.first(word_count * sizeof(word)));
    tag_ = static_cast<word>(pins_.tag.get_value(tag_));
    is_sending_ = pins_.last.get_value(1) != 0;
    if (is_sending_) completed_.notify();
    return true;
}

void stream_output::send_message() {
    const std::size_t word_count = message_.size() / sizeof(word);
    if (message_.empty()) message_.push_back(0);
    const auto status =
        transport_and_wait(socket, tlm::TLM_WRITE_COMMAND, tag_, message_.data(), message_.size());
    if (status != tlm::TLM_OK_RESPONSE) {
        throw std::runtime_error(std::format("{}: {} for the message with tag {} and {} words", socket.name(),
                                             get_status_name(status), tag_, word_count));
    }
    message_.clear();
    is_sending_ = false;
    wake_owner();
}

}  // namespace rastersim
