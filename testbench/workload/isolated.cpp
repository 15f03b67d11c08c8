#include "testbench/workload/isolated.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <format>
#include <fstream>
#include <system_error>

#include "models/core/error.h"

namespace rastersim {
namespace {

enum child_status { job_done = 0, job_refused = 70, job_out_of_memory, job_gave_up };

void limit_child(std::uint64_t cpu_seconds, std::uint64_t memory_bytes) {
    std::uint64_t pages_in_use = 0;
    std::ifstream("/proc/self/statm") >> pages_in_use;
    const rlim_t address_space = pages_in_use * static_cast<std::uint64_t>(getpagesize()) + memory_bytes;
    const rlimit memory{address_space, address_space};
    const rlimit time{cpu_seconds, cpu_seconds + 1};
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_AS, &memory);
    setrlimit(RLIMIT_CPU, &time);
    setrlimit(RLIMIT_CORE, &no_core);
    // The parent's handlers, exit hooks and terminal are not the child's to use.
    for (const int fault : {SIGSEGV, SIGABRT, SIGFPE, SIGBUS, SIGXCPU}) std::signal(fault, SIG_DFL);
    std::atexit([] { _exit(job_gave_up); });
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

[[noreturn]] void run_child(int pipe_end, const std::function<void(parcel&)>& job) {
    parcel result;
    child_status status = job_done;
    try {
        job(result);
    } catch (const std::bad_alloc&) {
        _exit(job_out_of_memory);
    } catch (const std::exception& cause) {
        result.bytes = cause.what();
        status = job_refused;
    } catch (...) {
        _exit(job_gave_up);
    }
    FILE* out = fdopen(pipe_end, "w");
    const bool sent = std::fwrite(result.bytes.data(), 1, result.bytes.size(), out) == result.bytes.size();
    _exit(sent && std::fflush(out) == 0 ? status : job_gave_up);
}

}  // namespace

parcel run_isolated(const char* library, std::uint64_t cpu_seconds, std::uint64_t memory_bytes,
                    const std::function<void(parcel&)>& job) {
    int ends[2];
    const pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0)
        throw std::system_error(errno, std::generic_category(),
                                std::format("cannot start a process for {}", library));
    if (child == 0) {
        close(ends[0]);
        limit_child(cpu_seconds, memory_bytes);
        run_child(ends[1], job);
    }
    close(ends[1]);
    parcel result;
    std::vector<char> chunk(1 << 16);
    while (const ssize_t size = TEMP_FAILURE_RETRY(read(ends[0], chunk.data(), chunk.size()))) {
        if (size < 0) break;
        result.bytes.append(chunk.data(), static_cast<std::size_t>(size));
    }
    close(ends[0]);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));

    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : job_gave_up;
    if (code == job_done) return result;
    if (code == job_refused) throw input_error(result.bytes);
    if (code == job_out_of_memory)
        throw input_error(std::format("{} exceeded its memory limit of {} MB", library, memory_bytes >> 20));
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU) {
        throw input_error(std::format("{} exceeded its CPU time limit of {} s", library, cpu_seconds));
    }
    throw input_error(std::format(
        "{} {}; the input is malformed or uses a feature that {} does not support", library,
        WIFSIGNALED(status) ? std::format("crashed with signal {}", WTERMSIG(status)) : "exited early",
        library));
}

}  // namespace rastersim
