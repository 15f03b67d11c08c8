#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace rastersim {

/// A program and everything that it starts. None of them outlives the program, this object or this process,
/// however those end. They stay in our process group, so that the terminal treats them as it treats us.
class process_tree {
public:
    /// `inherited` are descriptors that the program keeps, and `withheld` is one that only we may hold open.
    /// Throws input_error if the program cannot be started, or is set-user-ID or set-group-ID. What it starts
    /// in turn runs without such privileges.
    process_tree(std::vector<std::string> argv, std::vector<std::string> environment,
                 std::initializer_list<int> inherited, int withheld);
    process_tree(const process_tree&) = delete;
    process_tree& operator=(const process_tree&) = delete;
    ~process_tree() { stop(); }

    /// Whether the program has ended, without waiting for it.
    bool has_ended();
    /// Ends the program if it still runs.
    void stop();
    /// As a shell gives it: 128 plus the signal's number for a program that was killed.
    int get_exit_status() const { return status_; }

private:
    void collect(int options);

    pid_t keeper_ = 0;
    int status_ = 0;
};

}  // namespace rastersim
