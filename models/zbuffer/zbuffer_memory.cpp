#include "models/zbuffer/zbuffer_memory.h"

namespace rastersim {

zbuffer_memory::zbuffer_memory(const sc_core::sc_module_name& name, const zbuffer_config& config,
                               any_target_socket* external_memory, const socket_binder& bind)
    : sc_module(name), segments_("segments", config.segments), input_(external_memory) {
    if (input_ == nullptr) {
        memory_ =
            std::make_unique<banked_memory>(get_instance_name(config.memory.name(), config.channel).c_str(),
                                            config.memory, config.bytes, config.bank_bytes);
        if (config.is_dense) memory_->contents().prefer_large_pages(config.bytes);
        input_ = &memory_->add_client("depth");
    }
    if (config.cache.size_bytes > 0) {
        cache_ = std::make_unique<cache>(get_instance_name(config.cache.name(), config.channel).c_str(),
                                         config.cache, true);
        bind(cache_->memory.socket, *std::exchange(input_, &cache_->socket));
    }
    if (segments_.memory) bind(segments_.memory->socket, *std::exchange(input_, &segments_.input));
}

}  // namespace rastersim
