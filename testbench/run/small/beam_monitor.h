#pragma once

#include <tlm_utils/simple_target_socket.h>

#include "models/core/rgb_image.h"
#include "models/small/vector/beam.h"

namespace rastersim {

/// An XY monitor. Where strokes cross, each gun shows the brighter.
class beam_monitor : public sc_core::sc_module {
public:
    beam_monitor(const sc_core::sc_module_name& name, int screen_pixels);

    /// Takes writes of one `beam_stroke` each.
    tlm_utils::simple_target_socket<beam_monitor> socket{"socket"};

    /// Makes the strokes since the last call the image.
    void develop();
    const rgb_image& screen() const { return screen_; }
    word crc32() const { return crc32_; }
    void write_svg(std::ostream& out) const;

private:
    void take_stroke(tlm::tlm_generic_payload& payload, sc_core::sc_time&);
    void plot(const beam_stroke& stroke);

    std::vector<beam_stroke> arriving_;
    std::vector<beam_stroke> shown_;
    rgb_image screen_;
    word crc32_;
};

}  // namespace rastersim
