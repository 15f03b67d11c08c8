#include "models/memory/memory_client.h"

#include <cstring>
#include <utility>

namespace rastersim {
namespace {

void copy_enabled_bytes(const tlm::tlm_generic_payload& payload, byte* cells) {
    byte* const to = payload.is_write() ? cells : payload.get_data_ptr();
    const byte* const from = payload.is_write() ? payload.get_data_ptr() : cells;
    for (word i = 0; i < payload.get_data_length(); ++i) {
        if (payload.get_byte_enable_ptr()[i % payload.get_byte_enable_length()] == TLM_BYTE_ENABLED)
            to[i] = from[i];
    }
}

tlm::tlm_response_status check_request(const tlm::tlm_generic_payload& payload, const storage& contents) {
    const word bytes = payload.get_data_length();
    if (!contents.holds(payload.get_address(), bytes)) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    if (bytes == 0 || bytes > payload.get_streaming_width()) return tlm::TLM_BURST_ERROR_RESPONSE;
    if (payload.get_byte_enable_ptr() != nullptr && payload.get_byte_enable_length() == 0)
        return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
    return tlm::TLM_OK_RESPONSE;
}

}  // namespace

memory_client::memory_client(const sc_core::sc_module_name& name, memory_controller& controller,
                             const std::string& label, std::size_t index)
    : component(name, controller.owner.key() + "." + label),
      controller_(controller),
      scheduler_(controller.get_scheduler()),
      index_(index),
      block_columns_(scheduler_.get_device().block_columns) {
    socket.bind(*this);
}

memory_cycle memory_client::get_cycle(access_hint hint, bool is_write_command) const {
    const memory_device& device = scheduler_.get_device();
    const bool is_scan_out = hint == access_hint::scan_out || hint == access_hint::uncaptured_scan_out;
    if (!is_write_command)
        return device.is_video && is_scan_out ? memory_cycle::transfer : memory_cycle::read;
    if (hint == access_hint::read_modify_write && device.modify_cycle > 0) return memory_cycle::write_back;
    return hint == access_hint::block_write && block_columns_ > 1 ? memory_cycle::block_write
                                                                  : memory_cycle::write;
}

void memory_client::b_transport(payload_type& payload, sc_core::sc_time& delay) {
    if (external_) return external_->requests.b_transport(payload, delay);
    if (controller_.get_deferring_target() != nullptr)
        return payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);  // only a port's socket is left
    delay = kernel_.delay_until(serve(payload, kernel_.after(delay), get_access(payload)));
}

void memory_client::arbitrate_if_external() {
    if (has_block_) return;
    external_ = std::make_unique<external_client>(socket, controller_.client_arbiter,
                                                  [this](payload_type& payload, memory_access& access) {
                                                      return serve(payload, access.accepted, &access);
                                                  });
}

ps memory_client::serve(payload_type& payload, ps time, memory_access* stated) {
    payload.set_response_status(check_request(payload, controller_.contents));
    if (!payload.is_response_ok() || payload.get_command() == tlm::TLM_IGNORE_COMMAND) return time;
    memory_access unhinted;
    unhinted.requested = time;
    unhinted.useful_bytes = payload.get_data_length();
    memory_access& access = stated != nullptr ? *stated : unhinted;
    access.accepted = scheduler_.get_acceptance_time(time);
    update_interval(access.accepted);
    controller_.probes.show_client(access.accepted, index_);
    if (controller_.on_request)
        controller_.on_request(access.accepted, payload.is_write(), payload.get_address(),
                               payload.get_data_length());
    move_data(payload, access);
    return schedule(payload, access, get_cycle(access.hint, payload.is_write()));
}

void memory_client::move_data(const payload_type& payload, const memory_access& access) {
    if (access.hint == access_hint::no_data || access.hint == access_hint::uncaptured_scan_out) return;
    byte* const cells = controller_.contents.data() + payload.get_address();
    const word bytes = payload.get_data_length();
    if (payload.get_byte_enable_ptr() != nullptr) [[unlikely]] {
        copy_enabled_bytes(payload, cells);
    } else if (payload.is_read()) {
        std::memcpy(payload.get_data_ptr(), cells, bytes);
    } else if (access.kept_bits == nullptr) {
        std::memcpy(cells, payload.get_data_ptr(), bytes);
    } else {
        masked_bytes += bytes;
        controller_.contents.write_blocks(payload.get_address(), payload.get_data_ptr(), bytes,
                                          access.kept_bits);
    }
}

/// Adds the bytes since the last call to the interval that was current, and moves on to that of `time`.
void memory_client::start_interval(ps time) {
    const std::uint64_t moved =
        bytes_read.value() + bytes_written.value() - serial_bytes.value() - block_bytes.value();
    time -= origin_;
    bytes_over_time_.add(std::exchange(interval_time_, time), moved - std::exchange(binned_bytes_, moved));
    bytes_over_time_.add(time, 0);
    interval_end_ = origin_ + bytes_over_time_.end_of_bin(time);
}

void memory_client::update_counters() {
    start_interval(origin_ + interval_time_);
    page_misses += std::exchange(segment_counts_[0], 0);
    page_hits += std::exchange(segment_counts_[1], 0);
}

void memory_client::reset_statistics() {
    component::reset_statistics();
    origin_ = kernel_.now();
    interval_time_ = interval_end_ = 0;
}

unsigned memory_client::transport_dbg(payload_type& payload) {
    if (handshake* const connection = payload.get_extension<handshake>()) {
        has_block_ = true;
        connection->memory_arbiter = &controller_.client_arbiter;
        connection->deferring_memory = controller_.get_deferring_target();
        connection->host_address = reinterpret_cast<std::uintptr_t>(controller_.contents.data());
        connection->masks_writes = scheduler_.get_device().is_video;
    }
    storage& contents = controller_.contents;
    const std::uint64_t address = payload.get_address();
    if (address >= contents.size() || payload.get_data_length() == 0) return 0;
    const std::uint64_t bytes = std::min<std::uint64_t>(payload.get_data_length(), contents.size() - address);
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), contents.data() + address, bytes);
    if (payload.is_write()) std::memcpy(contents.data() + address, payload.get_data_ptr(), bytes);
    return static_cast<unsigned>(bytes);
}

/// Direct access would hide traffic from the counters.
bool memory_client::get_direct_mem_ptr(payload_type&, tlm::tlm_dmi& region) {
    region.init();
    region.allow_read_write();
    return false;
}

}  // namespace rastersim
