#pragma once

#include <deque>
#include <vector>

#include "models/binning/primitive_locator.h"
#include "models/core/stepwise_block.h"
#include "models/graphics/framebuffer/raster_split.h"
#include "models/protocol/command_links.h"

namespace rastersim {

/// Sends each primitive to the raster engines that own a pixel of its bounding box, and all else to every
/// engine. It takes no time of its own.
class primitive_router : public stepwise_block {
public:
    primitive_router(const sc_core::sc_module_name& name, raster_split split);
    const char* kind() const override { return "primitive_router"; }

    link_in packets;
    raster_links outputs;

private:
    bool step() override;
    void route(const command& packet);
    void send_draw_mark(int engine);

    raster_split split_;
    primitive_locator locator_;
    draw_mark draw_{};
    std::uint64_t unmarked_engines_ = 0;  ///< a bit for each that has not been sent `draw_`
    counter deliveries_{this, "deliveries", "Primitives sent, counted once for each engine that gets them"};
};

}  // namespace rastersim
