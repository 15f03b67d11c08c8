#include "testbench/bench/reference/library_run.h"

#include "models/core/simulation.h"
#include "platform/pipeline.h"
#include "testbench/run/monitor/monitor.h"
#include "testbench/run/monitor/video_source.h"

namespace rastersim {

run_record run_in_library(const pipeline_config& config, command_source& source,
                          const std::function<void(const rgb_image&)>& on_frame) {
    pipeline board("gpu", config, &source);
    monitor screen("monitor", monitor::capture::nothing, [](std::size_t, const rgb_image&) {});
    video_source studio("studio", config.display, board.display());
    board.display().video.socket.bind(screen.socket);
    simulation& running = simulation::current();
    if (on_frame)
        board.get_recorder().on_frame = [&](std::size_t, const std::function<rgb_image()>& decode) {
            on_frame(decode());
        };
    running.run();
    return running.record();
}

}  // namespace rastersim
