#pragma once

#include "testbench/study/calibrate/calibrate.h"
#include "testbench/study/sweep/sweep.h"

namespace rastersim {

/// Everything that a command line can say. Each command reads its own part.
struct command_line {
    run_options run;
    sweep_plan plan;
    sweep_options sweep;
    calibration_options calibration;
    std::string first;  ///< the first and second operands of convert, compare, params and counters
    std::string second;
    bool markdown = false;
    bool verbose = false;
    /// Carries out the command, and returns the exit status.
    int (*command)(const command_line&) = nullptr;
};

/// Empty if the line only asked for help or the version, which is then printed. Throws input_error.
std::optional<command_line> parse_command_line(int argc, char** argv);

namespace commands {
int run(const command_line& line);
int convert(const command_line& line);
int assemble(const command_line& line);
int sweep(const command_line& line);
int point(const command_line& line);
int explain(const command_line& line);
int compare(const command_line& line);
int validate(const command_line& line);
int calibrate(const command_line& line);
int machines(const command_line& line);
int params(const command_line& line);
int counters(const command_line& line);
int trace_commands(const command_line& line);
int packets(const command_line& line);
int registers(const command_line& line);
int cost_model(const command_line& line);
}  // namespace commands

}  // namespace rastersim
