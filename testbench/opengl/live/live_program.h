#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "models/core/diagnostic.h"
#include "testbench/opengl/live/driver_environment.h"
#include "testbench/opengl/live/process_tree.h"
#include "testbench/opengl/live/wire_reader.h"
#include "testbench/workload/trace/stream_checker.h"

namespace rastersim {

/// An unmodified OpenGL program as a workload. It runs on our driver, whose commands arrive over an inherited
/// socket. Waiting for them takes no simulated time. However the program ends, the stream is well formed, and
/// its last commands are diagnostics for an abnormal end.
class live_program : public command_source {
public:
    /// Throws input_error if the program cannot be started. `planes` must outlive this.
    live_program(std::vector<std::string> argv, const planes_config& planes,
                 std::optional<std::size_t> frames, std::function<bool()> is_interrupted,
                 driver_options options = {});

    bool next(command& out) override;
    void take_reply(const word* words, std::size_t size) override;

    /// After the stream has ended: the program's, or 0 if it was stopped after the requested frames.
    int exit_status() const { return exit_status_; }
    /// After the stream has ended: what to tell the user, if the program sent the model nothing to draw.
    std::optional<std::string> why_nothing_was_drawn() const;

private:
    struct socket_pair {
        explicit socket_pair(int type);
        socket_pair(const socket_pair&) = delete;
        socket_pair& operator=(const socket_pair&) = delete;
        ~socket_pair();
        int local;
        int remote;
    };

    bool receive(command& out);
    std::size_t receive_bytes(byte* buffer, std::size_t capacity);
    void warn_if_driver_is_unused();
    void end_program(std::optional<int> status);
    void diagnose_end_of_stream();

    std::string name_;
    std::optional<std::size_t> remaining_frames_;
    std::function<bool()> is_interrupted_;
    stream_checker checker_;
    socket_pair command_sockets_;
    socket_pair error_sockets_;
    process_tree process_;
    wire_reader reader_;
    command_list epilogue_;
    diagnostic_list diagnostics_;  ///< for a run that has no results to list them
    std::chrono::steady_clock::time_point connection_deadline_;
    word connection_count_ = 0;
    int exit_status_ = 0;
    bool has_drawn_ = false;
    bool is_frame_open_ = false;
    bool has_ended_ = false;
};

}  // namespace rastersim
