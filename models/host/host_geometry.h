#pragma once

#include "models/geometry/geometry_counters.h"
#include "models/geometry/geometry_program.h"
#include "models/graphics/geometry/assembler.h"
#include "models/host/host.h"

namespace rastersim {

/// The geometry program on the host's CPU. What it sets up crosses the bus.
class host_geometry : message_sink, geometry_processor {
public:
    host_geometry(host& cpu, const geometry_config& config, const planes_config& planes)
        : cpu_(cpu),
          assembler_(config.get_lane_count(), config.vertex_cache, *this),
          program_(config, planes, *this) {}

    void take(const command& next) { assembler_.take(next); }
    void end_frame() { counts_.end_frame(); }

private:
    void deliver(const command& next) override {
        if (next.code != op::batch) return program_.apply(next);
        program_.run_batch(next, result_);
        spend({result_.instructions, 0});
        for (const batch_result::output& output : result_.outputs) {
            if (output.words == 0) {
                mark_draw();
            } else {
                cpu_.send(to_command(op::primitive, output.shape), output.words);
            }
        }
    }
    void spend(microcode::cost cost) override { cpu_.unspent_ += cpu_.operation_time(cost.instructions); }
    void mark_draw() override { cpu_.send(to_command(op::draw_mark, draw_mark{next_draw_++, 0}), 0); }
    void forward(const command& next) override { cpu_.send(next, get_fifo_words(next)); }
    void send_reply(const std::vector<word>& words) override {
        cpu_.source_.take_reply(words.data(), words.size());
    }

    host& cpu_;
    assembler assembler_;
    geometry_program program_;
    batch_result result_;
    std::uint64_t next_draw_ = 0;
    geometry_counters counts_{"geometry", program_.counts()};
};

}  // namespace rastersim
