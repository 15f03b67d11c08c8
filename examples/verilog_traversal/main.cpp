// Draws a workload with a Verilog rasteriser in place of the built-in traversal, under a scoreboard.
// Usage: verilog_traversal [WORKLOAD [CLOCK_MHZ [KEY=VALUE...]]]
#include <iostream>
#include <print>

#include "platform/machine_file.h"
#include "platform/pipeline.h"
#include "platform/scoreboard/scoreboard.h"
#include "testbench/output/png.h"
#include "testbench/results/results.h"
#include "testbench/waveform/waveform_recorder.h"
#include "testbench/workload/workload.h"
#include "verilog_traversal.h"

using namespace rastersim;

int sc_main(int argc, char* argv[]) try {
    run_info info;
    info.workload = argc > 1 ? argv[1] : "synthetic:tmesh,area=200,lit,count=2000";
    const double clock_mhz = argc > 2 ? std::stod(argv[2]) : 5;
    pipeline_config config;
    load_machine(config, info.machine = "xz", {argv + std::min(argc, 3), argv + argc});
    const auto workload = open_workload(info.workload, config.planes);

    stage_factories stages;
    stages.traversal = [&](const traversal_ports& ports) {
        return std::make_unique<verilog_traversal>("rtl", clock_mhz, ports);
    };
    const pipeline board("gpu", config, workload.get(), {}, add_scoreboards(stages));

    output_set outputs;
    board.get_recorder().on_frame = [&](std::size_t frame, const run_recorder::image_decoder& decode) {
        outputs.write(std::format("traversal-{:04}.png", frame), encode_png(decode()));
    };
    waveform_options options;
    options.vcd = "traversal.vcd";
    options.to = 5 * ps_per_ms;
    waveform_recorder waveform(options, outputs);
    simulation::current().waveform = &waveform;
    simulation::current().run();
    waveform.finish();
    outputs.commit();

    const run_record record = board.get_record();
    info.kind = config.kind();
    info.settings = settings_of(config);
    std::println("{}\nThe Verilog took {} clocks, and matched the built-in traversal.", summary(record, info),
                 record.counters.at("rtl.clocks").total);
    std::println("Images: traversal-*.png. The first 5 ms: gtkwave traversal.gtkw");
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
