#pragma once

#include <functional>
#include <memory>
#include <tlm>
#include <vector>

#include "platform/pipeline_config.h"

namespace rastersim {

// The sockets that the board offers to a stage of yours. docs/own-models.md says what passes through each.

/// Sends the stage one message at a time, by blocking transport. Return when the stage can take the next.
using stage_input = tlm::tlm_initiator_socket<>;
/// Takes blocking and non-blocking transport. It may stay unbound.
using stage_output =
    tlm::tlm_target_socket<32, tlm::tlm_base_protocol_types, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;

struct geometry_ports {
    const pipeline_config& config;
    stage_input& input;
    std::vector<stage_output*> raster;  ///< every engine takes every message
    stage_output& replies;
};

struct raster_ports {
    const pipeline_config& config;
    int engine;
    stage_input& input;
    stage_output& sequencer;
    stage_input& releases;
    stage_output& color_memory;
    stage_output& depth_memory;
    stage_output& texture_memory;
    std::uint64_t texture_base;  ///< the first address of this engine's `memory.texture_size_kib`
};

struct traversal_ports {
    const pipeline_config& config;
    int engine;
    stage_input& input;
    stage_output& spans;
};

struct display_ports {
    const pipeline_config& config;
    stage_input& input;
    stage_output& responses;
    std::vector<stage_output*> color_memory;  ///< for the pixels of each raster engine
};

/// Each factory that is set replaces a stage. It builds a module, binds it to the ports, and returns it for
/// the board to own.
struct stage_factories {
    template <class Ports>
    using factory = std::function<std::unique_ptr<sc_core::sc_module>(const Ports&)>;

    factory<geometry_ports> geometry;
    factory<raster_ports> raster;
    factory<traversal_ports> traversal;
    factory<display_ports> display;
};

}  // namespace rastersim
