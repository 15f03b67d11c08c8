#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/core/run_record.h"

namespace rastersim {

/// Why fewer pixels are written than the raster engines could iterate. All are in pixels a second, and the
/// peak less the losses is the written rate.
struct fill_waterfall {
    struct loss {
        std::string cause;
        double rate = 0;  ///< negative for a gain
    };
    double peak = 0;
    std::vector<loss> losses;
    double written = 0;
};

/// Nothing for a machine without a peak fill rating.
std::optional<fill_waterfall> get_fill_waterfall(const run_record& record);

}  // namespace rastersim
