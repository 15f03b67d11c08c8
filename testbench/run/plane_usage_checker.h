#pragma once

#include <map>

#include "models/core/diagnostic.h"
#include "models/graphics/fragment/fragment_state.h"
#include "models/graphics/framebuffer/layout.h"
#include "models/protocol/attribute_stack.h"

namespace rastersim {

/// Finds draws that use bit planes which this machine lacks. The blocks skip that work, so the metrics would
/// flatter the machine. The findings depend on the machine, so they never enter the command stream.
class plane_usage_checker {
public:
    /// Both must outlive this.
    plane_usage_checker(const planes_config& planes, diagnostic_list& diagnostics)
        : layout_(planes), diagnostics_(diagnostics) {}

    void check(const command& cmd);

private:
    void check_fragment_state();
    void check_pixel_command(const command& cmd);
    void require_depth(std::string_view usage);
    void require_stencil(std::string_view usage);
    void require_planes(plane_set planes, std::string_view usage);
    void report(std::string_view code, std::string_view usage, std::string_view parameter, int value);

    frame_layout layout_;
    diagnostic_list& diagnostics_;
    attribute_stack<fragment_state> state_;
    std::map<word, window_spec> windows_;
    window_spec window_;
    bool is_state_checked_ = false;
};

}  // namespace rastersim
