#include "testbench/opengl/driver/connection.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <print>
#include <sstream>

namespace rastersim::driver {
namespace {

constexpr int ids_per_process_log2 = 22;

/// The program's exit handlers could call OpenGL again, so they are remaining out.
[[noreturn]] void end_program(int status) {
    std::fflush(nullptr);
    _exit(status);
}

/// The program may have closed an inherited descriptor, and reused its number.
bool is_simulator_socket(int socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.pid == get_board()->simulator;
}

/// For a process that cannot use the command socket.
[[noreturn]] void reject_process(std::string_view reason) {
    const std::string message = std::format("{} was terminated: {}", program_invocation_short_name, reason);
    if (const int socket = get_board()->error_socket; is_simulator_socket(socket))
        send(socket, message.data(), message.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    else
        std::print(stderr, "rastersim: {}\n", message);
    end_program(EXIT_FAILURE);
}

[[noreturn]] void reject_second_process() {
    reject_process("another process is drawing, and the model serves one process at a time");
}

std::optional<wire::board> read_board() {
    const char* text = std::getenv(wire::board_variable);
    if (text == nullptr) return std::nullopt;
    std::istringstream fields(text);
    wire::board board;
    board.for_each_field([&](int& field) { fields >> field; });
    return fields ? std::optional(board) : std::nullopt;
}

void receive_words(int socket, word* words, std::size_t count) {
    auto* bytes = reinterpret_cast<byte*>(words);
    for (std::size_t remaining = count * sizeof(word); remaining > 0;) {
        const ssize_t received = recv(socket, bytes, remaining, MSG_WAITALL);
        if (received < 0 && errno == EINTR) continue;
        if (received <= 0) end_program(EXIT_SUCCESS);
        bytes += received;
        remaining -= received;
    }
}

}  // namespace

const wire::board* get_board() {
    static const std::optional<wire::board> board = read_board();
    return board ? &*board : nullptr;
}

connection& connection::get() {
    // Never destroyed: programs call OpenGL from their exit handlers.
    static auto* const instance = new connection;
    return *instance;
}

connection::connection() : socket_(get_board()->socket), process_(getpid()) {
    if (!is_simulator_socket(socket_))
        reject_process(
            std::format("descriptor {}, the socket inherited from the simulator, was closed", socket_));
    if (lockf(socket_, F_TLOCK, 0) != 0) reject_second_process();

    command_buffer handshake;
    handshake.put(wire::hello);
    transmit({}, handshake);
    std::vector<word> earlier_processes;
    receive(earlier_processes);
    next_id_ = earlier_processes.at(0) << ids_per_process_log2;
    if (next_id_ != 0) context_ = ~word{0};
}

word connection::allocate_id() {
    const std::lock_guard lock(mutex_);
    return next_id_++;
}

void connection::send(command_buffer& commands, std::optional<word> context, std::optional<word> window,
                      std::vector<word>* reply) {
    if (commands.words().empty()) return;
    // A forked child holds a copy of what its parent has yet to send.
    if (getpid() != process_) return reply != nullptr ? reject_second_process() : commands.clear();
    const std::lock_guard lock(mutex_);
    command_buffer switches;
    if (context && context != context_) switches.put(op::context, *context);
    const bool opens_window = commands.words().front() == tag_of(op::window);
    if (window && window != window_ && !opens_window) switches.put(op::select_window, *window);
    context_ = context.value_or(context_);
    window_ = window.value_or(window_);
    transmit(switches, commands);
    if (reply != nullptr) receive(*reply);
}

void connection::transmit(const command_buffer& switches, command_buffer& commands) const {
    if (!wire::send_words(socket_, switches.words(), commands.words(), [] { return false; }))
        end_program(EXIT_SUCCESS);
    commands.clear();
}

void connection::receive(std::vector<word>& reply) const {
    word size = 0;
    receive_words(socket_, &size, 1);
    reply.resize(size);
    receive_words(socket_, reply.data(), size);
}

}  // namespace rastersim::driver
