#include "models/graphics/framebuffer/planes_config.h"

#include <format>

#include "models/core/error.h"
#include "models/graphics/framebuffer/layout.h"

namespace rastersim {

void planes_config::check() const {
    if (!stencil_from_depth && depth_bits + stencil_bits > 32) {
        throw input_error(
            std::format("planes.depth_bits + planes.stencil_bits must be at most 32 when "
                        "planes.stencil_from_depth is false, got {} + {}",
                        depth_bits.get(), stencil_bits.get()));
    }
    if (triple_buffer && double_buffer == buffering::split)
        throw input_error(
            "planes.double_buffer must be separate when planes.triple_buffer is true, got split");
    const int multiple = addresses == addressing::tiled ? tile_width.get() : 16;
    stride.require(
        stride == 0 || (stride >= width && stride % multiple == 0),
        std::format("0, or a multiple of {} that is at least {} ({})", multiple, width.key(), width.get()));
    [[maybe_unused]] const frame_layout layout(*this);  // checks the placement
}

void planes_config::find_inactive(inactive_parameters& inactive) const {
    inactive.require(addresses == addressing::tiled, "planes.addresses=tiled", {&tile_width, &tile_height});
    inactive.require(stencil_bits > 0, "planes.stencil_bits above 0", {&stencil_from_depth});
    inactive.require(double_buffer == buffering::separate, "planes.double_buffer=separate",
                     {&back.address, &back.bank});
    inactive.require(has_depth_planes(), "planes.depth_bits above 0", {&depth.address, &depth.bank});
    for (const buffer_placement* buffer : {&front, &back, &depth, &texture})
        inactive.require(buffer->address < 0, buffer->address.key() + "=-1", {&buffer->bank});
}

}  // namespace rastersim
