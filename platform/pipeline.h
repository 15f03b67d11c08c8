#pragma once

#include <memory>
#include <vector>

#include "models/core/board_module.h"
#include "models/display/display_controller.h"
#include "models/memory/request_source.h"
#include "platform/memory_system.h"
#include "platform/pipeline_config.h"
#include "platform/stage_endpoints.h"
#include "platform/stage_factories.h"

namespace rastersim {

class command_fifo;
class cpu_traffic;
class sequencer;

/// A graphics board with its host. The configuration must outlive it.
class pipeline : public board_module {
public:
    /// With no `source` there is no host and no bus: bind an initiator to `fifo()`. Replies are then dropped.
    pipeline(const sc_core::sc_module_name& name, const pipeline_config& config, command_source* source,
             const wiring_hooks& hooks = {}, const stage_factories& stages = {});
    ~pipeline() override;

    tlm::tlm_target_socket<>& fifo();
    /// Throws std::logic_error if the display controller has been replaced.
    display_controller& display();
    /// Throws std::out_of_range if the board has no built-in shared memory.
    banked_memory& get_shared_memory() { return memories_.get_shared_memory(); }
    /// Supplies the contents of `cpu.trace`.
    void set_cpu_trace(std::vector<traced_request> requests);
    /// For a source with no window to show them in. `present` then gets an empty reply, in the same time.
    void present_no_pixels();
    /// After `present_no_pixels`, frames end with no checksum and an empty image.
    void skip_checksums();
    /// The built-in raster engines store arbitrary values in the colour buffers, and leave out the arithmetic
    /// that only colours need. No time or counter changes, provided that no command reads colours back.
    void skip_colors();

private:
    friend class register_board;

    /// Where the board's replies go. All are null if `register_board` binds them.
    struct host_endpoints {
        any_target_socket* raster_replies;
        any_target_socket* geometry_replies;
        tlm::tlm_initiator_socket<>* commands;
    };

    pipeline(const sc_core::sc_module_name& name, const pipeline_config& config, command_source* source,
             const wiring_hooks& hooks, const stage_factories& stages, bool has_registers);

    template <class Module, class... Arguments>
    Module& add_module(const std::string& name, Arguments&&... arguments) {
        auto added = std::make_unique<Module>(name.c_str(), std::forward<Arguments>(arguments)...);
        return static_cast<Module&>(*modules_.emplace_back(std::move(added)));
    }
    host_endpoints add_host(command_source* source, const socket_binder& bind, bool has_registers);
    geometry_endpoints add_geometry(const stage_factories& stages);
    // pipeline_binning.cpp. Each returns the sockets on which the stream continues.
    using socket_list = std::vector<tlm::tlm_initiator_socket<>*>;
    socket_list add_binner(tlm::tlm_initiator_socket<>& stream, const socket_binder& bind);
    socket_list add_distributor(const socket_list& streams, const socket_binder& bind);
    // pipeline_vertex_fetch.cpp
    tlm::tlm_initiator_socket<>& add_vertex_fetch(tlm::tlm_target_socket<>& fifo_output,
                                                  const socket_binder& bind);
    // pipeline_cpu.cpp
    tlm::tlm_initiator_socket<>& add_dma_engine(tlm::tlm_initiator_socket<>& stream,
                                                const socket_binder& bind);
    void add_cpu_traffic();

    raster_endpoints add_raster(int engine, const stage_factories& stages, const socket_binder& bind);
    display_endpoints add_display(const stage_factories& stages);

    const pipeline_config& config_;
    frame_layout layout_;
    memory_system memories_;
    std::vector<std::unique_ptr<sc_core::sc_module>> modules_;
    command_fifo* fifo_ = nullptr;
    cpu_traffic* cpu_traffic_ = nullptr;
    tlm::tlm_initiator_socket<>* geometry_replies_ = nullptr;
    sequencer* sequencer_ = nullptr;
    display_controller* display_ = nullptr;
};

}  // namespace rastersim
