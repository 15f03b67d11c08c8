#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/core/units.h"

namespace rastersim {

/// What to capture. The window and the scopes hold for both files.
struct waveform_options {
    std::string vcd;  ///< a name that ends in .fst is converted
    std::string timeline;
    std::vector<std::string> scopes;  ///< globs; all if there are none
    ps from = 0;
    ps to = never;
    std::optional<std::uint64_t> draw;
    std::optional<std::uint64_t> frame;

    bool is_enabled() const { return !vcd.empty() || !timeline.empty(); }
    bool is_narrowed() const { return !scopes.empty() || from != 0 || to != never || draw || frame; }
};

/// Reads a time such as "1.5ms", "200 us" or "0". Throws input_error.
ps parse_time(const std::string& text);

}  // namespace rastersim
