#pragma once

#include <memory>

#include "models/core/wiring.h"
#include "models/memory/banked_memory.h"
#include "models/memory/cache.h"
#include "models/zbuffer/depth_segments.h"

namespace rastersim {

struct zbuffer_config {
    segment_config segments;
    const cache_config& cache;
    const memory_config& memory;
    std::uint64_t bytes;
    std::uint64_t bank_bytes;
    int channel;    ///< the raster engine whose pixels it holds
    bool is_dense;  ///< most of its rows will be used
};

/// The depth storage of one raster engine: hierarchical Z, fast clear and compression, then a cache, then the
/// memory. Each of the three that the design lacks is left out of the path.
class zbuffer_memory : public sc_core::sc_module {
public:
    /// With an `external_memory`, such as the shared one, it has no memory of its own.
    zbuffer_memory(const sc_core::sc_module_name& name, const zbuffer_config& config,
                   any_target_socket* external_memory, const socket_binder& bind);

    const char* kind() const override { return "zbuffer_memory"; }
    any_target_socket& get_input() const { return *input_; }

private:
    depth_segments segments_;
    std::unique_ptr<cache> cache_;
    std::unique_ptr<banked_memory> memory_;
    any_target_socket* input_;
};

}  // namespace rastersim
