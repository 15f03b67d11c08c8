#pragma once

#include "models/core/stepwise_block.h"
#include "models/protocol/command_links.h"
#include "models/raster/setup_timing.h"

namespace rastersim {

/// Sets up a raster engine's primitives while the engine draws earlier ones.
class setup_stage : public stepwise_block {
public:
    setup_stage(const sc_core::sc_module_name& name, const raster_config& raster,
                const texture_config& texture);
    const char* kind() const override { return "setup_stage"; }

    link_in packets;
    link_out to_raster{this, "raster"};

private:
    bool step() override;

    setup_timing timing_;
};

}  // namespace rastersim
