#include "testbench/opengl/live/process_tree.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <format>
#include <fstream>
#include <sstream>
#include <system_error>

#include "models/core/error.h"
#include "models/core/text.h"

namespace rastersim {
namespace {

constexpr int stop_request = SIGUSR1;
constexpr unsigned seconds_to_exit = 2;

int shell_status(int status) {
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    for (std::string& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

void signal_children(int signal) {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
        const pid_t process = std::atoi(entry.path().filename().c_str());
        std::string status;
        if (process <= 0 || !std::getline(std::ifstream(entry.path() / "stat"), status)) continue;
        char state = 0;
        pid_t parent = 0;
        std::istringstream(status.substr(status.rfind(')') + 1)) >> state >> parent;
        if (parent == getpid()) kill(process, signal);
    }
}

/// Waits until the keeper has no child left, and returns the status of `program`. Orphans become its
/// children.
int keep(pid_t program) {
    sigset_t events;
    sigemptyset(&events);
    for (const int event : {SIGCHLD, SIGALRM, stop_request}) sigaddset(&events, event);
    int program_status = 0;
    int ending_signal = 0;
    for (;;) {
        const int event = sigwaitinfo(&events, nullptr);
        bool stopping = event == stop_request;
        int status = 0;
        pid_t child = 0;
        while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
            if (child != program) continue;
            program_status = shell_status(status);
            stopping = true;
        }
        if (child < 0) return program_status;
        if (stopping && ending_signal == 0) {
            ending_signal = SIGTERM;
            alarm(seconds_to_exit);
        }
        if (event == SIGALRM) ending_signal = SIGKILL;
        if (ending_signal != 0) signal_children(ending_signal);
    }
}

/// The file that posix_spawnp would execute; empty if there is none.
std::filesystem::path find_executable(const std::string& name) {
    if (name.contains('/')) return name;
    const char* search_path = std::getenv("PATH");
    for (const std::string& directory : split(search_path != nullptr ? search_path : "/bin:/usr/bin", ':')) {
        const auto path = std::filesystem::path(directory) / name;
        std::error_code ignored;
        if (access(path.c_str(), X_OK) == 0 && is_regular_file(path, ignored)) return path;
    }
    return {};
}

/// Running it without the privileges that it was given is the user's decision.
void reject_privileged_program(const std::string& name) {
    const std::filesystem::path path = find_executable(name);
    struct stat file{};
    if (stat(path.c_str(), &file) != 0) return;
    const bool changes_user = (file.st_mode & S_ISUID) != 0 && file.st_uid != getuid();
    const bool changes_group = (file.st_mode & S_ISGID) != 0 && file.st_gid != getgid();
    if (!changes_user && !changes_group) return;
    throw input_error(path,
                      std::format("the program is {} (mode {:o}), so libglvnd would bypass the rastersim "
                                  "driver; to run it without that privilege, put `env` before its name",
                                  changes_user ? "setuid" : "setgid", file.st_mode & 07777));
}

/// Runs in the keeper. Returns an errno value.
int spawn(pid_t& program, std::vector<std::string>& argv, std::vector<std::string>& environment) {
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    std::signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, stop_request);
    // A privileged program that a launcher script starts would ignore the environment that selects the
    // driver.
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &usual);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    return posix_spawnp(&program, argv.front().c_str(), nullptr, &attributes, c_strings(argv).data(),
                        c_strings(environment).data());
}

}  // namespace

process_tree::process_tree(std::vector<std::string> argv, std::vector<std::string> environment,
                           std::initializer_list<int> inherited, int withheld) {
    reject_privileged_program(argv.front());
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
    keeper_ = fork();
    if (keeper_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
    if (keeper_ == 0) {
        close(withheld);
        for (const int descriptor : inherited) fcntl(descriptor, F_SETFD, 0);
        pid_t program = 0;
        const int failure = spawn(program, argv, environment);
        for (const int descriptor : inherited) close(descriptor);
        const bool reported = write(report[1], &failure, sizeof failure) == sizeof failure;
        _exit(failure == 0 && reported ? keep(program) : EXIT_FAILURE);
    }
    close(report[1]);
    int failure = 0;
    while (read(report[0], &failure, sizeof failure) < 0 && errno == EINTR) continue;
    close(report[0]);
    if (failure == 0) return;
    collect(0);
    throw input_error(argv.front(), std::string("cannot start the program: ") + std::strerror(failure));
}

void process_tree::collect(int options) {
    int status = 0;
    pid_t found = 0;
    while ((found = waitpid(keeper_, &status, options)) < 0 && errno == EINTR) continue;
    if (found == 0) return;
    status_ = shell_status(status);
    keeper_ = 0;
}

bool process_tree::has_ended() {
    if (keeper_ != 0) collect(WNOHANG);
    return keeper_ == 0;
}

void process_tree::stop() {
    if (keeper_ == 0) return;
    kill(keeper_, stop_request);
    collect(0);
}

}  // namespace rastersim
