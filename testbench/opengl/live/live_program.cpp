#include "testbench/opengl/live/live_program.h"

#include <poll.h>
#include <unistd.h>

#include <format>
#include <print>
#include <system_error>
#include <utility>

#include "models/core/error.h"
#include "models/protocol/diagnostic_command.h"
#include "testbench/opengl/driver/wire.h"
#include "testbench/opengl/live/driver_environment.h"
#include "testbench/opengl/live/program_exit.h"

namespace rastersim {
namespace {

constexpr int interrupt_check_ms = 50;
constexpr int bad_input_status = 2;
constexpr std::chrono::seconds connection_timeout(5);

}  // namespace

live_program::socket_pair::socket_pair(int type) {
    int ends[2];
    if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) != 0) {
        throw std::system_error(errno, std::generic_category(), "socketpair");
    }
    local = ends[0];
    remote = ends[1];
    wire::enlarge_send_buffer(local);
}

live_program::socket_pair::~socket_pair() {
    close(local);
    if (remote >= 0) close(remote);
}

live_program::live_program(std::vector<std::string> argv, const planes_config& planes,
                           std::optional<std::size_t> frames, std::function<bool()> is_interrupted,
                           driver_options options)
    : name_(argv.at(0)),
      remaining_frames_(frames),
      is_interrupted_(std::move(is_interrupted)),
      checker_(planes),
      command_sockets_(SOCK_STREAM),
      error_sockets_(SOCK_DGRAM),
      process_(std::move(argv),
               make_driver_environment(planes, options, command_sockets_.remote, error_sockets_.remote),
               {command_sockets_.remote, error_sockets_.remote}, command_sockets_.local),
      reader_([this](byte* buffer, std::size_t capacity) { return receive_bytes(buffer, capacity); }),
      connection_deadline_(std::chrono::steady_clock::now() + connection_timeout) {
    close(std::exchange(command_sockets_.remote, -1));
}

bool live_program::next(command& out) {
    try {
        if (!has_ended_ && receive(out)) return true;
    } catch (const input_error& error) {
        if (!has_drawn_) throw input_error(name_, error.what());
        // The frames so far are still worth their results.
        end_program(bad_input_status);
        put_diagnostic(epilogue_,
                       {"stream_rejected", std::format("{} was stopped by an error in its command stream: {}",
                                                       name_, error.what())});
    }
    return epilogue_.next(out);
}

bool live_program::receive(command& out) {
    for (;;) {
        if (remaining_frames_ == 0U) {
            end_program(EXIT_SUCCESS);
            return false;
        }
        if (!reader_.next(out) || (!checker_.is_in_primitive() && is_interrupted_())) {
            end_program(std::nullopt);
            diagnose_end_of_stream();
            return false;
        }
        if (out.code != wire::hello) break;
        take_reply(&connection_count_, 1);
        ++connection_count_;
    }
    if (checker_.check(out)) return true;
    const word flags = get_flags(out.code);
    if (out.code == op::diagnostic) diagnostics_.add(decode_diagnostic(out));
    if (out.code == op::swap_buffers) {
        if (remaining_frames_) --*remaining_frames_;
        has_drawn_ = true;
        is_frame_open_ = false;
    } else if ((flags & command_flags::draw) != 0) {
        has_drawn_ = true;
        is_frame_open_ |= (flags & command_flags::reply) == 0;
    }
    return true;
}

std::size_t live_program::receive_bytes(byte* buffer, std::size_t capacity) {
    while (!is_interrupted_()) {
        warn_if_driver_is_unused();
        pollfd request{command_sockets_.local, POLLIN, 0};
        if (poll(&request, 1, interrupt_check_ms) <= 0) continue;
        const ssize_t byte_count = recv(command_sockets_.local, buffer, capacity, 0);
        if (byte_count > 0) return byte_count;
        if (byte_count == 0 || errno != EINTR) break;
    }
    // A program closes the socket a moment before it has ended, or long before.
    while (!process_.has_ended() && !is_interrupted_()) {
        warn_if_driver_is_unused();
        poll(nullptr, 0, 1);
    }
    return 0;
}

/// A program that draws through another driver looks normal, and --frames would never stop it.
void live_program::warn_if_driver_is_unused() {
    if (connection_count_ > 0 || std::chrono::steady_clock::now() < connection_deadline_) return;
    connection_deadline_ = std::chrono::steady_clock::time_point::max();
    std::print(
        stderr,
        "rastersim: warning: {} has not used the rastersim driver after {}. If it is drawing, it bypasses "
        "the model: it must use libglvnd, and keep __GLX_VENDOR_LIBRARY_NAME, "
        "__EGL_VENDOR_LIBRARY_FILENAMES, LD_LIBRARY_PATH and {} in its environment.\n",
        name_, connection_timeout, wire::board_variable);
}

void live_program::take_reply(const word* words, std::size_t size) {
    const auto count = static_cast<word>(size);
    wire::send_words(command_sockets_.local, {&count, 1}, {words, size}, is_interrupted_);
}

/// The driver exits when the socket closes, which flushes the program's output; a signal would not.
void live_program::end_program(std::optional<int> status) {
    has_ended_ = true;
    shutdown(command_sockets_.local, SHUT_RDWR);
    for (int waited_ms = 0; waited_ms < 200 && !process_.has_ended(); ++waited_ms) poll(nullptr, 0, 1);
    process_.stop();
    exit_status_ = status.value_or(process_.get_exit_status());

    if (checker_.is_in_primitive()) epilogue_.put(op::end);
    char text[512];
    for (ssize_t size = 0; (size = recv(error_sockets_.local, text, sizeof text, MSG_DONTWAIT)) > 0;) {
        const diagnostic rejection{"process_rejected", std::string(text, size)};
        diagnostics_.add(rejection);
        put_diagnostic(epilogue_, rejection);
    }
}

void live_program::diagnose_end_of_stream() {
    const std::optional<diagnostic> abnormal_exit = diagnose_exit_status(name_, exit_status_);
    if (is_interrupted_() || abnormal_exit) {
        if (!is_interrupted_()) put_diagnostic(epilogue_, *abnormal_exit);
        if (is_frame_open_) {
            put_diagnostic(
                epilogue_,
                {"incomplete_frame",
                 std::format("{} ended during its last frame, which counts as a whole one", name_), false});
        }
    } else if (reader_.has_partial_command() || checker_.is_in_primitive()) {
        put_diagnostic(epilogue_, {"stream_truncated",
                                   std::format("the command stream of {} ends inside {}", name_,
                                               reader_.has_partial_command() ? "a command" : "begin/end")});
    }
}

std::optional<std::string> live_program::why_nothing_was_drawn() const {
    if (has_drawn_) return std::nullopt;
    const char* display = std::getenv("DISPLAY");
    const char* advice =
        connection_count_ > 0 ? "It had an OpenGL 1.x context; it may need a later version or an extension."
        : display == nullptr || *display == '\0'
            ? "DISPLAY is not set; to run without a screen, use `xvfb-run rastersim run ...`."
            : "It made no OpenGL context. It must ask libglvnd for version 1.x, not for OpenGL ES or a core "
              "profile. If it could not open the display, use `xvfb-run rastersim run ...`.";
    std::string text =
        std::format("{} drew nothing through the model and ended with {}, so there are no results. {}", name_,
                    describe_exit_status(exit_status_), advice);
    for (const diagnostic& entry : diagnostics_) text += std::format("\n  {}: {}", entry.code, entry.message);
    return text;
}

}  // namespace rastersim
