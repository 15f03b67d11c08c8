#pragma once

#include <deque>

#include "platform/memory_system.h"
#include "platform/stage_adapters.h"
#include "platform/stage_endpoints.h"

namespace rastersim {

/// A user's stage with its monitor and adapters. It presents the same endpoints as the built-in stage.
class replaced_stage : public stage_monitor {
protected:
    using stage_monitor::stage_monitor;

    std::deque<input_adapter> inputs_;
    std::deque<output_adapter> outputs_;
    std::deque<memory_adapter> memories_;
    std::unique_ptr<sc_core::sc_module> stage_;
};

struct replaced_geometry : replaced_stage {
    replaced_geometry(const sc_core::sc_module_name& name, const pipeline_config& config,
                      const stage_factories& factories);
    geometry_endpoints get_endpoints();
};

struct replaced_raster : replaced_stage {
    replaced_raster(const sc_core::sc_module_name& name, const pipeline_config& config,
                    const stage_factories& factories, int engine, const memory_system& memories);
    raster_endpoints get_endpoints();
};

struct replaced_traversal : replaced_stage {
    replaced_traversal(const sc_core::sc_module_name& name, const pipeline_config& config,
                       const stage_factories& factories, int engine);
    tlm::tlm_target_socket<>& get_input() { return inputs_[0].socket; }
    tlm::tlm_initiator_socket<>& get_output() { return outputs_[0].output.socket; }
};

struct replaced_display : replaced_stage {
    replaced_display(const sc_core::sc_module_name& name, const pipeline_config& config,
                     const stage_factories& factories, const memory_system& memories);
    display_endpoints get_endpoints();
};

}  // namespace rastersim
