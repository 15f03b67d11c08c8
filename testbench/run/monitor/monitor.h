#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <functional>

#include "models/core/rgb_image.h"
#include "models/display/video_bus.h"

namespace rastersim {

/// Listens on a video bus. The screen of a frame is the first image that starts after the frame has ended.
class monitor : public sc_core::sc_module {
public:
    enum class capture { nothing, last_frame, every_frame };
    static capture capture_for(bool images, bool every_screen) {
        return !images ? capture::nothing : every_screen ? capture::every_frame : capture::last_frame;
    }
    using screen_handler = std::function<void(std::size_t frame, const rgb_image& screen)>;

    monitor(const sc_core::sc_module_name& name, capture policy, screen_handler on_screen);

    tlm_utils::simple_target_socket<monitor> socket{"socket"};

private:
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    bool take_line(const tlm::tlm_generic_payload& payload);

    capture policy_;
    screen_handler on_screen_;
    std::size_t frames_shown_ = 0;
    bool capturing_ = false;
    rgb_image screen_;
};

}  // namespace rastersim
