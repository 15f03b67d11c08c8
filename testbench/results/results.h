#pragma once

#include <iosfwd>
#include <map>
#include <string>

#include "models/core/run_record.h"

namespace rastersim {

class machine_config;

/// The version of results.json.
constexpr int results_format = 1;

struct setting {
    std::string text;
    bool is_name = false;  ///< otherwise a number, true or false
};
using setting_map = std::map<std::string, setting>;

setting_map settings_of(const machine_config& config);

/// The values of a cost model, by name.
using cost_list = std::vector<std::pair<std::string, double>>;

/// What was run, and what it cost the computer that ran it.
struct run_info {
    std::string workload;
    std::string machine;
    std::string kind;
    setting_map settings;
    /// Shell words that repeat the run when they follow `rastersim run` and further options, such as
    /// "--machine out/machine.toml --frames 3 'my scene.cmds'".
    std::string arguments;
    double cpu_seconds = 0;
    std::uint64_t peak_memory_bytes = 0;
    bool partial = false;      ///< the run was interrupted
    bool timing_only = false;  ///< the frames have no checksums
};

struct run_results {
    run_record record;
    run_info info;
};

/// Writes results.json, which holds the whole record.
void write_results(std::ostream& out, const run_record& record, const run_info& info);

/// Reads a results.json, or the one in a directory. Throws input_error.
run_results read_results(const std::string& path);

/// What the terminal shows after a run.
std::string summary(const run_record& record, const run_info& info, const cost_list& costs = {});

}  // namespace rastersim
