#include "models/geometry/geometry_engine.h"

#include <cmath>

#include "models/protocol/message_table.h"

namespace rastersim {

geometry_engine::geometry_engine(const sc_core::sc_module_name& name, const geometry_config& config,
                                 const planes_config& planes, int raster_engines)
    : stepwise_block(name, "geometry"),
      batches(this, "batches",
              {static_cast<word>(config.queue_entries), get_message_rules(links::to_geometry)}),
      outputs(this, raster_engines),
      config_(config),
      instruction_time_(get_period(config.clock_mhz)),
      word_time_(get_period(config.clock_mhz * config.words_per_clock)),
      input_word_time_(std::llround(static_cast<double>(word_time_) * config.input_word_cycles)),
      program_(config, planes, *this),
      // In a pipeline a primitive can also wait before each engine.
      in_flight_(config.engines / config.get_lane_count() * (config.is_pipelined() ? 2 : 1)),
      lanes_(config.get_lane_count()) {
    set_input(&batches);
    if (!config.is_pipelined()) return;
    stages_.emplace(config.engines, instruction_time_);
    for (const std::string stage : {"transform", "light", "clip", "project", "setup"})
        stage_instruction_counts_.emplace_back(this, stage + "_instructions",
                                               "Instructions in that stage of a pipeline");
}

bool geometry_engine::step() {
    while (unfinished_ > 0 && !batches.arrives_before(in_flight_[oldest_].computed)) {
        stall_until(in_flight_[oldest_].computed, stage_state::starved);
        retire();
    }
    const message received = batches.receive();
    const command next = to_command(received);
    if (next.code == op::batch) {
        start(next);
    } else {
        while (unfinished_ > 0) retire();
        program_.apply(next);
    }
    return next.code != op::end_of_stream;
}

void geometry_engine::start(const command& batch) {
    const std::size_t index = oldest_ + unfinished_++;
    batch_in_flight& started = in_flight_[index < in_flight_.size() ? index : index - in_flight_.size()];
    const batch_result& result = started.result;
    program_.run_batch(batch, started.result);
    move(result.moved_words, input_word_time_);
    started.computed =
        feature(stages_.has_value()) ? schedule(result) : now() + result.instructions * instruction_time_;
    working_.set(now(), unfinished_ - 1 + result.jobs);
    if (result.jobs > 0) {
        ++batches_;
        idle_lanes_ += lanes_ - result.jobs;
    }
    if (unfinished_ == in_flight_.size()) retire();
}

void geometry_engine::retire() {
    const batch_in_flight& oldest = in_flight_[oldest_];
    if (++oldest_ == in_flight_.size()) oldest_ = 0;
    if (oldest.computed > now()) compute(oldest.computed - now());
    working_.set(now(), --unfinished_);
    for (const batch_result::output& output : oldest.result.outputs) {
        if (output.words == 0) {
            mark_draw();
        } else {
            move(output.words, word_time_);
            outputs.broadcast(to_command(op::primitive, output.shape));
        }
    }
}

ps geometry_engine::schedule(const batch_result& result) {
    for (std::size_t i = 0; i < result.stages.size(); ++i) stage_instruction_counts_[i] += result.stages[i];
    return result.jobs > 0 ? stages_->schedule(now(), result.stages) : now();
}

void geometry_engine::move(word words, ps word_time) {
    transfer_time_ += words * word_time;
    work(words * word_time);
}

void geometry_engine::compute(ps duration) {
    compute_time_ += duration;
    work(duration);
}

void geometry_engine::spend(microcode::cost cost) {
    move(cost.words, input_word_time_);
    compute(cost.instructions * instruction_time_);
}

void geometry_engine::mark_draw() {
    const std::uint64_t number = next_draw_++;
    begin_draw(number);
    outputs.broadcast(to_command(op::draw_mark, draw_mark{number, 0}));
}

void geometry_engine::forward(const command& next) {
    outputs.broadcast(next);
    if (next.code == op::swap_buffers) end_frame();
}

void geometry_engine::send_reply(const std::vector<word>& words) {
    replies.send(tag_of(op::reply), words.data(), static_cast<word>(words.size()));
}

void geometry_engine::end_frame() {
    counts_.end_frame();
    block::end_frame();
}

void geometry_engine::report(run_record& record) const {
    block::report(record);
    record.ratings["geometry.peak_instructions_per_second"] = config_.engines * config_.clock_mhz * 1e6;
}

}  // namespace rastersim
