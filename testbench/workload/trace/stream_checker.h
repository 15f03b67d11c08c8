#pragma once

#include <bitset>

#include "models/graphics/framebuffer/window.h"
#include "models/protocol/command_table.h"
#include "models/protocol/vertex_run.h"

namespace rastersim {

/// Throws input_error for a stream that no machine with these planes can run: malformed commands, commands
/// on the wrong side of begin/end, and windows that do not fit.
class stream_checker {
public:
    explicit stream_checker(const planes_config& planes) : planes_(planes) {}

    /// Returns whether `cmd` is a vertex or one of its attributes, inside begin/end.
    bool check(const command& cmd) {
        if (in_primitive_ && belongs_to_vertex(cmd.code) && cmd.size <= longest_attribute &&
            heads_.has(get_head(cmd)))
            return true;
        check_other(cmd);
        return false;
    }
    void check_end() const;

    bool is_in_primitive() const { return in_primitive_; }

private:
    void check_other(const command& cmd);
    void check_window(const command& cmd);

    const planes_config& planes_;
    const vertex_heads& heads_ = vertex_heads::all();
    bool in_primitive_ = false;
    bool has_window_ = false;
    std::bitset<window_spec::max_windows> open_windows_;
};

}  // namespace rastersim
