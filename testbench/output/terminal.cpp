#include "testbench/output/terminal.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <format>

namespace rastersim {
namespace {

std::atomic<std::time_t> interrupted_at{0};

void on_interrupt(int signal) {
    if (interrupted_at == 0) interrupted_at = std::time(nullptr);
    // Programs such as `timeout` send one request twice, to the process and to its group.
    if (std::time(nullptr) - interrupted_at < 2) return;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

void catch_interrupts() {
    std::signal(SIGINT, on_interrupt);
    std::signal(SIGTERM, on_interrupt);
    if (std::signal(SIGHUP, on_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
    std::signal(SIGXFSZ, [](int) {});  // a write past the size limit then fails like one to a full disk
}

bool was_interrupted() {
    return interrupted_at.load(std::memory_order_relaxed) != 0;
}

progress_line::progress_line(bool is_enabled) : shown_on_terminal_(is_enabled && isatty(STDERR_FILENO)) {}

void progress_line::show(const std::string& text, std::optional<double> share) {
    std::string estimate;
    if (share && *share > 0 && *share <= 1) {
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
        const auto left = static_cast<long>(std::min(spent.count() * (1 - *share) / *share, 1e9));
        estimate = std::format(", {:.0f}%, {}:{:02} left", 100 * *share, left / 60, left % 60);
    }
    std::fputs(std::format("\r{}{}\x1b[K", text, estimate).c_str(), stderr);
    visible_ = true;
    next_second_ = std::time(nullptr) + 1;
}

void progress_line::show_count(std::size_t done, std::size_t all, const char* things) {
    show(std::format("{} of {} {}", done, all, things), static_cast<double>(done) / static_cast<double>(all));
}

void progress_line::erase() {
    if (visible_) std::fputs("\r\x1b[K", stderr);
    visible_ = false;
}

}  // namespace rastersim
