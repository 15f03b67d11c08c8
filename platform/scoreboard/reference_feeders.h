#pragma once

#include <deque>

#include "models/core/run_recorder.h"
#include "models/protocol/command_links.h"
#include "models/protocol/command_stream.h"
#include "platform/scoreboard/write_log.h"

namespace rastersim {

/// Sends the messages of an unbounded queue to an engine.
class message_feeder : public block {
public:
    explicit message_feeder(const sc_core::sc_module_name& name) : block(name, "feeder") {}

    link_out output{this, "output"};

    void add_message(const command& message) {
        queue_.emplace_back(message.code, std::vector(message.words, message.words + message.size));
        arrived_.notify();
    }

protected:
    virtual void feed(const command& message) { send(output, message, get_queue_entries(message)); }

private:
    void run() override {
        for (op code{}; code != op::end_of_stream; queue_.pop_front()) {
            while (queue_.empty()) suspend_for_user(arrived_, stage_state::starved, *get_parent_object());
            stall_until(kernel_time(), stage_state::starved);
            code = queue_.front().first;
            feed({code, static_cast<word>(queue_.front().second.size()), queue_.front().second.data()});
        }
    }

    std::deque<std::pair<op, std::vector<word>>> queue_;
    sc_core::sc_event arrived_;
};

/// Stands in for the sequencer too. It has the engine finish each message before the next, so that the log
/// knows the cause of each write.
class raster_feeder : public message_feeder {
public:
    raster_feeder(const sc_core::sc_module_name& name, write_log& log, sc_core::sc_event& log_changed)
        : message_feeder(name), log_(log), log_changed_(log_changed) {}

    link_in requests{this, "requests", 4};
    link_out releases{this, "releases"};

private:
    void feed(const command& message) override {
        if (message.code != op::data) {
            message_feeder::feed({op::finish});
            serve_requests(false);
        }
        if (message.code == op::reply) {
            log_.add_request(message);
            return;
        }
        log_.add_input(message);
        message_feeder::feed(message);
        if (message.code == op::swap_buffers || message.code == op::present || awaits_release(message.code))
            serve_requests(true);
    }

    /// Up to the first that awaits a release.
    void serve_requests(bool closes_interval) {
        command request = to_command(requests.receive());
        for (; !awaits_release(request.code); request = to_command(requests.receive()))
            log_.add_request(request);
        if (closes_interval && log_.add_request(request)) log_changed_.notify();
        if (request.code == op::swap_request) get_recorder().end_frame(*this, 0, {});
        releases.send(tag_of(op::release));
    }

    write_log& log_;
    sc_core::sc_event& log_changed_;
};

}  // namespace rastersim
