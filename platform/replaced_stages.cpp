#include "platform/replaced_stages.h"

#include "models/protocol/command_stream.h"
#include "models/protocol/message_table.h"

namespace rastersim {
namespace {

queue_spec make_queue_spec(int capacity, word link) {
    return {static_cast<word>(capacity), get_message_rules(link)};
}

}  // namespace

replaced_geometry::replaced_geometry(const sc_core::sc_module_name& name, const pipeline_config& config,
                                     const stage_factories& factories)
    : replaced_stage(name, "geometry") {
    config.geometry.location.require(!config.geometry.is_on_host(),
                                     "card if the geometry engine is replaced");
    geometry_ports ports{
        config,
        inputs_
            .emplace_back(*this, "batches",
                          make_queue_spec(config.geometry.queue_entries, links::to_geometry),
                          op::swap_buffers)
            .to_stage,
        {},
        outputs_.emplace_back("replies", *this, get_message_rules(links::to_host), std::nullopt).from_stage};
    for (int i = 0; i < config.get_stream_count(); ++i) {
        ports.raster.push_back(&outputs_
                                    .emplace_back(get_instance_name("to_raster", i).c_str(), *this,
                                                  get_message_rules(links::to_raster),
                                                  i == 0 ? std::optional(op::swap_buffers) : std::nullopt)
                                    .from_stage);
    }
    stage_ = factories.geometry(ports);
}

geometry_endpoints replaced_geometry::get_endpoints() {
    geometry_endpoints endpoints{inputs_[0].socket, outputs_[0].output.socket, {}};
    for (std::size_t i = 1; i < outputs_.size(); ++i) endpoints.outputs.push_back(&outputs_[i].output.socket);
    return endpoints;
}

replaced_raster::replaced_raster(const sc_core::sc_module_name& name, const pipeline_config& config,
                                 const stage_factories& factories, int engine, const memory_system& memories)
    : replaced_stage(name, "raster") {
    for (const parameter<bool>* saving :
         {&config.raster.hierarchical_z, &config.raster.fast_clear, &config.raster.depth_compression})
        saving->require(!saving->get(), "false if the raster engine is replaced");
    input_adapter& input = inputs_.emplace_back(
        *this, "packets", make_queue_spec(config.raster.queue_entries, links::to_raster), op::swap_buffers);
    input_adapter& releases =
        inputs_.emplace_back(*this, "releases", make_queue_spec(1, links::to_release), std::nullopt);
    output_adapter& requests = outputs_.emplace_back(
        "to_sequencer", *this, get_message_rules(links::to_sequencer), op::swap_request);
    for (const auto& [label, role] : {std::pair("color", memory_role::color),
                                      {"depth", memory_role::depth},
                                      {"texture", memory_role::texture}})
        memories_.emplace_back(label, *this, config.raster.requests_in_flight, memories.map.get_size(role),
                               false);

    requests.on_message = [this](op code, ps time) {
        if (awaits_release(code)) begin(stage_state::blocked, time);
    };
    releases.on_delivery = [this](op) { end(stage_state::blocked, kernel_time()); };
    releases.on_debug_transport = [this](auto& payload) {
        return memories_[0].port.socket->transport_dbg(payload);
    };
    stage_ = factories.raster({config, engine, input.to_stage, requests.from_stage, releases.to_stage,
                               memories_[0].from_stage, memories_[1].from_stage, memories_[2].from_stage,
                               memories.map.get_texture_base(engine)});
}

raster_endpoints replaced_raster::get_endpoints() {
    return {inputs_[0].socket, outputs_[0].output.socket, inputs_[1].socket,
            memories_[0].port, memories_[1].port,         memories_[2].port};
}

replaced_traversal::replaced_traversal(const sc_core::sc_module_name& name, const pipeline_config& config,
                                       const stage_factories& factories, int engine)
    : replaced_stage(name, "traversal") {
    inputs_.emplace_back(*this, "triangles", make_queue_spec(1, links::to_traversal), op::traverse);
    outputs_.emplace_back("spans", *this, get_message_rules(links::from_traversal), op::traversal_end);
    stage_ = factories.traversal({config, engine, inputs_[0].to_stage, outputs_[0].from_stage});
}

replaced_display::replaced_display(const sc_core::sc_module_name& name, const pipeline_config& config,
                                   const stage_factories& factories, const memory_system& memories)
    : replaced_stage(name, "display") {
    display_ports ports{
        config,
        inputs_.emplace_back(*this, "control", make_queue_spec(16, links::to_display), std::nullopt).to_stage,
        outputs_.emplace_back("responses", *this, get_message_rules(links::to_sequencer), std::nullopt)
            .from_stage,
        {}};
    for (int i = 0; i < config.raster.engines; ++i) {
        ports.color_memory.push_back(&memories_
                                          .emplace_back(get_instance_name("memory", i).c_str(), *this,
                                                        config.display.requests_in_flight,
                                                        memories.map.get_size(memory_role::color), true)
                                          .from_stage);
    }
    stage_ = factories.display(ports);
}

display_endpoints replaced_display::get_endpoints() {
    display_endpoints endpoints{inputs_[0].socket, outputs_[0].output.socket, {}};
    for (memory_adapter& memory : memories_) endpoints.memory.push_back(&memory.port);
    return endpoints;
}

}  // namespace rastersim
