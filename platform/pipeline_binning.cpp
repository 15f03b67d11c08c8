// The blocks that divide the stream among tiles or raster engines.
#include "models/binning/binner.h"
#include "models/binning/list_reader.h"
#include "models/binning/primitive_router.h"
#include "models/host/host_memory.h"
#include "platform/pipeline.h"

namespace rastersim {

pipeline::socket_list pipeline::add_distributor(const socket_list& streams, const socket_binder& bind) {
    if (config_.get_card_list_bytes() > 0) return add_binner(*streams.front(), bind);
    if (!config_.raster.routes_primitives()) return streams;
    auto& router = add_module<primitive_router>("router", config_.raster.screen_split());
    bind(*streams.front(), router.packets.socket);
    return router.outputs.get_sockets();
}

pipeline::socket_list pipeline::add_binner(tlm::tlm_initiator_socket<>& stream, const socket_binder& bind) {
    const tiling_config& tiling = config_.tiling;
    host_memory* const on_host =
        tiling.is_on_host() ? &add_module<host_memory>("host_memory", tiling.get_list_bytes()) : nullptr;
    const auto connect = [&](memory_port& port) {
        if (on_host != nullptr) return bind(port.socket, on_host->socket);
        memories_.connect_uncached(port, "list");
        port.report_loads(memories_.get_name(memory_role::color));
    };
    const binning_setup setup =
        on_host != nullptr ? binning_setup{tiling, config_.planes, get_period(config_.host.clock_mhz), 0, {}}
                           : binning_setup{tiling, config_.planes, get_period(config_.raster.clock_mhz),
                                           memories_.map.get_list_base(), config_.raster.screen_split()};

    auto& writer = add_module<binner>("binner", setup);
    bind(stream, writer.packets.socket);
    connect(writer.list_port);
    socket_list outputs = writer.outputs.get_sockets();
    for (int i = 0; i < setup.split.engines; ++i) {
        auto& reader = add_module<list_reader>(get_instance_name("list_reader", i), setup, i);
        bind(*std::exchange(outputs[i], &reader.output.socket), reader.updates.socket);
        bind(reader.to_binner.socket, writer.releases[i].socket);
        connect(reader.list_port);
    }
    return outputs;
}

}  // namespace rastersim
