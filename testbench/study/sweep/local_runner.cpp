#include <sched.h>
#include <spdlog/spdlog.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <format>
#include <map>

#include "testbench/output/terminal.h"
#include "testbench/study/sweep/point_runners.h"

namespace rastersim {
namespace {

std::size_t usable_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/// SystemC elaborates once per process. Forking also spares each point the loading of the program.
class point_processes {
public:
    explicit point_processes(const point_store& store) : store_(store) {
        std::signal(SIGCHLD, SIG_DFL);
        sigemptyset(&child_ended_);
        sigaddset(&child_ended_, SIGCHLD);
        sigprocmask(SIG_BLOCK, &child_ended_, &mask_before_);
    }
    ~point_processes() {
        for (const auto& child : running_) kill(child.first, SIGKILL);
        for (const auto& child : running_) waitpid(child.first, nullptr, 0);
        sigprocmask(SIG_SETMASK, &mask_before_, nullptr);
    }

    std::size_t running() const { return running_.size(); }

    void start(const run_request& point) {
        const pid_t parent = getpid();
        const pid_t child = fork();
        if (child < 0)
            throw std::system_error(
                errno, std::generic_category(),
                std::format("cannot fork with {} points running; reduce --jobs", running()));
        if (child > 0) {
            running_[child] = &point;
            return;
        }
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, &mask_before_, nullptr);
        try {
            if (getppid() == parent) store_.run(point);
        } catch (const std::exception& error) {
            spdlog::error("{}", error.what());
        }
        _exit(0);
    }

    /// Waits a moment at most, and returns how many points ended.
    std::size_t reap() {
        const timespec moment{0, 200'000'000};
        sigtimedwait(&child_ended_, nullptr, &moment);
        std::size_t ended = 0;
        int status = 0;
        for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
            const auto point = running_.extract(child);
            if (point.empty()) continue;
            ++ended;
            if (WIFSIGNALED(status) && !was_interrupted())
                store_.store_failure(*point.mapped(),
                                     {std::format("terminated by signal {} ({})", WTERMSIG(status),
                                                  strsignal(WTERMSIG(status))),
                                      false});
        }
        return ended;
    }

private:
    const point_store& store_;
    std::map<pid_t, const run_request*> running_;
    sigset_t child_ended_{};
    sigset_t mask_before_{};
};

}  // namespace

void run_points_here(const std::vector<const run_request*>& points, const point_store& store,
                     std::size_t jobs) {
    if (jobs == 0) jobs = usable_cores();
    point_processes processes(store);
    progress_line progress;
    std::size_t started = 0;
    for (std::size_t ended = 0; ended < points.size() && !was_interrupted(); ended += processes.reap()) {
        while (started < points.size() && processes.running() < jobs) processes.start(*points[started++]);
        if (progress.due()) progress.show_count(ended, points.size(), "points");
    }
}

}  // namespace rastersim
