#include "testbench/cli/commands.h"
#include "testbench/output/output_set.h"
#include "testbench/output/terminal.h"
#include "testbench/run/pipeline_harness.h"
#include "testbench/workload/frame_skipper.h"
#include "testbench/workload/workload.h"

namespace rastersim::commands {

int convert(const command_line& line) {
    catch_interrupts();
    const machine board(line.run.machine, line.run.overrides);
    planes_config any_board;  // a trace has its own windows, which may be for any machine
    any_board.width.set("8192");
    any_board.height.set("8192");
    output_set outputs;
    outputs.protect(line.first);
    std::size_t skipped_frames = line.run.skipped_frames;
    const std::unique_ptr<workload> source =
        open_workload(line.first, is_trace_name(line.first) ? any_board : get_planes(board),
                      line.run.frames.transform([&](std::size_t count) { return skipped_frames + count; }),
                      skipped_frames + 1);
    const std::unique_ptr<trace_writer> trace = open_trace_writer(stage_trace(outputs, line.second));

    frame_skipper skipper(*source);
    skipped_frames += skipper.take_marked_frames();
    skipper.skip_frames(skipped_frames);
    if (skipped_frames > 0) trace->put(op::skip_frames, skipped_frames);

    progress_line progress;
    std::size_t swap_count = 0;
    bool is_frame_open = false;
    for (command next; skipper.next(next);) {
        if (was_interrupted())
            throw std::runtime_error("interrupted, so " + line.second + " was not written");
        if (progress.due()) progress.show("converting", source->progress());
        trace->write(next);
        swap_count += next.code == op::swap_buffers ? 1 : 0;
        is_frame_open = next.code != op::swap_buffers &&
                        (is_frame_open || (get_flags(next.code) & command_flags::draw) != 0);
    }
    check_skipped_frames(skipped_frames, swap_count + (is_frame_open ? 1 : 0));
    trace->close();
    for (const std::string& file : source->files()) outputs.protect(file);
    outputs.commit();
    return 0;
}

}  // namespace rastersim::commands
