#pragma once

#include <deque>
#include <optional>

#include "models/core/stepwise_block.h"
#include "models/geometry/geometry_counters.h"
#include "models/geometry/geometry_program.h"
#include "models/protocol/command_links.h"

namespace rastersim {

/// The geometry engines on the card. One path loads and unloads them in turn. As a SIMD array they then
/// compute together, as long as the slowest takes; independent engines, and the stages of a pipeline, compute
/// while others load and unload.
class geometry_engine : public stepwise_block, geometry_processor {
public:
    geometry_engine(const sc_core::sc_module_name& name, const geometry_config& config,
                    const planes_config& planes, int raster_engines);

    const char* kind() const override { return "geometry_engine"; }

    link_in batches;
    raster_links outputs;
    link_out replies{this, "replies"};

    void end_frame() override;
    void report(run_record& record) const override;

private:
    struct batch_in_flight {
        batch_result result;
        ps computed = 0;
    };

    bool step() override;
    void start(const command& batch);
    void retire();
    ps schedule(const batch_result& result);
    void move(word words, ps word_time);
    void compute(ps duration);

    void spend(microcode::cost cost) override;
    void mark_draw() override;
    void forward(const command& next) override;
    void send_reply(const std::vector<word>& words) override;

    const geometry_config& config_;
    ps instruction_time_;
    ps word_time_;
    ps input_word_time_;
    geometry_program program_;
    std::vector<batch_in_flight> in_flight_;
    std::size_t oldest_ = 0;
    std::size_t unfinished_ = 0;
    word lanes_;
    std::optional<stage_pipeline> stages_;
    std::deque<counter> stage_instruction_counts_;
    std::uint64_t next_draw_ = 0;

    geometry_counters counts_{"counts", program_.counts()};
    counter batches_{this, "batches", "Batches of primitives computed"};
    counter idle_lanes_{this, "idle_lanes", "Engines that had no primitive, summed over SIMD batches"};
    counter transfer_time_{this, "transfer_ps", "Busy time spent loading and unloading engines"};
    counter compute_time_{this, "compute_ps", "Busy time spent waiting for the engines' arithmetic"};
    probe working_{this, "engines_working", 8};
};

}  // namespace rastersim
