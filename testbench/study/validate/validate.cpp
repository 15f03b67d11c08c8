#include "testbench/study/validate/validate.h"

#include <cstdlib>
#include <system_error>

#include "models/core/error.h"
#include "testbench/output/output_directory.h"
#include "testbench/results/report/page.h"
#include "testbench/results/text.h"
#include "testbench/study/validate/validation_table.h"

namespace rastersim {
namespace {

class temporary_directory {
public:
    temporary_directory() {
        if (mkdtemp(path_.data()) == nullptr)
            throw std::system_error(errno, std::generic_category(), "cannot create " + path_);
    }
    temporary_directory(const temporary_directory&) = delete;
    temporary_directory& operator=(const temporary_directory&) = delete;
    ~temporary_directory() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::string& get_path() const { return path_; }

private:
    std::string path_ = std::filesystem::temp_directory_path() / "rastersim-XXXXXX";
};

}  // namespace

run_outcome run_validation(const validation_options& options, sweep_options runners) {
    const std::vector<measurement> rows = read_measurements(options.tables);
    std::optional<temporary_directory> scratch;
    if (runners.out.empty()) {
        if (runners.slurm || runners.images) throw input_error("--slurm and --images require --out DIR");
        runners.out = scratch.emplace().get_path();
    }
    case_runner runner(options, runners);
    output_set outputs;
    runner.check_inputs(rows, outputs);
    output_directory directory(outputs, runners.out, "validate");
    output_file& csv = directory.open("validation.csv");
    output_file& report = directory.open("report.html");

    const validation_table table(rows, runner.run_rows(rows));
    table.write_csv(csv);
    write_page(report, table.get_page_data("Validation of " + count_text(rows.size(), "case")));
    directory.commit();

    run_outcome outcome;
    outcome.summary = table.format_text();
    outcome.exit_status = table.count_failures() == 0 ? 0 : 1;
    return outcome;
}

}  // namespace rastersim
