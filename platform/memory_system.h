#pragma once

#include <map>
#include <memory>
#include <vector>

#include "models/core/memory_port.h"
#include "models/core/wiring.h"
#include "models/zbuffer/segment_config.h"
#include "platform/memory_map.h"

namespace rastersim {

class banked_memory;

/// Builds and wires the memories, caches and z-buffers of a pipeline. They become children of the module that
/// calls `connect`.
class memory_system {
public:
    explicit memory_system(const memory_map& addresses, wiring_hooks hooks = {},
                           const segment_config& segments = {});
    ~memory_system();

    /// Fixed priority follows the order in which the ports' owners were built.
    void connect(memory_port& port, memory_role role, const char* client, int channel,
                 bool is_cacheable = true);

    /// To the shared memory, or else the first engine's colour memory.
    void connect_uncached(memory_port& port, const char* client);

    /// The name under which the memory in this role is reported, such as "shared_memory".
    const std::string& get_name(memory_role role) const { return map.get_config(role).name(); }
    /// Throws std::out_of_range unless a port has been connected to the built-in one.
    banked_memory& get_shared_memory() { return *memories_.at(config_.shared_memory.name()); }

    const memory_map map;

private:
    bool is_dense(memory_role role) const;
    any_target_socket* find_target(memory_port& port, memory_role role, const char* client, int channel);
    any_target_socket& add_client(memory_role role, const char* client, int channel);

    const memories_config& config_;
    wiring_hooks hooks_;
    segment_config segments_;
    std::map<std::string, std::unique_ptr<banked_memory>> memories_;
    std::map<std::string, arbiter> arbiters_;
    std::vector<std::unique_ptr<sc_core::sc_module>> modules_;
};

}  // namespace rastersim
