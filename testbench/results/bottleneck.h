#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/core/run_record.h"

namespace rastersim {

/// How long a resource held work up.
struct resource_load {
    std::string resource;
    ps time = 0;
    bool by_latency = false;  ///< a memory that was waited for longer than it was busy
};

/// Resources with the root cause first and the rest by falling load. Waiting for another stage is no load.
using load_ranking = std::vector<resource_load>;

load_ranking run_ranking(const run_record& record);
load_ranking frame_ranking(const run_record& record, std::size_t frame);
load_ranking draw_ranking(const draw_record& draw);

/// The first resource, or "host" if nothing did any work.
std::string get_bottleneck(const load_ranking& ranking);

/// "the depth memory"
std::string resource_text(const std::string& resource);

/// The root cause in plain sentences.
std::string run_verdict(const run_record& record);
std::string frame_verdict(const run_record& record, std::size_t frame);
std::string draw_verdict(const draw_record& draw);

}  // namespace rastersim
