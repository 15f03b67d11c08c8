#pragma once

#include <functional>
#include <string>
#include <tlm>

namespace rastersim {

/// Any base-protocol socket binds to these: plain, simple or multi.
using any_initiator_socket =
    tlm::tlm_base_initiator_socket_b<32, tlm::tlm_fw_transport_if<>, tlm::tlm_bw_transport_if<>>;
using any_target_socket =
    tlm::tlm_base_target_socket_b<32, tlm::tlm_fw_transport_if<>, tlm::tlm_bw_transport_if<>>;

using socket_binder = std::function<void(tlm::tlm_initiator_socket<>&, any_target_socket&)>;

enum class memory_role { color, depth, texture };

/// What a block requires of a memory.
struct memory_connection {
    memory_role role;
    std::string client;   ///< "color", "depth", "texture", "list" or "display"
    int channel;          ///< the raster engine whose pixels it holds
    std::uint64_t bytes;  ///< the addresses that it must serve, from 0, all zero at the start
    std::uint64_t bytes_with_samples = bytes;  ///< the same, if a window is multisampled
};

/// Lets users insert their own memories, checkers and monitors.
struct wiring_hooks {
    /// The socket of a memory that replaces the built-in one, or null to keep that.
    std::function<any_target_socket*(const memory_connection&)> own_memory;
    /// Binds two sockets. Replace it to put a checker or a monitor between them.
    socket_binder bind = [](tlm::tlm_initiator_socket<>& initiator, any_target_socket& target) {
        initiator.bind(target);
    };
};

/// "raster" for index 0, then "raster_1" and so on.
inline std::string get_instance_name(const std::string& name, int index) {
    return index == 0 ? name : name + "_" + std::to_string(index);
}

}  // namespace rastersim
