#include "platform/memory_system.h"

#include "models/zbuffer/zbuffer_memory.h"

namespace rastersim {
namespace {

constexpr std::uint64_t max_dense_frame_buffer_bytes = 24 << 20;

arbiter::policy get_policy(memory_organization_config::rule rule) {
    switch (rule) {
        case memory_organization_config::rule::fixed_priority: return arbiter::policy::fixed_priority;
        case memory_organization_config::rule::round_robin: return arbiter::policy::round_robin;
        default: return arbiter::policy::display_first;
    }
}

}  // namespace

memory_system::memory_system(const memory_map& addresses, wiring_hooks hooks, const segment_config& segments)
    : map(addresses), config_(map.get_memories()), hooks_(std::move(hooks)), segments_(segments) {}

memory_system::~memory_system() = default;

/// In any other memory most of each large host page would go unused.
bool memory_system::is_dense(memory_role role) const {
    return (map.is_shared(role) || (map.get_channel_count() == 1 && role != memory_role::texture)) &&
           map.get_frame_buffer_end() <= max_dense_frame_buffer_bytes;
}

/// Null for a z-buffer's own memory.
any_target_socket* memory_system::find_target(memory_port& port, memory_role role, const char* client,
                                              int channel) {
    if (map.is_shared(role) || role == memory_role::color) {
        const std::string name =
            get_instance_name(get_name(role), map.is_shared(role) ? 0 : channel) + "_arbiter";
        port.set_arbiter(
            arbiters_.try_emplace(name, name.c_str(), get_policy(config_.memory.arbitration)).first->second);
    }
    any_target_socket* target =
        hooks_.own_memory ? hooks_.own_memory({role, client, channel, map.get_size_without_samples(role),
                                               map.get_size(role)})
                          : nullptr;
    if (target == nullptr && (role != memory_role::depth || map.is_shared(role)))
        target = &add_client(role, client, channel);
    return target;
}

void memory_system::connect_uncached(memory_port& port, const char* client) {
    hooks_.bind(port.socket, *find_target(port, memory_role::color, client, 0));
}

void memory_system::connect(memory_port& port, memory_role role, const char* client, int channel,
                            bool is_cacheable) {
    any_target_socket* target = find_target(port, role, client, channel);
    const cache_config& cache_size = role == memory_role::color ? config_.color_cache : config_.texture_cache;
    if (role == memory_role::depth) {
        auto zbuffer = std::make_unique<zbuffer_memory>(
            get_instance_name("zbuffer", channel).c_str(),
            zbuffer_config{segments_, config_.depth_cache, config_.depth_memory, map.get_size(role),
                           map.get_bank_bytes(role), channel, is_dense(role)},
            target, hooks_.bind);
        target = &zbuffer->get_input();
        modules_.push_back(std::move(zbuffer));
    } else if (cache_size.size_bytes > 0 && is_cacheable && !port.get_owner().is_free_running()) {
        auto added = std::make_unique<cache>(get_instance_name(cache_size.name(), channel).c_str(),
                                             cache_size, role != memory_role::texture);
        hooks_.bind(added->memory.socket, *std::exchange(target, &added->socket));
        modules_.push_back(std::move(added));
    }
    hooks_.bind(port.socket, *target);
}

any_target_socket& memory_system::add_client(memory_role role, const char* client, int channel) {
    const std::string name = get_instance_name(get_name(role), map.is_shared(role) ? 0 : channel);
    std::unique_ptr<banked_memory>& memory = memories_[name];
    if (!memory) {
        memory = std::make_unique<banked_memory>(name.c_str(), map.get_config(role), map.get_size(role),
                                                 map.get_bank_bytes(role));
        if (is_dense(role)) memory->contents().prefer_large_pages(map.get_frame_buffer_end());
    }
    return memory->add_client(client);
}

}  // namespace rastersim
