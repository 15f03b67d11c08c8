#pragma once

#include <tlm_utils/passthrough_target_socket.h>

#include <deque>
#include <vector>

#include "models/command/interrupt_unit.h"

namespace rastersim {

/// Matches the board's replies to the commands that asked for them. Replies arrive ahead of the kernel, and
/// take effect in command order once the kernel reaches their time.
class reply_queue {
public:
    enum class purpose { finish, fence, readback };

    reply_queue(component* owner, interrupt_unit& interrupts, word capacity_words);

    tlm_utils::passthrough_target_socket_tagged_optional<reply_queue> from_raster{"raster_replies"};
    tlm_utils::passthrough_target_socket_tagged_optional<reply_queue> from_geometry{"geometry_replies"};

    /// Call it before the command is sent.
    void expect_reply(op code, purpose use, word fence_value = 0);
    bool has_pending() const { return !pending_.empty(); }
    const sc_core::sc_event& get_retired_event() const { return retired_; }

    word get_fence() const { return fence_; }
    word get_level() const { return static_cast<word>(readback_.size()); }
    /// The level must be above 0.
    word pop_word();

private:
    struct pending_reply {
        op code;
        purpose use;
        word fence_value;
        ps time = never;
        std::vector<word> words = {};
    };

    tlm::tlm_sync_enum accept_reply(int is_from_geometry, tlm::tlm_generic_payload& payload,
                                    tlm::tlm_phase& phase, sc_core::sc_time& delay);
    void retire_due();
    void store_reply(const pending_reply& reply);

    interrupt_unit& interrupts_;
    word capacity_words_;
    std::deque<pending_reply> pending_;
    std::deque<pending_reply*> incomplete_[2];  ///< by `is_from_geometry`
    std::deque<word> readback_;
    word fence_ = 0;
    sc_core::sc_event due_;
    sc_core::sc_event retired_;
    probe fence_probe_;
};

}  // namespace rastersim
