#include <CLI/CLI.hpp>
#include <algorithm>
#include <format>

#include "models/core/error.h"
#include "testbench/cli/commands.h"
#include "testbench/cli/examples.h"
#include "testbench/workload/workload.h"

namespace rastersim {
namespace {

/// An option that takes one value each time that it is given.
template <class Take>
CLI::Option* add_value(CLI::App* app, const std::string& name, const char* type, const char* help,
                       Take take) {
    const auto take_each = [=](const CLI::results_t& texts) {
        for (const std::string& text : texts) {
            if (text.empty()) throw input_error(name + ": value must not be empty, got ''");
            take(text);
        }
        return true;
    };
    return app->add_option(name, take_each, help)->type_name(type)->take_all();
}

CLI::Option* add_text(CLI::App* app, const std::string& name, const char* type, std::string& value,
                      const char* help) {
    return add_value(app, name, type, help, [&value](const std::string& text) { value = text; })
        ->default_str(value);
}

CLI::Option* add_list(CLI::App* app, const char* name, const char* type, std::vector<std::string>& values,
                      const char* help) {
    return add_value(app, name, type, help, [&values](const std::string& text) { values.push_back(text); });
}

template <class Count>
CLI::Option* add_count(CLI::App* app, const std::string& name, Count& value, std::uint64_t minimum,
                       const char* help) {
    return add_value(app, name, "N", help, [&value, name, minimum](const std::string& text) {
        value = parse_count(name, text, minimum);
    });
}

CLI::Option* add_time(CLI::App* app, const std::string& name, ps& value, const char* help) {
    return add_value(app, name, "TIME", help, [&value, name](const std::string& text) {
        value = located_at(name, [&] { return parse_time(text); });
    });
}

constexpr const char* skip_frames_help =
    "Leave the first N frames, such as loading screens, out of the results";

class command_parser {
public:
    explicit command_parser(command_line& line) : line_(line) {
        app.set_version_flag("--version", "rastersim " RASTERSIM_VERSION);
        app.footer(examples::overview);
        app.get_formatter()->column_width(28);
        add_run();
        add_convert();
        add_assemble();
        add_sweep();
        add_explain_and_compare();
        add_validate_and_calibrate();
        add_listings();
        app.require_subcommand(0, 1);
    }

    CLI::App app{"A timed SystemC model of a graphics pipeline.", "rastersim"};

private:
    CLI::App* add_command(const char* name, int (*command)(const command_line&), const char* help,
                          const std::string& footer = "", const char* default_out = "") {
        CLI::App* added = app.add_subcommand(name, help)->footer(footer);
        added->preparse_callback([this, command, default_out](std::size_t) {
            line_.command = command;
            line_.sweep.out = default_out;
        });
        if (*default_out)
            add_text(added, "--out", "DIR", line_.sweep.out, "The output folder")->default_str(default_out);
        return added;
    }

    void add_machine(CLI::App* to) {
        add_text(to, "--machine", "NAME|FILE", line_.run.machine, "A preset or a machine file");
        add_list(to, "--set", "KEY=VALUE", line_.run.overrides, "Change a parameter; repeatable");
    }

    void add_frame_range(CLI::App* to) {
        add_count(to, "--frames", line_.run.frames, 1, "Stop after N frames, not counting skipped ones");
        add_count(to, "--skip-frames", line_.run.skipped_frames, 0, skip_frames_help);
    }

    void add_request(CLI::App* to) {
        to->add_option("WORKLOAD", line_.run.workload, "A trace, a model file or a generator")->type_name("");
        add_machine(to);
        add_frame_range(to);
    }

    void add_runners(CLI::App* to) {
        add_count(to, "-j,--jobs", line_.sweep.jobs, 1, "Points at once; one for each core by default");
        to->add_flag("--images,!--no-images", line_.sweep.images,
                     "Compute colours, and keep each point's images and report");
        add_list(to, "--slurm-option", "OPTION", line_.sweep.slurm_options, "Passed to sbatch; repeatable")
            ->needs(to->add_flag("--slurm", line_.sweep.slurm, "Run the points as a Slurm job array"));
    }

    void add_run() {
        CLI::App* run =
            add_command("run", commands::run, "Simulate a workload, or an OpenGL program after --",
                        generator_help() + examples::run);
        add_request(run);
        add_text(run, "--out", "DIR", line_.run.out, "The output folder");
        run->add_flag_callback("--no-images", [this] { line_.run.images = false; }, "Write no images");
        run->add_flag("--timing-only", line_.run.timing_only,
                      "No images or checksums: the same times, faster")
            ->excludes(run->add_flag("--every-screen", line_.run.every_screen,
                                     "Save the monitor's image for every frame"));
        add_text(run, "--cost", "FILE", line_.run.cost_file, "The cost model whose costs are printed");
        add_text(run, "--record", "FILE", line_.run.record, "Save the command stream as .cmds or .cmdz");
        add_text(run, "--memory-trace", "FILE", line_.run.memory_trace,
                 "Save the shared memory's requests, for --machine memory");
        add_value(run, "--gl-version", "1.N",
                  "Show a program an older OpenGL than 1.5, with its extensions only",
                  [this](const std::string& text) {
                      if (text.size() != 3 || text < "1.1" || text > "1.5")
                          throw input_error("--gl-version must be from 1.1 to 1.5, got '" + text + "'");
                      line_.run.gl_minor_version = text.back() - '0';
                  });
        waveform_options& waves = line_.run.waveform;
        add_text(run, "--vcd", "FILE", waves.vcd, "Write a waveform, .vcd or .fst, and a GTKWave layout");
        add_text(run, "--timeline", "FILE", waves.timeline, "Write Chrome trace JSON for Perfetto");
        CLI::Option* from = add_time(run, "--vcd-from", waves.from, "Capture from this time, such as 1.5ms");
        CLI::Option* to = add_time(run, "--vcd-to", waves.to, "Capture up to this time");
        CLI::Option* frame = add_count(run, "--vcd-frame", waves.frame, 0, "Capture only this frame, from 0");
        frame->excludes(from, to);
        add_count(run, "--vcd-draw", waves.draw, 0, "Capture only this draw, from 0")
            ->excludes(from, to, frame);
        add_list(run, "--vcd-scope", "GLOB", waves.scopes,
                 "Capture only these blocks or signals; repeatable");
        run->add_flag("--lockstep", line_.run.lockstep, "Let no block run ahead: the same results, slower");
        run->add_flag("-v,--verbose", line_.verbose, "Log more");
    }

    void add_convert() {
        CLI::App* convert =
            add_command("convert", commands::convert, "Save any workload as a trace", examples::convert);
        convert->add_option("IN", line_.first, "A trace, a model file or a generator")
            ->type_name("")
            ->required();
        convert->add_option("OUT", line_.second, "A .cmds or .cmdz file")->type_name("")->required();
        add_machine(convert);
        add_frame_range(convert);
    }

    void add_assemble() {
        CLI::App* assemble =
            add_command("assemble", commands::assemble,
                        "Convert a vector program between text, word CSV and raw memory", examples::assemble);
        assemble->alias("disassemble")->preparse_callback([this](std::size_t) {
            line_.command = commands::assemble;
            line_.run.machine = "avg";
        });
        assemble->add_option("IN", line_.first, "Assembly text, a word CSV or dumps")
            ->type_name("")
            ->required();
        assemble->add_option("OUT", line_.second, "A .csv, .bin or text file; standard output if none")
            ->type_name("");
        add_text(assemble, "--machine", "avg|dvg", line_.run.machine, "The instruction set")
            ->default_str("avg");
    }

    void add_sweep() {
        CLI::App* sweep = add_command("sweep", commands::sweep, "Run a grid of designs, and tabulate them",
                                      examples::sweep, "rastersim-sweep");
        sweep_plan& plan = line_.plan;
        sweep->add_option("WORKLOAD", plan.workloads, "Workloads, or a .toml study file")->type_name("");
        add_value(sweep, "--vary", "KEY=A,B,C", "Values or ranges of a key; repeatable",
                  [&plan](const std::string& text) { plan.axes.push_back(parse_axis(text)); });
        add_list(sweep, "--machine", "NAME|FILE", plan.machines, "A preset or a machine file; repeatable");
        add_list(sweep, "--set", "KEY=VALUE", plan.overrides,
                 "Change a parameter at every point; repeatable");
        add_count(sweep, "--frames", plan.frames, 1, "Stop each point after N frames");
        add_count(sweep, "--skip-frames", plan.skipped_frames, 0, skip_frames_help);
        add_count(sweep, "--sample", plan.sample, 1, "Run N points drawn at random from the grid");
        add_count(sweep, "--seed", plan.seed, 0, "Of the sample; 1 by default");
        add_list(sweep, "--require", "RULE", plan.requirements, "Such as 'fps>=60'; repeatable");
        add_list(sweep, "--pareto", "NAME", plan.pareto_axes,
                 "A cost or other column for the Pareto front; repeatable");
        add_text(sweep, "--cost", "FILE", plan.cost_file,
                 "A cost model; cost.toml in the output folder by default");
        add_runners(sweep);

        CLI::App* point = add_command("point", commands::point, "Run one point for a Slurm task")->group("");
        add_request(point);
        add_text(point, "--store", "DIR", line_.sweep.out, "The sweep's points")->required();
        point->add_flag("--images,!--no-images", line_.sweep.images);
    }

    void add_explain_and_compare() {
        CLI::App* explain =
            add_command("explain", commands::explain, "Rerun with each resource doubled, and rank the gains",
                        examples::explain, "rastersim-explain");
        add_request(explain);
        explain->get_option("WORKLOAD")->required();
        add_runners(explain);
        CLI::App* compare = add_command("compare", commands::compare, "Show what differs between two runs",
                                        examples::compare, "rastersim-compare");
        compare->add_option("A", line_.first, "An output folder or a results.json")
            ->type_name("")
            ->required();
        compare->add_option("B", line_.second, "The one to set against it")->type_name("")->required();
    }

    void add_validate_and_calibrate() {
        calibration_options& options = line_.calibration;
        const auto add_measurements = [&](CLI::App* to) {
            add_text(to, "--machine", "NAME|FILE", options.machine, "The machine of rows that name none");
            add_list(to, "--set", "KEY=VALUE", options.overrides,
                     "Change a parameter in every row; repeatable");
            add_text(to, "--cost", "FILE", options.cost_file, "A cost model, for rows that measure a cost");
            add_runners(to);
            return to->add_option("MEASUREMENTS", options.tables, "CSV files, or names of built-in tables")
                ->type_name("");
        };
        CLI::App* validate = add_command("validate", commands::validate,
                                         "Compare the model with measurements: the built-in ones, or yours",
                                         examples::validate);
        add_text(validate, "--out", "DIR", line_.sweep.out, "Write validation.csv and report.html there");
        add_measurements(validate);
        CLI::App* calibrate = add_command("calibrate", commands::calibrate, "Fit parameters to measurements",
                                          examples::calibrate, "rastersim-calibrate");
        add_list(calibrate, "--fit", "KEY=LOW..HIGH", options.fits, "A parameter and its range; repeatable")
            ->required();
        add_count(calibrate, "--starts", options.start_count, 1,
                  "Search from at most N points; 3 by default");
        add_measurements(calibrate)->required();
    }

    void add_listings() {
        const auto add_listing = [this](const char* name, int (*command)(const command_line&),
                                        const char* help) {
            CLI::App* listing = add_command(name, command, help, examples::listings);
            listing->add_option("WORD", line_.first, "List only the rows that mention it")->type_name("");
            listing->add_flag("--markdown", line_.markdown, "As a Markdown table");
            return listing;
        };
        add_listing("machines", commands::machines, "List the presets");
        add_machine(add_listing("params", commands::params, "List a machine's parameters"));
        add_machine(add_listing("counters", commands::counters, "List a machine's counters"));
        add_command("commands", commands::trace_commands, "List the commands of a trace");
        add_command("packets", commands::packets, "List the messages between blocks, with their layouts");
        add_command("registers", commands::registers,
                    "List the registers of a board that a CPU model drives");
        add_command("cost-model", commands::cost_model, "Print the built-in cost model, to edit for --cost");
    }

    command_line& line_;
};

}  // namespace

std::optional<command_line> parse_command_line(int argc, char** argv) {
    command_line line;
    command_parser parser(line);
    char** const dashes = std::find(argv + 1, argv + argc, std::string_view("--"));
    if (dashes != argv + argc) line.run.program.assign(dashes + 1, argv + argc);
    if (!line.run.program.empty() && argv[1] != std::string_view("run"))
        throw input_error(
            std::format("program '{}': the command before -- must be run, got '{}'; `rastersim run --record "
                        "FILE` saves a trace for the other commands",
                        line.run.program[0], argv[1]));
    try {
        parser.app.parse(static_cast<int>(dashes - argv), argv);
    } catch (const CLI::Success& help_or_version) {
        parser.app.exit(help_or_version);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        const std::string command = line.command ? parser.app.get_subcommands()[0]->get_name() + " " : "";
        throw input_error(std::string(error.what()) + "; see rastersim " + command + "--help");
    }
    if (!line.command) throw input_error(parser.app.help());
    return line;
}

}  // namespace rastersim
