#include "testbench/opengl/live/program_exit.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <format>

namespace rastersim {
namespace {

constexpr int signal_status_base = 128;
constexpr int timeout_utility_status = 124;

bool is_signal_status(int status) {
    return status > signal_status_base && status < signal_status_base + NSIG;
}

}  // namespace

std::string describe_exit_status(int status) {
    if (!is_signal_status(status)) return std::format("status {}", status);
    return std::format("signal {} ({})", status - signal_status_base, strsignal(status - signal_status_base));
}

std::optional<diagnostic> diagnose_exit_status(const std::string& program, int status) {
    if (status == EXIT_SUCCESS) return std::nullopt;
    const std::string message = std::format("{} ended with {}", program, describe_exit_status(status));
    // A user who stops the program chooses where the workload ends, as with --frames.
    if (status == timeout_utility_status ||
        std::ranges::contains(std::array{SIGINT, SIGTERM, SIGHUP}, status - signal_status_base))
        return diagnostic{"program_stopped", message, false};
    return diagnostic{is_signal_status(status) ? "program_crashed" : "program_failed",
                      message + ", so the frames are only a part of its workload"};
}

}  // namespace rastersim
