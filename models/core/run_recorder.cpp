#include "models/core/run_recorder.h"

#include "models/core/block.h"
#include "models/core/occupancy.h"
#include "models/core/simulation.h"

namespace rastersim {

void run_recorder::end_frame(block& last, word crc32, const image_decoder& decode) {
    simulation& kernel = simulation::current();
    last.synchronize();
    kernel.settle(simulation::frame_end_rank);
    const ps time = kernel_time();
    const bool is_skipped = ++frame_count_ <= skipped_frames;
    if (is_skipped)
        measurement_start_ = time;
    else
        frames_.push_back({time - last_frame_end_, crc32});
    last_frame_end_ = time;

    if (last.cut() == frame_cut::by_stream && last.get_ended_frame_count() < frame_count_) last.end_frame();
    for (component* each : components_) {
        if (each->cut() == frame_cut::by_time) each->end_frame();
    }
    for (occupancy* queue : queues_) queue->end_frame(time, is_skipped);
    draws_.end_frame(frame_count_ - 1, is_skipped);
    if (kernel.waveform != nullptr && this == &kernel.get_recorder()) {
        kernel.collect_before(time);
        kernel.waveform->end_frame(time);
    }
    if (on_frame && !is_skipped) on_frame(frames_.size() - 1, decode);
}

run_record run_recorder::get_record() const {
    run_record record;
    record.simulated = last_frame_end_ - measurement_start_;
    record.frames = frames_;
    for (const component* each : components_) each->report(record);
    for (const occupancy* queue : queues_) queue->report(record);
    draws_.report(record);
    for (draw_record& draw : record.costliest_draws) draw.frame -= skipped_frames;
    for (const component* each : components_) each->diagnose(record);
    return record;
}

std::map<std::string, counter_sample> run_recorder::get_samples() const {
    std::map<std::string, counter_sample> samples;
    for (const component* each : components_) each->add_samples(frames_.size(), samples);
    return samples;
}

void run_recorder::merge_before(ps time) {
    for (occupancy* queue : queues_) queue->merge_before(time);
}

}  // namespace rastersim
