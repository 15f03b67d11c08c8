#pragma once

#include "models/memory/memory_config.h"

namespace rastersim {

struct cache_config : parameter_group {
    explicit cache_config(const char* name) : parameter_group(name) {}

    parameter<int> size_bytes{this, "size_bytes", 0, power_of_two(0, 1 << 24),
                              "Capacity for each raster engine; 0 for no cache"};
    parameter<int> ways{this, "ways", 4, power_of_two(1, 64),
                        "Lines in a set; the least recently used leaves"};
    parameter<int> line_bytes{this, "line_bytes", 64, power_of_two(4, 4096), "Length of a line"};
    parameter<double> hit_ns{this, "hit_ns", 0, between(0, 1000),
                             "Time for each line that an access touches"};

    void check() const;

    void find_inactive(inactive_parameters& inactive) const override {
        inactive.require(size_bytes > 0, size_bytes.key() + " above 0", {&ways, &line_bytes, &hit_ns});
    }
};

struct memory_organization_config : parameter_group {
    memory_organization_config() : parameter_group("memory") {}

    enum class sharing { separate, shared, shared_frame_buffer };
    enum class rule { fixed_priority, round_robin, display_first };

    choice<sharing> organization{
        this, "organization", sharing::separate, "separate shared shared_frame_buffer",
        "A memory each for colour, depth and textures; one for all; or one for colour and depth"};
    choice<rule> arbitration{this, "arbitration", rule::display_first,
                             "fixed_priority round_robin display_first",
                             "Which waiting client gets a memory; fixed priority puts the display last"};
    parameter<int> texture_kib{this, "texture_size_kib", 131072, between(1, 1 << 20),
                               "Room for each raster engine's textures"};
};

/// All the memories of a pipeline. The defaults are the XZ's.
struct memories_config {
    memory_organization_config memory;
    memory_config color_memory{"color_memory", memory_kind::vram, 24, 5};
    memory_config depth_memory{"depth_memory", memory_kind::dram, 24, 10};
    memory_config texture_memory{"texture_memory", memory_kind::dram, 32, 4};
    memory_config shared_memory{"shared_memory", memory_kind::sdram, 64, 1};
    cache_config depth_cache{"depth_cache"};
    cache_config color_cache{"color_cache"};
    cache_config texture_cache{"texture_cache"};

    std::vector<const parameter_group*> groups() const;
    void check() const;
};

}  // namespace rastersim
