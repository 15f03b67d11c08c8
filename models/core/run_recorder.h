#pragma once

#include <functional>
#include <vector>

#include "models/core/draw_statistics.h"
#include "models/core/rgb_image.h"
#include "models/core/run_record.h"

namespace rastersim {

class block;
class component;
class occupancy;
struct counter_sample;

/// Cuts the counters of one machine into frames, and makes its record.
class run_recorder {
public:
    using image_decoder = std::function<rgb_image()>;

    /// How many of the first frames count in no metric. The record and `on_frame` number the others from 0.
    std::size_t skipped_frames = 0;
    /// Called at the end of each counted frame.
    std::function<void(std::size_t frame, const image_decoder& decode)> on_frame;

    /// The last block of the machine ends each frame, at its local time.
    void end_frame(block& last, word crc32, const image_decoder& decode);
    /// The skipped ones included.
    std::size_t get_frame_count() const { return frame_count_; }
    /// The metrics up to the end of the last frame. Before the simulation, it lists every counter at 0.
    run_record get_record() const;
    /// The counters and loads alone, in a time that does not grow with the number of frames.
    std::map<std::string, counter_sample> get_samples() const;

    void add(component* added) { components_.push_back(added); }
    void add(occupancy* queue) { queues_.push_back(queue); }
    draw_statistics& get_draws() { return draws_; }
    /// Merges the queues' stamps before `time`, which the kernel has reached.
    void merge_before(ps time);

private:
    std::vector<component*> components_;
    std::vector<occupancy*> queues_;
    draw_statistics draws_;
    frame_list frames_;  ///< without the skipped ones
    std::size_t frame_count_ = 0;
    ps last_frame_end_ = 0;
    ps measurement_start_ = 0;
};

}  // namespace rastersim
