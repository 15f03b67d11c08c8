#pragma once

#include "models/command/command_config.h"
#include "models/command/vertex_fetch_config.h"
#include "models/core/machine_config.h"
#include "models/display/display_config.h"
#include "models/geometry/geometry_config.h"
#include "models/graphics/framebuffer/planes_config.h"
#include "models/graphics/framebuffer/tiling_config.h"
#include "models/host/cpu_config.h"
#include "models/host/host_config.h"
#include "models/raster/raster_config.h"
#include "models/raster/texture/texture_config.h"
#include "models/zbuffer/segment_config.h"
#include "platform/energy_config.h"
#include "platform/memory_map.h"

namespace rastersim {

/// Every parameter of a graphics pipeline. The defaults are the XZ's.
struct pipeline_config : machine_config {
    pipeline_config();

    host_config host;
    cpu_config cpu;
    bus_config bus;
    command_config command;
    vertex_fetch_config vertex_fetch;
    geometry_config geometry;
    raster_config raster;
    tiling_config tiling;
    texture_config texture;
    planes_config planes;
    memories_config memories;
    display_config display;
    energy_config energy;

    const char* kind() const override { return "pipeline"; }
    std::vector<const parameter_group*> groups() const override;
    segment_config get_segment_config() const {
        return {raster.keeps_segments(), raster.hierarchical_z,
                raster.depth_compression && planes.depth_bits > 0, planes.width, planes.height};
    }
    /// The list buffers in the card's memory.
    std::uint64_t get_card_list_bytes() const {
        return raster.is_tiled() && !tiling.is_on_host() ? tiling.get_list_bytes() : 0;
    }
    /// A host that does the geometry needs the vertices itself.
    word get_vertex_memory_bytes() const {
        return geometry.is_on_host() ? 0 : 1024 * vertex_fetch.memory_kib;
    }
    /// The streams that leave geometry: one for each raster engine, or one for a binner or router.
    int get_stream_count() const {
        return get_card_list_bytes() > 0 || raster.routes_primitives() ? 1 : raster.engines.get();
    }
    bool has_cpu_traffic() const { return is_shared(memories, memory_role::color) && cpu.has_traffic(); }
    bool has_shared_dma() const {
        return is_shared(memories, memory_role::color) && cpu.dma_from_shared_memory;
    }
    memory_map get_memory_map() const;
    void check() const override;
    void apply_override(std::string_view key, std::string_view value) override;
    inactive_parameters find_inactive() const override;
};

}  // namespace rastersim
