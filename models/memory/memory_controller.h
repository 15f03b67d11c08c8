#pragma once

#include <memory>

#include "models/core/arbiter.h"
#include "models/core/handshake.h"
#include "models/memory/memory_probes.h"
#include "models/memory/storage.h"

namespace rastersim {

class memory_client;

/// Sees each request as the memory accepts it.
using request_observer = std::function<void(ps time, bool is_write, std::uint64_t address, word bytes)>;

/// What the clients of one memory share. Each scheduler has a subclass, with its own kind of client.
class memory_controller {
public:
    memory_controller(component& memory, const memory_device& device, std::uint64_t bytes)
        : owner(memory),
          contents(bytes),
          full_page_count(bytes / device.get_page_bytes()),
          probes(&memory, device) {}
    virtual ~memory_controller() = default;

    virtual memory_scheduler& get_scheduler() = 0;
    /// Null if every response is sent within the call.
    virtual deferring_target* get_deferring_target() { return nullptr; }
    virtual std::unique_ptr<memory_client> make_client(const char* name, const std::string& label,
                                                       std::size_t index) = 0;

    component& owner;
    storage contents;
    const std::uint64_t full_page_count;
    arbiter client_arbiter{"arbiter"};
    memory_probes probes;
    request_observer on_request;
    bool is_observed = false;  ///< by a waveform or `on_request`
};

std::unique_ptr<memory_controller> make_immediate_controller(component& memory, const memory_device& device,
                                                             std::uint64_t bytes);
std::unique_ptr<memory_controller> make_queued_controller(component& memory, const memory_device& device,
                                                          std::uint64_t bytes);

}  // namespace rastersim
