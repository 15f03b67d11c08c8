#pragma once

#include <memory>
#include <vector>

#include "models/core/link.h"
#include "models/core/wiring.h"
#include "models/protocol/command.h"
#include "models/protocol/packets.h"

namespace rastersim {

inline command to_command(const message& received) {
    return {static_cast<op>(received.tag), received.size, received.words};
}

/// The entries that a message takes in a queue behind the command FIFO. Pixel data take one for each 256
/// words.
inline word get_queue_entries(const command& sent) {
    if (sent.code == op::data) return divide_up<word>(sent.size, 256);
    return sent.code != op::draw_mark && sent.code != op::end_of_stream &&
           sent.code != op::current_attributes && sent.code != op::current_extras;
}

/// For an op::draw_mark.
inline void follow_draw_mark(block& stage, const message& received) {
    const auto mark = received.as<draw_mark>();
    stage.begin_draw(mark.number, mark.is_partial != 0);
}

inline void send(link_out& link, const command& sent, word weight = 1) {
    link.send(tag_of(sent.code), sent.words, sent.size, weight);
}

/// A link to each raster engine.
class raster_links {
public:
    raster_links(block* owner, int engine_count) {
        for (int i = 0; i < engine_count; ++i)
            links_.push_back(std::make_unique<link_out>(owner, get_instance_name("raster", i).c_str()));
    }

    std::vector<tlm::tlm_initiator_socket<>*> get_sockets() const {
        std::vector<tlm::tlm_initiator_socket<>*> sockets;
        for (const auto& link : links_) sockets.push_back(&link->socket);
        return sockets;
    }

    void send(int engine, const command& sent) {
        rastersim::send(*links_[engine], sent, get_queue_entries(sent));
    }
    void broadcast(const command& sent) { broadcast(sent, get_queue_entries(sent)); }
    void broadcast(const command& sent, word weight) {
        for (const auto& link : links_) rastersim::send(*link, sent, weight);
    }

private:
    std::vector<std::unique_ptr<link_out>> links_;
};

}  // namespace rastersim
