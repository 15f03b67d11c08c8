#pragma once

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <span>

#include "models/protocol/command.h"

/// What passes between the OpenGL driver, inside the program, and the simulator. On their socket a command is
/// its code, its size and its words; a reply is its size and its words.
namespace rastersim::wire {

/// Holds the words of a `board` in decimal.
constexpr const char* board_variable = "RASTERSIM_BOARD";

/// The first command of each process. The reply is the number of processes that drew before it.
constexpr op hello = op::first_testbench;

struct board {
    int socket = -1;
    int error_socket = -1;  ///< takes a datagram of text from a process that cannot use `socket`
    int simulator = 0;      ///< the process at their other end
    int width = 0;
    int height = 0;
    std::array<int, 4> single_bits{};  ///< red, green, blue and alpha of a single-buffered window
    std::array<int, 4> double_bits{};
    int depth_bits = 0;
    int depth_bits_beside_stencil = 0;
    int stencil_bits = 0;
    int texel_bits = 0;        ///< the most that a texel can have
    int gl_minor_version = 0;  ///< of the OpenGL 1.x to advertise
    int display_width = 0;
    int display_height = 0;
    int max_samples = 1;  ///< that a window as high as the display has space for

    template <class Visit>
    void for_each_field(Visit visit) {
        for (int* field :
             {&socket, &error_socket, &simulator, &width, &height, &depth_bits, &depth_bits_beside_stencil,
              &stencil_bits, &texel_bits, &gl_minor_version, &display_width, &display_height, &max_samples}) {
            visit(*field);
        }
        for (int& bits : single_bits) visit(bits);
        for (int& bits : double_bits) visit(bits);
    }
};

/// An image that fits in the socket's buffer passes without a task switch for each part.
inline void enlarge_send_buffer(int socket) {
    constexpr int bytes = 1 << 20;
    setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &bytes, sizeof bytes);
}

/// Sends both in one piece. False once the other end has gone, or if `is_cancelled` says so after a signal.
template <class IsCancelled>
bool send_words(int socket, std::span<const word> head, std::span<const word> body,
                IsCancelled is_cancelled) {
    iovec parts[] = {{const_cast<word*>(head.data()), head.size_bytes()},
                     {const_cast<word*>(body.data()), body.size_bytes()}};
    msghdr message{};
    message.msg_iov = parts;
    message.msg_iovlen = std::size(parts);
    while (parts[0].iov_len + parts[1].iov_len > 0) {
        ssize_t sent = sendmsg(socket, &message, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR && !is_cancelled()) continue;
        if (sent < 0) return false;
        for (iovec& part : parts) {
            const std::size_t done = std::min<std::size_t>(sent, part.iov_len);
            part = {static_cast<byte*>(part.iov_base) + done, part.iov_len - done};
            sent -= static_cast<ssize_t>(done);
        }
    }
    return true;
}

}  // namespace rastersim::wire
