#include "models/command/register_interface.h"

#include "models/command/word_access.h"
#include "models/core/blocking_transport.h"
#include "models/core/simulation.h"
#include "models/core/spawn.h"

namespace rastersim {
namespace {

constexpr register_spec fifo_port_spec = *find_register(static_cast<word>(register_id::fifo_port));

[[gnu::always_inline]] inline tlm::tlm_response_status check_register_access(
    const tlm::tlm_generic_payload& payload, const register_spec* spec) {
    if (const auto status = check_word_access(payload); status != tlm::TLM_OK_RESPONSE) return status;
    if (spec == nullptr) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    if (spec->access == (payload.is_read() ? register_access::write : register_access::read))
        return tlm::TLM_COMMAND_ERROR_RESPONSE;
    const word length = payload.get_data_length();
    const bool is_port = spec->id == register_id::fifo_port || spec->id == register_id::readback_port;
    const word width = std::min(length, payload.get_streaming_width());
    return spec->contains(payload.get_address() + width - 1) && (is_port || width == length)
               ? tlm::TLM_OK_RESPONSE
               : tlm::TLM_BURST_ERROR_RESPONSE;
}

/// Returns once all that the board does up to the end of `delay` has happened.
void reach_time(sc_core::sc_time& delay) {
    sc_core::wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
    simulation::current().settle(simulation::sampling_rank);
}

word get_high_word(std::uint64_t value) {
    return static_cast<word>(value >> 32);
}

}  // namespace

register_interface::register_interface(const sc_core::sc_module_name& name, const register_config& config,
                                       const command_config& commands, const planes_config& planes)
    : component(name, "bus"),
      commands_(commands),
      planes_(planes),
      timing_(config.timing),
      replies_(this, interrupts_, config.readback_words),
      port_("bus", config, commands.fifo_words, replies_, interrupts_),
      ring_(port_, interrupts_, config.timing.dma.burst_words) {
    socket.register_b_transport(this, &register_interface::b_transport);
    retrace.register_b_transport(this, &register_interface::accept_retrace);
    add_load("bus", readback_time_);
    spawn_method(
        [this] {
            ++retrace_count_;
            interrupts_.raise(interrupt_source::retrace);
        },
        &retraces_.default_event());
}

void register_interface::accept_retrace(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    retraces_.notify(delay);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

inline bool register_interface::write_fifo_port(const tlm::tlm_generic_payload& payload,
                                                sc_core::sc_time& delay) {
    if (ring_.owns_port()) [[unlikely]] {
        reach_time(delay);  // its last burst may end before the write starts
        if (ring_.owns_port()) return false;
    }
    const ps time = kernel_.after(delay);
    const command_port::lock held(port_);
    if (port_.is_ended()) return false;
    delay = kernel_.delay_until(port_.store_words(
        payload.get_data_ptr(), payload.get_data_length() / sizeof(word), std::max(time, kernel_.now())));
    return true;
}

void register_interface::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const bool is_fifo_port = fifo_port_spec.contains(payload.get_address());
    const register_spec* spec = is_fifo_port ? &fifo_port_spec : find_register(payload.get_address());
    tlm::tlm_response_status status = check_register_access(payload, spec);
    if (status == tlm::TLM_OK_RESPONSE &&
        !(is_fifo_port ? write_fifo_port(payload, delay) : access_register(*spec, payload, delay)))
        status = tlm::TLM_GENERIC_ERROR_RESPONSE;
    payload.set_response_status(status);
}

/// The access takes effect at its end.
bool register_interface::access_register(const register_spec& spec, tlm::tlm_generic_payload& payload,
                                         sc_core::sc_time& delay) {
    const word length = payload.get_data_length();
    const ps duration = timing_.get_duration(length / sizeof(word));
    reach_time(delay += to_sc_time(duration));
    ++access_count_;
    word value = 0;
    if (payload.is_write()) {
        std::memcpy(&value, payload.get_data_ptr(), sizeof value);
        const bool is_accepted = write_register(spec.id, value);
        sc_core::wait(sc_core::SC_ZERO_TIME);  // the interrupt line has its new value when the call returns
        return is_accepted;
    }
    if (spec.id == register_id::readback_port) {
        if (length / sizeof(word) > replies_.get_level()) return false;
        byte_count_ += length;
        readback_byte_count_ += length;
        readback_time_ += duration;
    }
    for (word done = 0; done < length; done += sizeof value) {
        value = read_register(spec.id, static_cast<word>(payload.get_address()) - spec.get_offset() + done);
        std::memcpy(payload.get_data_ptr() + done, &value, sizeof value);
    }
    return true;
}

bool register_interface::write_register(register_id id, word value) {
    switch (id) {
        case register_id::reset: {
            if (ring_.owns_port()) return false;
            const command_port::lock held(port_);
            if (!port_.is_ended()) port_.reset();
            [[fallthrough]];
        }
        case register_id::error_code: interrupts_.clear_error(); return true;
        case register_id::interrupt_status: interrupts_.clear(value); return true;
        case register_id::interrupt_enable: interrupts_.enable(value); return true;
        case register_id::ring_base_low: return ring_.set_base(ring_.get_base() >> 32 << 32 | value);
        case register_id::ring_base_high:
            return ring_.set_base(std::uint64_t{value} << 32 | static_cast<word>(ring_.get_base()));
        case register_id::ring_size: return ring_.set_size(value);
        case register_id::ring_enable: return ring_.set_enabled(value);
        case register_id::ring_write_offset: return ring_.set_write_offset(value);
        case register_id::counter_select: return counters_.select(value);
        default: return false;
    }
}

word register_interface::read_register(register_id id, word byte_index) {
    using namespace register_fields;
    switch (id) {
        case register_id::version: return register_map_version;
        case register_id::status: return read_status();
        case register_id::error_code: return static_cast<word>(interrupts_.get_error());
        case register_id::error_header: return interrupts_.get_error_header();
        case register_id::fence: return replies_.get_fence();
        case register_id::interrupt_status: return interrupts_.get_status();
        case register_id::interrupt_enable: return interrupts_.get_enabled();
        case register_id::fifo_level: return read_fifo_level();
        case register_id::fifo_capacity: return commands_.fifo_words;
        case register_id::fifo_high_water: return commands_.get_level(commands_.high_water);
        case register_id::readback_level: return replies_.get_level();
        case register_id::ring_base_low: return static_cast<word>(ring_.get_base());
        case register_id::ring_base_high: return get_high_word(ring_.get_base());
        case register_id::ring_size: return ring_.get_size();
        case register_id::ring_enable: return ring_.is_enabled();
        case register_id::ring_write_offset: return ring_.get_write_offset();
        case register_id::ring_read_offset: return ring_.get_read_offset();
        case register_id::frame_width: return planes_.width;
        case register_id::frame_height: return planes_.height;
        case register_id::color_planes:
            return planes_.red_bits << color_planes_red | planes_.green_bits << color_planes_green |
                   planes_.blue_bits << color_planes_blue | planes_.alpha_bits << color_planes_alpha |
                   (planes_.double_buffer == planes_config::buffering::split) << color_planes_split;
        case register_id::frame_count: return static_cast<word>(get_recorder().get_frame_count());
        case register_id::retrace_count: return retrace_count_;
        case register_id::counter_count: return counters_.get_count();
        case register_id::counter_select: return counters_.get_index();
        case register_id::counter_total_low: return static_cast<word>(counters_.get_sample().total);
        case register_id::counter_total_high: return get_high_word(counters_.get_sample().total);
        case register_id::counter_frame_low: return static_cast<word>(counters_.get_sample().last_frame);
        case register_id::counter_frame_high: return get_high_word(counters_.get_sample().last_frame);
        case register_id::counter_name: {
            const std::string& name = counters_.get_name();
            word letters = 0;
            if (byte_index < name.size())
                name.copy(reinterpret_cast<char*>(&letters), sizeof letters, byte_index);
            return letters;
        }
        case register_id::readback_port: return replies_.pop_word();
        case register_id::reset:
        case register_id::fifo_port: break;
    }
    return 0;
}

word register_interface::read_status() {
    using namespace register_fields;
    return (port_.is_busy() || ring_.is_busy()) << status_busy |
           (read_fifo_level() == 0) << status_fifo_empty | ring_.is_busy() << status_ring_busy |
           (replies_.get_level() > 0) << status_readback_ready |
           (interrupts_.get_error() != port_error::none) << status_error |
           port_.is_ended() << status_stream_ended;
}

word register_interface::read_fifo_level() {
    word level = 0;
    transport_and_wait(fifo_level, tlm::TLM_READ_COMMAND, 0, &level, sizeof level);
    return level;
}

}  // namespace rastersim
