#pragma once

#include <deque>

#include "models/command/register_config.h"
#include "models/core/memory_port.h"
#include "models/core/request_queue.h"
#include "models/graphics/framebuffer/layout.h"
#include "models/graphics/framebuffer/raster_split.h"

namespace rastersim {

/// Shows a CPU the colour buffers and the overlay planes as linear arrays with a word for each pixel,
/// whatever their tiling and their split between engines. Its accesses go through the memories' arbiters.
class frame_buffer_aperture : public block, tlm::tlm_fw_transport_if<> {
public:
    frame_buffer_aperture(const sc_core::sc_module_name& name, const frame_layout& layout, raster_split split,
                          const access_timing& timing, bool is_writable);

    tlm::tlm_target_socket<> socket{"socket"};
    /// To the colour memory of each raster engine.
    std::deque<memory_port> memories;

private:
    void run() override;
    tlm::tlm_response_status check_access(const tlm::tlm_generic_payload& payload) const;
    void copy_pixels(tlm::tlm_generic_payload& payload);

    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
        return requests_.nb_transport_fw(payload, phase, delay);
    }
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
        requests_.b_transport(payload, delay);
    }
    bool get_direct_mem_ptr(tlm::tlm_generic_payload&, tlm::tlm_dmi&) override { return false; }
    unsigned transport_dbg(tlm::tlm_generic_payload&) override { return 0; }

    std::vector<surface> surfaces_;
    int width_;
    int height_;
    raster_split split_;
    access_timing timing_;
    bool is_writable_;
    request_queue requests_{socket};
    std::vector<byte> stored_;

    counter read_pixel_count_{this, "pixels_read", "Pixels read through the aperture"};
    counter written_pixel_count_{this, "pixels_written", "Pixels written through the aperture"};
};

}  // namespace rastersim
