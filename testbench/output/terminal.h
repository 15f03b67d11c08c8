#pragma once

#include <chrono>
#include <ctime>
#include <optional>
#include <string>

namespace rastersim {

/// From now on SIGINT, SIGTERM and SIGHUP only ask the work to end early. A later repeat ends the process.
void catch_interrupts();
bool was_interrupted();

/// A line on standard error that is rewritten once a second, if that is a terminal, and erased at the end.
class progress_line {
public:
    explicit progress_line(bool is_enabled = true);
    progress_line(const progress_line&) = delete;
    progress_line& operator=(const progress_line&) = delete;
    ~progress_line() { erase(); }

    /// Cheap enough to ask for every command.
    bool due() const { return shown_on_terminal_ && std::time(nullptr) >= next_second_; }
    /// `share` is the part of the work that is done, from which the time left is estimated.
    void show(const std::string& text, std::optional<double> share);
    void show_count(std::size_t done, std::size_t all, const char* things);
    void erase();

private:
    bool shown_on_terminal_;
    bool visible_ = false;
    std::time_t next_second_ = std::time(nullptr) + 1;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace rastersim
