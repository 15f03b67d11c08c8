#pragma once

#include <format>

#include "models/checker/protocol_checker.h"
#include "platform/machine_file.h"
#include "platform/pipeline.h"
#include "testbench/workload/workload.h"

namespace rastersim::testing_support {

/// Runs the lines of a trace on an XZ, with a protocol checker on every link.
inline run_record run_scene(const std::string& lines, const stage_factories& stages,
                            const std::vector<std::string>& overrides = {}, bool lockstep = false) {
    pipeline_config config;
    load_machine(config, "xz", overrides);
    const auto source = open_trace_text("rastersim-trace 1\n" + lines, config.planes);
    protocol_checkers checkers;
    const pipeline gpu("gpu", config, source.get(), checkers.hooks(), stages);
    simulation::current().lockstep = lockstep;
    simulation::current().run();
    return gpu.get_record();
}

inline std::string describe_checksums(const run_record& record) {
    std::string text;
    for (std::size_t i = 0; i < record.frames.size(); ++i)
        text += std::format("{:08x} ", record.frames[i].crc32);
    return text;
}

}  // namespace rastersim::testing_support
