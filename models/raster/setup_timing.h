#pragma once

#include <array>
#include <utility>

#include "models/protocol/packets.h"
#include "models/raster/raster_config.h"
#include "models/raster/texture/texture_config.h"

namespace rastersim {

/// How long a primitive's set-up takes, by its kind and attributes.
class setup_timing {
public:
    setup_timing() = default;
    setup_timing(const raster_config& raster, const texture_config& texture) {
        const ps clock = get_period(raster.clock_mhz);
        const int correction = raster.subpixel_correction ? raster.subpixel_clocks.get() : 0;
        by_kind_ = {raster.line_setup_clocks * clock, raster.line_setup_clocks * clock,
                    (raster.setup_clocks + correction) * clock};
        gouraud_ = raster.gouraud_setup_clocks * clock;
        texture_ = texture.setup_clocks * clock;
    }

    ps get_time(const primitive& shape) const {
        return by_kind_[std::to_underlying(shape.kind)] + shape.smooth * gouraud_ + shape.textured * texture_;
    }

private:
    std::array<ps, 3> by_kind_{};
    ps gouraud_ = 0;
    ps texture_ = 0;
};

}  // namespace rastersim
