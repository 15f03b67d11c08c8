#include "testbench/run/inactive_overrides.h"

#include <filesystem>
#include <format>
#include <map>

#include "models/core/error.h"
#include "models/display/display_config.h"
#include "testbench/run/pipeline_harness.h"
#include "testbench/workload/workload.h"

namespace rastersim {
namespace {

/// A trace can enable the display.custom_* keys with its own `video_mode custom`.
bool selects_custom_mode(const std::string& path, const machine& board) {
    static std::map<std::string, bool> scanned_traces;
    if (!is_trace_name(path) || !std::filesystem::is_regular_file(path)) return false;
    const auto [entry, is_new] = scanned_traces.emplace(path, false);
    if (!is_new) return entry->second;
    const std::unique_ptr<workload> trace = open_workload(path, get_planes(board));
    for (command next; !entry->second && trace->next(next);)
        entry->second =
            next.code == op::video_mode && next.u(0) == to_word(display_config::mode_number::custom);
    return entry->second;
}

}  // namespace

std::string inactive_override::describe(const std::string& machine_name) const {
    return std::format("{} has no effect on {}: it requires {}", text, machine_name, condition);
}

std::vector<inactive_override> find_inactive_overrides(const run_request& request, const machine& board) {
    const inactive_parameters inactive = board.config->find_inactive();
    std::vector<inactive_override> found;
    for (const std::string& text : request.overrides) {
        const std::string key = split_setting(text, "--set").first;
        const std::optional<std::string> condition = inactive.find_condition(board.config->at(key));
        if (condition &&
            !(key.starts_with("display.custom_") && selects_custom_mode(request.workload, board)))
            found.push_back({text, key, *condition});
    }
    return found;
}

void check_overrides(const run_request& request, const machine& board) {
    const std::vector<inactive_override> found = find_inactive_overrides(request, board);
    if (!found.empty()) throw input_error("--set " + found.front().describe(board.file.name));
}

}  // namespace rastersim
