#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <format>
#include <fstream>
#include <numeric>

#include "models/core/parse_number.h"
#include "models/core/text.h"
#include "testbench/output/output_directory.h"
#include "testbench/output/shell.h"
#include "testbench/output/terminal.h"
#include "testbench/study/sweep/point_runners.h"

namespace rastersim {
namespace {

constexpr std::size_t max_tasks = 1000;  // more would only crowd the queue

/// Defaults in the environment that would hide the job from squeue or scancel, make sbatch block, or send a
/// task's errors to another file than its log.
constexpr std::string_view ignored_variables[] = {"SQUEUE_", "SCANCEL_", "SBATCH_WAIT=", "SBATCH_ERROR="};

[[noreturn]] void throw_slurm_error(const std::string& program, const program_result& result) {
    throw std::runtime_error(
        std::format("{} failed with status {}: {}", program, result.status, trimmed(result.output)));
}

std::string run_slurm_command(const std::vector<std::string>& command) {
    const program_result result = run_program(command, ignored_variables);
    if (result.status != 0) throw_slurm_error(command[0], result);
    return result.output;
}

/// The first line that starts with a job id. Warnings and cluster headings share the output.
std::optional<std::string> find_job_line(const std::string& output) {
    for (const std::string& line : split(output, '\n')) {
        const std::string text = trimmed(line);
        if (text.find_first_of("0123456789") == 0) return text;
    }
    return std::nullopt;
}

std::size_t query_max_array_tasks() {
    const std::string settings = lower_case(run_slurm_command({"scontrol", "show", "config"}));
    std::size_t maximum = max_tasks;
    for (const char* limit : {"maxarraysize", "max_array_tasks"}) {
        const std::size_t offset = settings.find_first_not_of("= ", settings.find('=', settings.find(limit)));
        std::string_view value = std::string_view(settings).substr(std::min(offset, settings.size()));
        maximum = std::min(maximum, consume_number<std::size_t>(value).value_or(maximum));
    }
    if (maximum == 0)
        throw std::runtime_error("--slurm needs job arrays, but the cluster's MaxArraySize is 0");
    return maximum;
}

/// The job array of one sweep. Task t runs points t, t + tasks, ... one after another.
class job_array {
public:
    job_array(const std::vector<const run_request*>& points, const point_store& store, std::size_t tasks)
        : points_(points),
          store_(store),
          tasks_(tasks),
          points_directory_(std::filesystem::weakly_canonical(std::filesystem::absolute(store.directory()))),
          scripts_(points_directory_.parent_path() / "slurm"),
          job_name_("rastersim-" + digest(points_directory_.string())),
          filter_options_{"--name=" + job_name_, std::format("--user={}", getuid())} {}

    void submit(const std::vector<std::string>& options) {
        cancel();  // what a killed sweep left in the queue
        write_scripts();
        std::vector<std::string> command{"sbatch", "--parsable"};
        command.append_range(options);
        command.insert(command.end(),
                       {"--job-name=" + job_name_, std::format("--array=0-{}", tasks_ - 1),
                        "--chdir=" + scripts_.string(), "--output=" + log_pattern(), scripts_ / "job.sh"});
        const std::string output = run_slurm_command(command);
        const std::optional<std::string> line = find_job_line(output);
        if (!line) throw std::runtime_error("sbatch returned no job id: " + trimmed(output));
        const std::vector<std::string> id_and_cluster = split(*line, ';');
        if (id_and_cluster.size() > 1) filter_options_.push_back("--clusters=" + id_and_cluster[1]);
        spdlog::info("Slurm job {} runs {} points in {} tasks", id_and_cluster[0], points_.size(), tasks_);
    }

    void cancel() const { run_slurm_command(append_filter({"scancel"})); }

    /// A controller that is unreachable for a few polls does not end the sweep.
    bool is_queued() {
        constexpr int max_failed_polls = 20;
        // Without --all, squeue omits the jobs of hidden partitions.
        const program_result result =
            run_program(append_filter({"squeue", "--all", "--noheader", "--format=%i"}), ignored_variables);
        failed_polls_ = result.status == 0 ? 0 : failed_polls_ + 1;
        if (failed_polls_ == max_failed_polls) throw_slurm_error("squeue", result);
        return result.status != 0 || find_job_line(result.output);
    }

    std::string describe_failure(std::size_t point) const {
        std::ifstream log(scripts_ / std::format("task-{}.log", point % tasks_));
        std::string last = "it wrote no log; the nodes must share " + scripts_.string();
        if (log) last = "its log is empty";
        for (std::string line; std::getline(log, line);) last = line;
        return std::format("Slurm task {} ended with no result: {}", point % tasks_, last);
    }

private:
    std::vector<std::string> append_filter(std::vector<std::string> command) const {
        command.append_range(filter_options_);
        return command;
    }

    /// In a log's name Slurm reads '%' as the start of a pattern, and a backslash as the end of all patterns.
    std::string log_pattern() const {
        if (scripts_.string().find('\\') != std::string::npos) return "/dev/null";
        return std::format("{}/task-%a.log", join(split(scripts_.string(), '%'), "%%"));
    }

    void write_scripts() const {
        const std::string program = std::filesystem::read_symlink("/proc/self/exe");
        output_set outputs;
        output_directory directory(outputs, scripts_, "slurm");
        directory.write("job.sh", "#!/bin/sh\nexec /bin/sh \"./task-$SLURM_ARRAY_TASK_ID.sh\"\n");
        for (std::size_t task = 0; task < tasks_; ++task) {
            std::string script = shell_line({"cd", std::filesystem::current_path()}) + " || exit\n";
            for (std::size_t i = task; i < points_.size(); i += tasks_)
                script += std::format(
                    "{} {} {}\n", shell_line({program, "point", "--store", points_directory_}),
                    store_.images() ? "--images" : "--no-images", shell_line(points_[i]->arguments()));
            directory.write(std::format("task-{}.sh", task), script);
        }
        // Slurm writes the logs, so a log counts as rastersim's if its script does.
        for (std::size_t task = 0; task < max_tasks; ++task) {
            const std::string log = std::format("task-{}.log", task);
            if (directory.owns_file(std::format("task-{}.sh", task))) std::filesystem::remove(scripts_ / log);
            if (task < tasks_) directory.check_replaceable(log);
        }
        directory.commit();
    }

    const std::vector<const run_request*>& points_;
    const point_store& store_;
    std::size_t tasks_;
    std::filesystem::path points_directory_;
    std::filesystem::path scripts_;
    std::string job_name_;
    std::vector<std::string> filter_options_;  ///< select this job for squeue and scancel
    int failed_polls_ = 0;
};

}  // namespace

void run_points_on_slurm(const std::vector<const run_request*>& points, const point_store& store,
                         const runner_options& options) {
    if (points.empty()) return;
    if (!has_program("sbatch"))
        throw std::runtime_error("--slurm needs Slurm's sbatch, which is not on PATH");
    job_array job(points, store,
                  std::min({points.size(), query_max_array_tasks(), options.jobs ? options.jobs : SIZE_MAX}));
    job.submit(options.slurm_options);

    std::vector<std::size_t> open(points.size());
    std::iota(open.begin(), open.end(), 0);
    const auto has_ended = [&](std::size_t i) {
        return store.is_finished(*points[i]) || store.get_failure(*points[i]);
    };
    progress_line progress;
    // The polls slow down, to spare the controller. A shared directory may show a result a little after its
    // job ends.
    for (int poll = 0, polls_since_end = 0; !open.empty() && polls_since_end < 3; ++poll) {
        for (int tenth = 0; tenth < std::min(5 + poll, 150) && !was_interrupted(); ++tenth) usleep(100'000);
        if (was_interrupted()) return job.cancel();
        polls_since_end = job.is_queued() ? 0 : polls_since_end + 1;
        open.erase(std::remove_if(open.begin(), open.end(), has_ended), open.end());
        if (progress.due()) progress.show_count(points.size() - open.size(), points.size(), "points");
    }
    if (!open.empty()) job.cancel();  // no task may outlive its point's failure record
    for (const std::size_t i : open) store.store_failure(*points[i], {job.describe_failure(i), false});
}

}  // namespace rastersim
