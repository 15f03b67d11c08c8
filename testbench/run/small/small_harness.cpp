#include "testbench/run/small/small_harness.h"

#include "models/core/simulation.h"
#include "testbench/run/small/text_input.h"

namespace rastersim {

void scripted_host::write(std::uint64_t address, const void* data, word bytes, ps duration) {
    start_work(duration);
    bus.finish(bus.write(address, static_cast<const byte*>(data), bytes));
    work(0);
}

small_harness::small_harness(harness_context& run_context)
    : context(run_context),
      monitor_("monitor", monitor::capture_for(context.images, context.every_screen),
               [this](std::size_t frame, const rgb_image& screen) { context.save_screen(frame, screen); }) {
    video_.out.socket.bind(monitor_.socket);
}

std::optional<double> small_harness::progress() const {
    const std::optional<std::size_t> frames = context.frames ? context.frames : workload_frames;
    if (frames <= 1U) return std::nullopt;
    return static_cast<double>(simulation::current().get_recorder().get_frame_count()) /
           static_cast<double>(*frames);
}

bool small_harness::workload_ends() const {
    return simulation::current().get_recorder().get_frame_count() == workload_frames;
}

std::string small_harness::read_workload() {
    context.inputs.push_back(context.workload);
    return read_small_file(context.workload);
}

bool small_harness::end_frame(block& last, word crc32, const std::function<rgb_image()>& decode) {
    simulation& running = simulation::current();
    running.get_recorder().end_frame(last, crc32, decode);
    const bool ends = context.interrupted() || running.get_recorder().get_frame_count() == context.frames ||
                      workload_ends();
    if (context.images && (ends || context.every_screen)) {
        const rgb_image screen = decode();
        if (video_.out.start_image(last.now(), screen.width, screen.height,
                                   running.get_recorder().get_frame_count(), ends)) {
            for (int row = 0; row < screen.height; ++row)
                video_.out.send_line(last.now(), row, screen.at(0, row));
        }
        video_.out.end_image(last.now());
    }
    if (ends) running.finish();
    return !ends;
}

}  // namespace rastersim
