#pragma once

#include <tlm>

#include "models/core/block.h"
#include "models/host/host_config.h"
#include "models/protocol/command_stream.h"

namespace rastersim {

/// The bus from host to FIFO. It is an interconnect: it adds its time to each transaction as that passes
/// through, so its own thread has nothing to do.
class bus : public block, tlm::tlm_fw_transport_if<>, tlm::tlm_bw_transport_if<> {
public:
    bus(const sc_core::sc_module_name& name, const bus_config& config, transfer_mode mode,
        bool is_geometry_on_host);

    tlm::tlm_target_socket<> from_host{"from_host"};
    tlm::tlm_initiator_socket<> to_fifo{"to_fifo"};

    void report(run_record& record) const override;

private:
    void run() override;
    void carry(const command& next, word words);
    std::uint64_t dma_clocks(const command& next, word words);
    std::uint64_t burst_clocks(word words);
    void delivered(op code, const sc_core::sc_time& delay);

    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time&) override {
        payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
    }
    bool get_direct_mem_ptr(tlm::tlm_generic_payload&, tlm::tlm_dmi&) override { return false; }
    unsigned transport_dbg(tlm::tlm_generic_payload& payload) override {
        return to_fifo->transport_dbg(payload);
    }
    void invalidate_direct_mem_ptr(sc_dt::uint64, sc_dt::uint64) override {}

    const bus_config& config_;
    kernel_clock kernel_;
    dma_timing dma_;
    ps store_time_;
    transfer_mode mode_;
    draw_counter draws_;
    word left_in_burst_ = 0;
    sc_core::sc_event stream_ended_;

    counter bytes_{this, "bytes", "Bytes moved, in both directions"};
    counter bytes_to_host_{this, "bytes_to_host", "Bytes of replies and read-back"};
    counter stores_{this, "stores", "Single-word stores"};
    counter dma_starts_{this, "dma_starts", "DMA transfers started"};
};

}  // namespace rastersim
