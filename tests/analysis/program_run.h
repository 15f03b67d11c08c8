#pragma once

#include <gmock/gmock.h>

#include "testbench/output/shell.h"
#include "testbench/results/metrics.h"
#include "tests/analysis/sample.h"

namespace rastersim::analysis_sample {

/// A run of the program, with `arguments` separated by spaces, and its output directory.
class program_run {
public:
    explicit program_run(const std::string& arguments) {
        std::vector<std::string> words{RASTERSIM_PROGRAM};
        std::istringstream list(arguments);
        for (std::string word; list >> word;)
            words.push_back(word.starts_with("traces/") ? SOURCE_DIR "/" + word : word);
        words.insert(words.end(), {"--out", directory_ / "out"});
        result = run_program(words);
    }

    run_results load_results() const {
        EXPECT_EQ(result.status, 0) << result.output;
        return read_results(directory_ / "out");
    }
    std::string load_report() const {
        EXPECT_EQ(result.status, 0) << result.output;
        std::ostringstream page;
        page << std::ifstream(directory_ / "out/report.html").rdbuf();
        return page.str();
    }

    program_result result;

private:
    scratch_directory directory_;
};

inline double get_metric(const run_record& record, const std::string& name) {
    for (const metric& each : get_metrics(record))
        if (each.name == name) return each.value;
    throw std::out_of_range("no metric " + name);
}

}  // namespace rastersim::analysis_sample
