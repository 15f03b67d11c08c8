#pragma once

#include <memory>

#include "models/core/link.h"
#include "models/core/stepwise_block.h"
#include "models/geometry/geometry_config.h"
#include "models/graphics/framebuffer/planes_config.h"
#include "models/host/host_config.h"
#include "models/host/host_images.h"
#include "models/protocol/command_stream.h"
#include "models/protocol/message_table.h"

namespace rastersim {

class host_geometry;
class vertex_buffer_driver;

/// The CPU that runs the program. It works on a command while the bus carries it, and stops when the FIFO
/// does.
class host : public stepwise_block {
public:
    host(const sc_core::sc_module_name& name, const host_config& config, const geometry_config& geometry,
         const planes_config& planes, word fifo_depth, command_source& source, word vertex_memory_bytes = 0);
    ~host() override;

    link_out to_bus{this, "bus"};
    link_in replies{this, "replies", {1, get_message_rules(links::to_host)}};
    /// From geometry engines on the card.
    std::unique_ptr<link_in> geometry_replies;

    void end_frame() override;

private:
    friend class host_geometry;

    /// The vertices and attributes in the CPU's write queue.
    struct open_packet {
        word* end;
        word fifo_words = 0;
        word commands = 0;
    };

    void start_of_simulation() override;
    bool step() override;
    bool call_next();
    void call_for_vertices();
    void send_data();
    void call(const command& next);
    void call_with_data(const command& next);
    void call_for_buffer(const command& next);
    void route(const command& next);
    /// Returns the next, which is empty.
    open_packet send_packet(open_packet packet);
    void send(const command& next, word words);
    void await_reply(op request);
    /// Counts the operations, and returns how long they take.
    ps operation_time(std::uint64_t operations);

    std::unique_ptr<vertex_buffer_driver> buffer_driver_;  ///< if the card has vertex memory
    host_images source_;
    ps call_time_;
    ps store_time_;
    ps memory_write_time_;
    double operation_time_;
    transfer_mode mode_;
    std::unique_ptr<host_geometry> geometry_;
    ps unspent_ = 0;  ///< CPU time that overlaps the next transfer
    std::uint64_t next_draw_ = 0;
    bool frame_open_ = true;
    bool window_open_ = false;
    std::vector<word> reply_;
    command unsent_;  ///< the rest of a vertex run, or of a command's data
    std::array<word, 1 + longest_attribute> lone_attribute_{};
    bool has_sent_ = false;

    word max_packet_words_;
    std::vector<word> packet_store_;
    open_packet packet_;
    std::array<byte, vertex_heads::limit> fifo_words_by_head_{};  ///< 0 for what is not sent

    counter commands_{this, "commands", "Graphics calls made"};
    counter operations_{this, "operations",
                        "Floating-point operations for geometry, tessellation and images"};
    counter round_trips_{this, "round_trips", "Calls that waited for a reply from the board"};
};

}  // namespace rastersim
