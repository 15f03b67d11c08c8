#pragma once

#include <gtest/gtest.h>

#include "tests/pipeline/board.h"

namespace rastersim {

/// Runs a test once for each `raster.architecture`.
class architecture_test : public testing::TestWithParam<std::string> {
public:
    static auto list_architectures() { return testing::Values("immediate", "tiled", "deferred"); }

protected:
    static bool is_tiled() { return GetParam() != "immediate"; }

    /// On `generic`, whose colours and depths have 4 bytes each.
    static board_run run_trace(const std::string& trace, std::vector<std::string> overrides = {}) {
        overrides.insert(overrides.begin(), {"raster.architecture=" + GetParam(), "planes.width_pixels=256",
                                             "planes.height_pixels=128", "planes.overlay_bits=0",
                                             "planes.clip_id_bits=0", "display.mode=320x240_60"});
        return run_board({.trace = trace, .overrides = overrides, .machine = "generic"});
    }
};

}  // namespace rastersim
