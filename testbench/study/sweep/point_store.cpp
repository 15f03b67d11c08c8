#include "testbench/study/sweep/point_store.h"

#include <sys/stat.h>

#include <chrono>
#include <format>
#include <fstream>
#include <iomanip>
#include <map>
#include <set>
#include <sstream>

#include "models/core/error.h"
#include "testbench/output/output_set.h"
#include "testbench/output/shell.h"

namespace rastersim {
namespace {

/// Written last: the digest and the name of each file that the run looked for, then its own results.
constexpr const char* finished_file = "finished";
constexpr const char* failed_file = "failed";

/// A file is read again only once it has been touched.
std::string file_digest(const std::string& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "none";
    static std::map<std::string, std::string> known;
    std::string& sum = known[std::format("{} {} {} {} {}", path, status.st_ino, status.st_size,
                                         status.st_ctim.tv_sec, status.st_ctim.tv_nsec)];
    if (!sum.empty()) return sum;
    std::ifstream in(path, std::ios::binary);
    char block[1 << 16];
    do {
        in.read(block, sizeof block);
        sum = digest(sum + digest({block, static_cast<std::size_t>(in.gcount())}));
    } while (in);
    return sum;
}

/// Whether the file was created or modified between `start` and now.
bool has_changed_since(const std::string& path, std::chrono::system_clock::time_point start) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
    const std::chrono::sys_time<std::chrono::nanoseconds> changed(
        std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec));
    return changed > start && changed <= std::chrono::system_clock::now();
}

void write_atomically(const std::filesystem::path& path, const std::string& text) {
    output_set outputs;
    outputs.write(path, text);
    outputs.commit();
}

}  // namespace

std::string digest(std::string_view text) {
    // The hash may differ between builds, which share no results anyway.
    return std::format("{:016x}", std::hash<std::string_view>()(text));
}

std::filesystem::path point_store::get_directory(const run_request& point) const {
    static const std::string program = file_digest("/proc/self/exe");
    return directory_ / digest(std::format("{} {} {}", program, images_, shell_line(point.arguments())));
}

bool point_store::is_finished(const run_request& point) const {
    const std::filesystem::path directory = get_directory(point);
    std::ifstream list(directory / finished_file);
    for (std::string sum, path; list >> sum >> std::quoted(path);) {
        if (path.empty()) return sum == file_digest(directory / "results.json");
        if (sum != file_digest(path)) return false;
    }
    return false;
}

std::optional<point_store::failure> point_store::get_failure(const run_request& point) const {
    std::ifstream in(get_directory(point) / failed_file);
    failure what{};
    if (in >> what.bad_input >> std::quoted(what.cause)) return what;
    return std::nullopt;
}

std::vector<const run_request*> point_store::prepare(const std::vector<run_request>& points) const {
    std::vector<const run_request*> unfinished;
    std::set<std::filesystem::path> seen;
    for (const run_request& point : points) {
        const std::filesystem::path directory = get_directory(point);
        if (!seen.insert(directory).second || is_finished(point)) continue;
        if (std::filesystem::is_other(point.workload))
            throw input_error(point.workload,
                              "a sweep's workload must be a regular file, got a pipe or a device");
        file_digest(point.workload);  // here, so that the points' processes inherit it
        // The list shows that results.json is this store's, even if it has been damaged.
        if (std::filesystem::exists(directory / finished_file))
            std::filesystem::remove(directory / "results.json");
        std::filesystem::remove(directory / finished_file);
        std::filesystem::remove(directory / failed_file);
        unfinished.push_back(&point);
    }
    return unfinished;
}

void point_store::run(const run_request& point) const {
    run_options options;
    static_cast<run_request&>(options) = point;
    options.out = get_directory(point);
    options.images = options.report = images_;
    options.timing_only = !images_;
    options.progress = false;
    try {
        const auto start = std::chrono::system_clock::now();
        const run_outcome outcome = run_simulation(options);
        if (outcome.partial) return;
        std::ostringstream list;
        for (const std::string& path : outcome.inputs) {
            if (path.empty()) continue;
            list << file_digest(path) << ' ' << std::quoted(path) << '\n';
            if (has_changed_since(path, start))
                throw std::runtime_error(std::format("input {} changed during the run", path));
        }
        list << file_digest(get_directory(point) / "results.json") << " \"\"\n";
        write_atomically(get_directory(point) / finished_file, list.str());
    } catch (const std::exception& error) {
        store_failure(point, {error.what(), dynamic_cast<const input_error*>(&error) != nullptr});
    }
}

void point_store::store_failure(const run_request& point, const failure& what) const {
    std::ostringstream text;
    text << what.bad_input << ' ' << std::quoted(what.cause) << '\n';
    write_atomically(get_directory(point) / failed_file, text.str());
}

}  // namespace rastersim
