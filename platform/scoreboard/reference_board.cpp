#include "platform/scoreboard/reference_board.h"

#include <tlm_utils/multi_passthrough_target_socket.h>

#include <ranges>

#include "models/geometry/geometry_engine.h"
#include "models/raster/raster_engine.h"
#include "platform/scoreboard/reference_feeders.h"
#include "platform/scoreboard/transaction_tap.h"

namespace rastersim {

/// Completes every request at once, after showing it to a function.
class immediate_target : public sc_core::sc_module {
public:
    using handler = std::function<void(int initiator, tlm::tlm_generic_payload&)>;

    immediate_target(const sc_core::sc_module_name& name, handler handle)
        : sc_module(name), handle_(std::move(handle)) {
        socket.register_nb_transport_fw(this, &immediate_target::serve);
    }

    tlm_utils::multi_passthrough_target_socket_optional<immediate_target> socket{"socket"};

private:
    tlm::tlm_sync_enum serve(int initiator, tlm::tlm_generic_payload& payload, tlm::tlm_phase&,
                             sc_core::sc_time&) {
        handle_(initiator, payload);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
        return tlm::TLM_COMPLETED;
    }

    handler handle_;
};

/// The user's, with one immediate engine and none of the features that need a z-buffer module.
struct reference_raster_config : raster_config {
    explicit reference_raster_config(const raster_config& original) {
        for (const auto [copy, source] : std::views::zip(parameters(), original.parameters()))
            copy->set(source->text());
        engines.set("1");
        architecture.set("immediate");
        setup_queue_entries.set("0");
        for (parameter<bool>* flag : {&hierarchical_z, &fast_clear, &depth_compression}) flag->set("false");
    }
};

struct reference_board::parts {
    parts(const pipeline_config& config, write_log& log, sc_core::sc_event& log_changed)
        : raster_settings(config.raster),
          layout(config.planes),
          textures{layout.end(), std::uint64_t{1024} * config.memories.memory.texture_kib,
                   config.bus.get_dma_timing(), 1},
          contents(layout.end() + std::uint64_t{1024} * config.memories.memory.texture_kib),
          feeder("reference_feeder", log, log_changed),
          raster("reference_raster", raster_settings, config.texture, config.tiling, layout, {0, textures}),
          memory("memory", [this, &log](int port, tlm::tlm_generic_payload& payload) {
              const std::span data(payload.get_data_ptr(), payload.get_data_length());
              byte* const cells = contents.data() + payload.get_address();
              if (payload.is_read()) std::copy_n(cells, data.size(), data.data());
              if (payload.is_write()) std::ranges::copy(data, cells);
              if (payload.is_write() && port == 0) log.add_write(payload.get_address(), data);
          }) {
        feeder.output.socket.bind(raster.packets.socket);
        raster.to_sequencer.socket.bind(feeder.requests.socket);
        feeder.releases.socket.bind(raster.releases.socket);
        for (memory_port* port : {&raster.color_port(), &raster.depth_port(), &raster.texture_port()})
            port->socket.bind(memory.socket);
    }

    void add_geometry(const pipeline_config& config) {
        geometry_feeder.emplace("reference_geometry_feeder");
        geometry.emplace("reference_geometry", config.geometry, config.planes, 1);
        geometry_sink.emplace("geometry_sink", [this](int, tlm::tlm_generic_payload& payload) {
            feeder.add_message(to_command(payload));
        });
        geometry_feeder->output.socket.bind(geometry->batches.socket);
        geometry->outputs.get_sockets()[0]->bind(geometry_sink->socket);
        geometry->replies.socket.bind(geometry_sink->socket);
    }

    reference_raster_config raster_settings;
    frame_layout layout;
    texture_instance_config textures;
    storage contents;
    raster_feeder feeder;
    raster_engine raster;
    immediate_target memory;
    std::optional<message_feeder> geometry_feeder;
    std::optional<geometry_engine> geometry;
    std::optional<immediate_target> geometry_sink;
};

reference_board::reference_board(const sc_core::sc_module_name& name, const pipeline_config& config,
                                 bool has_geometry, write_log& log, sc_core::sc_event& log_changed)
    : board_module(name), parts_(std::make_unique<parts>(config, log, log_changed)) {
    if (has_geometry) parts_->add_geometry(config);
}

reference_board::~reference_board() = default;

void reference_board::add_input(const command& message) {
    (parts_->geometry_feeder ? *parts_->geometry_feeder : parts_->feeder).add_message(message);
}

}  // namespace rastersim
