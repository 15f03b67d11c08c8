#include "models/host/bus.h"

#include <utility>

#include "models/core/link.h"
#include "models/host/dma_rules.h"

namespace rastersim {

bus::bus(const sc_core::sc_module_name& name, const bus_config& config, transfer_mode mode,
         bool is_geometry_on_host)
    : block(name, "bus"),
      config_(config),
      dma_(config.get_dma_timing()),
      store_time_(config.get_store_time()),
      mode_(mode),
      draws_(is_geometry_on_host) {
    from_host.bind(*this);
    to_fifo.bind(*this);
}

void bus::run() {
    suspend(stream_ended_, stage_state::starved, from_host);
}

inline void bus::carry(const command& next, word words) {
    if (is_sent_by_dma(mode_, next.code, words)) {
        work(dma_clocks(next, words) * dma_.clock_period);
    } else {
        if (words > 0) left_in_burst_ = 0;
        stores_ += words;
        bytes_ += 4ULL * words;
        work(words * store_time_);
    }
    if (next.code == op::host_transfer) mode_ = get_transfer_mode(next);
}

[[gnu::always_inline]] inline void bus::delivered(op code, const sc_core::sc_time& delay) {
    stall_until(kernel_.after(delay), stage_state::blocked);
    expect(stage_state::starved);
    if (code == op::swap_buffers) end_frame();
    if (code == op::end_of_stream) stream_ended_.notify();
}

tlm::tlm_sync_enum bus::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                        sc_core::sc_time& delay) {
    if (phase != tlm::BEGIN_REQ) return to_fifo->nb_transport_fw(payload, phase, delay);
    const command next{static_cast<op>(payload.get_address()), payload.get_data_length() / 4,
                       reinterpret_cast<const word*>(payload.get_data_ptr())};
    stall_until(kernel_.after(delay), stage_state::starved);
    if (const auto mark = draws_.find_draw(next)) begin_draw(mark->number, mark->is_partial != 0);
    carry(next, get_weight(payload));
    const sc_core::sc_time offered = std::exchange(delay, kernel_.delay_until(now()));

    tlm::tlm_sync_enum status = tlm::TLM_COMPLETED;
    if (next.code == op::host_dma) {
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    } else {
        status = to_fifo->nb_transport_fw(payload, phase, delay);
    }
    status == tlm::TLM_COMPLETED ? delivered(next.code, delay) : expect(stage_state::blocked);
    if (status == tlm::TLM_ACCEPTED) delay = offered;
    return status;
}

tlm::tlm_sync_enum bus::nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                        sc_core::sc_time& delay) {
    if (phase == tlm::BEGIN_RESP) delivered(static_cast<op>(payload.get_address()), delay);
    return from_host->nb_transport_bw(payload, phase, delay);
}

std::uint64_t bus::dma_clocks(const command& next, word words) {
    if (next.code == op::host_dma) {
        words = next.u(0);
        bytes_to_host_ += 4ULL * words;
        const bool continues = next.u(1) != 0;
        if (!continues) left_in_burst_ = 0;
    } else if (mode_ == transfer_mode::burst_dma) {
        words += count_dma_code_words(mode_, next);
    } else if (next.code != op::data) {
        std::uint64_t clocks = 0;
        for_each_command(get_vertex_run(next), [&](const command& part) {
            left_in_burst_ = 0;
            clocks += burst_clocks(get_fifo_words(part));
        });
        return clocks;
    }
    return burst_clocks(words);
}

std::uint64_t bus::burst_clocks(word words) {
    const word burst = config_.burst_words;
    const word starts = words > left_in_burst_ ? divide_up(words - left_in_burst_, burst) : 0;
    left_in_burst_ += starts * burst - words;
    dma_starts_ += starts;
    bytes_ += 4ULL * words;
    return std::uint64_t{starts} * config_.dma_start_clocks + dma_.get_data_clocks(words);
}

void bus::report(run_record& record) const {
    block::report(record);
    record.ratings["bus.peak_bytes_per_second"] = config_.clock_mhz * 1e6 * config_.width_bits / 8;
}

}  // namespace rastersim
