// The first release listed only its machine-specific outputs. The others are recognised by their content.
#include <fnmatch.h>

#include <fstream>
#include <set>

#include "models/core/parse_number.h"
#include "testbench/output/manifest.h"
#include "testbench/output/output_directory.h"
#include "testbench/output/png.h"

namespace rastersim {
namespace {

constexpr std::size_t max_header_bytes = 1 << 20;

/// Returns nullopt if `file` is not the results.json of a run.
std::optional<std::size_t> read_frame_count(const std::filesystem::path& file) {
    constexpr std::string_view key = "\"frames\": ";
    const std::string header = read_file_prefix(file, max_header_bytes);
    const std::size_t offset = header.find(key, header.find("\"simulated_ps\": "));
    if (!header.starts_with("{\n  \"format\": ") || offset == std::string::npos) return std::nullopt;
    std::string_view value = std::string_view(header).substr(offset + key.size());
    return consume_number<std::size_t>(value).value_or(0);
}

bool is_run_image(const std::filesystem::path& file, std::size_t frame_count) {
    const std::string name = file.filename();
    std::string_view digits = std::string_view(name).substr(name.find('-') + 1);
    const std::size_t frame = consume_number<std::size_t>(digits).value_or(frame_count);
    return frame < frame_count &&
           (name == image_name("frame", frame) || name == image_name("screen", frame)) &&
           matches_png_encoder(read_file_prefix(file, SIZE_MAX));
}

}  // namespace

void infer_format1_manifest(const std::filesystem::path& directory, const manifest_visitor& visit) {
    const auto contains = [&](const char* name, std::string_view text) {
        return read_file_prefix(directory / name, max_header_bytes).contains(text);
    };
    const std::optional<std::size_t> frame_count = read_frame_count(directory / "results.json");
    std::set<std::string> run_outputs;
    std::ifstream list(directory / manifest_name);
    for (std::string name; std::getline(list, name);) run_outputs.insert(name);
    if (frame_count) run_outputs.insert({"results.json", "machine.toml"});
    if (contains("report.html", "<title>rastersim report</title>")) run_outputs.insert("report.html");
    const bool has_sweep_table = contains("sweep.csv", ",error,folder,command\n");
    const bool has_job_script = contains("job.sh", "exec /bin/sh \"./task-$SLURM_ARRAY_TASK_ID.sh\"");

    std::error_code unreadable;
    for (const auto& file : std::filesystem::directory_iterator(directory, unreadable)) {
        if (!file.is_regular_file(unreadable)) continue;
        const std::string name = file.path().filename();
        const auto add_entry = [&](const char* command) { visit({compute_file_crc32(file), command, name}); };
        if (run_outputs.contains(name) || is_run_image(file, frame_count.value_or(0)))
            add_entry("run");
        else if (has_sweep_table && name == "sweep.csv")
            add_entry("sweep");
        else if (has_job_script && (name == "job.sh" || fnmatch("task-[0-9]*.sh", name.c_str(), 0) == 0))
            add_entry("slurm");
    }
}

}  // namespace rastersim
