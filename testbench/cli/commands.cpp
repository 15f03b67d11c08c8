#include "testbench/cli/commands.h"

#include <format>
#include <iostream>

#include "models/core/error.h"
#include "models/protocol/message_table.h"
#include "models/protocol/register_map.h"
#include "testbench/output/output_directory.h"
#include "testbench/output/terminal.h"
#include "testbench/run/pipeline_harness.h"
#include "testbench/run/small/vector_program.h"
#include "testbench/study/compare.h"
#include "testbench/study/sweep_study.h"
#include "testbench/study/validate/validate.h"
#include "testbench/workload/workload.h"

namespace rastersim::commands {
namespace {

int show(const run_outcome& outcome, const std::string& directory, std::ostream& terminal = std::cout) {
    if (!outcome.summary.empty())
        terminal << outcome.summary
                 << "Report: " << (std::filesystem::path(directory) / "report.html").string() << '\n';
    return outcome.exit_status;
}

}  // namespace

int run(const command_line& line) {
    catch_interrupts();
    return show(run_simulation(line.run), line.run.out, line.run.program.empty() ? std::cout : std::cerr);
}

int assemble(const command_line& line) {
    const machine_file board = read_machine_file(line.run.machine);
    if (board.kind != "avg" && board.kind != "dvg")
        throw input_error(std::format("--machine: kind must be avg or dvg, got '{}' of kind {}",
                                      line.run.machine, board.kind));
    const instruction_set& set = board.kind == "avg" ? avg_instructions() : dvg_instructions();
    const vector_program program = load_vector_program(set, line.first);
    output_set outputs;
    for (const std::string& file : program.files) outputs.protect(file);
    write_vector_program(line.second.empty() ? std::cout : outputs.open(line.second), line.second, set,
                         program);
    outputs.commit();
    return 0;
}

int sweep(const command_line& line) {
    catch_interrupts();
    return show(run_sweep(line.plan, line.sweep), line.sweep.out);
}

int point(const command_line& line) {
    const point_store store(line.sweep.out, line.sweep.images);
    const std::vector<run_request> points{line.run};
    run_points_here(store.prepare(points), store, 1);
    return store.is_finished(line.run) ? 0 : 1;
}

int explain(const command_line& line) {
    catch_interrupts();
    return show(run_explain(line.run, line.sweep), line.sweep.out);
}

int compare(const command_line& line) {
    output_set outputs;
    output_directory directory(outputs, line.sweep.out, "compare");
    run_outcome outcome;
    outcome.summary = compare_runs(line.first, line.second, directory.open("report.html"));
    directory.commit();
    return show(outcome, line.sweep.out);
}

int validate(const command_line& line) {
    catch_interrupts();
    const run_outcome outcome = run_validation(line.calibration, line.sweep);
    if (!line.sweep.out.empty()) return show(outcome, line.sweep.out);
    std::cout << outcome.summary;
    return outcome.exit_status;
}

int calibrate(const command_line& line) {
    catch_interrupts();
    return show(run_calibration(line.calibration, line.sweep), line.sweep.out);
}

int packets(const command_line& /*line*/) {
    write_packet_reference(std::cout);
    return 0;
}

int registers(const command_line& /*line*/) {
    write_register_reference(std::cout);
    return 0;
}

int trace_commands(const command_line& /*line*/) {
    write_command_reference(std::cout);
    return 0;
}

int cost_model(const command_line& /*line*/) {
    std::cout << sweep_study::default_cost_model();
    return 0;
}

}  // namespace rastersim::commands
