// host -> bus -> command FIFO -> command engine -> geometry engine -> raster engines -> z-buffer memory
//                                                                      |    |     |
//                                                          texture memory   |   sequencer
//                                                                  colour memory -> display controller
//
// A tiled machine has a binner and list readers before its raster engines, or before the bus.
// A vertex fetch unit may follow the FIFO, and reads the colour or shared memory.
// A shared memory may also serve the CPU's background traffic, and a DMA engine before the bus.
#include "platform/pipeline.h"

#include "models/command/command_engine.h"
#include "models/command/command_fifo.h"
#include "models/geometry/geometry_engine.h"
#include "models/host/bus.h"
#include "models/host/host.h"
#include "models/raster/raster_engine.h"
#include "models/raster/sequencer.h"
#include "models/raster/setup_stage.h"
#include "platform/replaced_stages.h"
#include "platform/reply_sink.h"
#include "platform/resource_meter.h"

namespace rastersim {

pipeline::pipeline(const sc_core::sc_module_name& name, const pipeline_config& config, command_source* source,
                   const wiring_hooks& hooks, const stage_factories& stages)
    : pipeline(name, config, source, hooks, stages, false) {}

pipeline::pipeline(const sc_core::sc_module_name& name, const pipeline_config& config, command_source* source,
                   const wiring_hooks& hooks, const stage_factories& stages, bool has_registers)
    : board_module(name),
      config_(config),
      layout_(config.planes),
      memories_(config.get_memory_map(), hooks, config.get_segment_config()) {
    const socket_binder& bind = hooks.bind;
    const int engine_count = config.raster.engines;

    const host_endpoints cpu = add_host(source, bind, has_registers);
    fifo_ = &add_module<command_fifo>("command_fifo", config.command);
    if (cpu.commands != nullptr) bind(*cpu.commands, fifo_->get_input());
    // Only the built-in host uploads vertices.
    auto* const fetched = source != nullptr && config.get_vertex_memory_bytes() > 0
                              ? &add_vertex_fetch(fifo_->get_output(), bind)
                              : nullptr;
    auto& commands = add_module<command_engine>(
        "command", config.command,
        dispatch_config{config.geometry.is_on_host(), config.geometry.get_lane_count(),
                        to_word(config.geometry.vertex_cache.get()), config.get_stream_count(),
                        fetched != nullptr});
    fetched != nullptr ? bind(*fetched, commands.from_vertex_fetch->socket)
                       : bind(commands.fifo->socket, fifo_->get_output());

    socket_list to_raster = commands.to_raster.get_sockets();
    if (commands.to_geometry || stages.geometry) {
        const geometry_endpoints geometry = add_geometry(stages);
        bind(commands.to_geometry->socket, geometry.input);
        geometry_replies_ = &geometry.replies;
        if (!has_registers) bind(geometry.replies, *cpu.geometry_replies);
        to_raster = geometry.outputs;
    }

    to_raster = add_distributor(to_raster, bind);

    sequencer_ = &add_module<sequencer>("sequencer", layout_, config.raster.screen_split());
    if (!has_registers) bind(sequencer_->replies.socket, *cpu.raster_replies);
    for (int i = 0; i < engine_count; ++i) {
        const raster_endpoints raster = add_raster(i, stages, bind);
        bind(*to_raster[i], raster.input);
        bind(raster.requests, sequencer_->requests[i].socket);
        bind(sequencer_->releases[i].socket, raster.releases);
        const auto connect = [&](memory_port& port, memory_role role, const char* client) {
            memories_.connect(port, role, client, i);
            port.report_loads(memories_.get_name(role));
        };
        connect(raster.color, memory_role::color, "color");
        connect(raster.depth, memory_role::depth, "depth");
        connect(raster.texture, memory_role::texture, "texture");
    }

    const display_endpoints display = add_display(stages);
    bind(sequencer_->display.socket, display.input);
    bind(display.responses, sequencer_->display_responses.socket);
    for (int i = 0; i < engine_count; ++i)
        memories_.connect(*display.memory[i], memory_role::color, "display", i);
    if (config.has_cpu_traffic()) add_cpu_traffic();
    add_module<resource_meter>("meter", config);
}

pipeline::~pipeline() = default;

pipeline::host_endpoints pipeline::add_host(command_source* source, const socket_binder& bind,
                                            bool has_registers) {
    if (source == nullptr) {
        config_.geometry.location.require(!config_.geometry.is_on_host(), "card on a board with no host");
        if (has_registers) return {};
        auto& sink = add_module<reply_sink>("reply_sink");
        return {&sink.raster_replies, &sink.geometry_replies, nullptr};
    }
    auto& cpu = add_module<host>("host", config_.host, config_.geometry, config_.planes,
                                 config_.command.fifo_words, *source, config_.get_vertex_memory_bytes());
    tlm::tlm_initiator_socket<>* stream = &cpu.to_bus.socket;
    if (config_.raster.is_tiled() && config_.tiling.is_on_host()) stream = add_binner(*stream, bind).front();
    if (config_.has_shared_dma()) stream = &add_dma_engine(*stream, bind);
    auto& host_bus =
        add_module<bus>("bus", config_.bus, config_.host.transfer, config_.geometry.is_on_host());
    bind(*stream, host_bus.from_host);
    return {&cpu.replies.socket, cpu.geometry_replies ? &cpu.geometry_replies->socket : nullptr,
            &host_bus.to_fifo};
}

geometry_endpoints pipeline::add_geometry(const stage_factories& stages) {
    if (stages.geometry) return add_module<replaced_geometry>("geometry", config_, stages).get_endpoints();
    auto& geometry =
        add_module<geometry_engine>("geometry", config_.geometry, config_.planes, config_.get_stream_count());
    return {geometry.batches.socket, geometry.replies.socket, geometry.outputs.get_sockets()};
}

raster_endpoints pipeline::add_raster(int engine, const stage_factories& stages, const socket_binder& bind) {
    const std::string name = get_instance_name("raster", engine);
    if (stages.raster) {
        config_.raster.architecture.require(!config_.raster.is_tiled(),
                                            "immediate if the raster engine is replaced");
        return add_module<replaced_raster>(name, config_, stages, engine, memories_).get_endpoints();
    }
    setup_stage* const setup =
        config_.raster.setup_queue_entries > 0
            ? &add_module<setup_stage>(get_instance_name("setup", engine), config_.raster, config_.texture)
            : nullptr;
    const texture_instance_config textures{memories_.map.get_texture_base(engine),
                                           memories_.map.get_texture_bytes(), config_.bus.get_dma_timing(),
                                           config_.raster.engines};
    auto& raster =
        add_module<raster_engine>(name, config_.raster, config_.texture, config_.tiling, layout_,
                                  raster_instance_config{engine, textures, stages.traversal != nullptr});
    if (stages.traversal) {
        auto& traversal =
            add_module<replaced_traversal>(get_instance_name("traversal", engine), config_, stages, engine);
        bind(raster.traversal->requests.socket, traversal.get_input());
        bind(traversal.get_output(), raster.traversal->spans.socket);
    }
    if (setup != nullptr) bind(setup->to_raster.socket, raster.packets.socket);
    return {(setup != nullptr ? setup->packets : raster.packets).socket,
            raster.to_sequencer.socket,
            raster.releases.socket,
            raster.color_port(),
            raster.depth_port(),
            raster.texture_port()};
}

display_endpoints pipeline::add_display(const stage_factories& stages) {
    if (stages.display)
        return add_module<replaced_display>("display", config_, stages, memories_).get_endpoints();
    display_ =
        &add_module<display_controller>("display", config_.display, layout_, config_.raster.screen_split());
    display_endpoints endpoints{display_->control.socket, display_->responses.socket, {}};
    for (int i = 0; i < config_.raster.engines; ++i) endpoints.memory.push_back(&display_->port(i));
    return endpoints;
}

tlm::tlm_target_socket<>& pipeline::fifo() {
    return fifo_->get_input();
}

display_controller& pipeline::display() {
    if (display_ == nullptr)
        throw std::logic_error(std::string(name()) + ": the display controller has been replaced");
    return *display_;
}

void pipeline::skip_checksums() {
    sequencer_->computes_checksums = false;
}

void pipeline::skip_colors() {
    for (const auto& module : modules_)
        if (auto* const engine = dynamic_cast<raster_engine*>(module.get())) engine->skip_colors();
}

void pipeline::present_no_pixels() {
    sequencer_->presents_pixels = false;
}

}  // namespace rastersim
