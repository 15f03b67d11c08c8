#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <future>

#include "testbench/output/output_set.h"
#include "testbench/waveform/capture_window.h"
#include "testbench/waveform/wave_writer.h"

namespace rastersim {

/// Merges the probes' changes into time order as the kernel passes them, and writes the VCD and the timeline.
class waveform_recorder : public probe_sink {
public:
    /// Opens the files among `outputs`. Throws if one cannot be made.
    waveform_recorder(waveform_options options, output_set& outputs);

    /// Makes `options.frame` count from the frame after these. Call it before the simulation.
    void skip_frames(std::size_t count) {
        if (options_.frame) *options_.frame += count;
    }

    void open(const std::vector<probe*>& probes) override;
    void take_before(ps time) override;
    void end_frame(ps time) override;
    void close() override {}

    /// Ends the files at the last frame's end, after a run that did not fail.
    void finish();
    /// Why the files hold only the final values, if the run ended before the window began.
    std::optional<std::string> missed_window() const;
    /// The layout and label files that `finish` did not replace, because they are the user's.
    const std::vector<std::string>& get_kept_files() const { return kept_files_; }

private:
    void skip_through(ps time);
    void write_before(ps time);
    void write_slice(ps start, ps end);
    /// The writers format one batch of changes on another thread, while the simulation makes the next.
    void start_batch(std::launch policy);
    void finish_batches();
    void convert_to_fst();

    waveform_options options_;
    output_set& outputs_;
    std::filesystem::path fst_;
    std::vector<std::string> kept_files_;
    output_file* vcd_ = nullptr;
    std::optional<output_file> vcd_for_fst_;
    std::vector<std::unique_ptr<wave_writer>> writers_;
    std::optional<capture_window> window_;

    std::vector<probe*> all_;
    std::vector<probe*> shown_;
    std::vector<probe*> only_watched_;
    std::vector<std::uint64_t> values_;  ///< of the shown probes, until the window begins
    std::vector<std::uint64_t> values_at_frame_end_;
    bool begun_ = false;
    std::optional<ps> marked_;
    std::uint64_t frames_ = 0;
    ps frame_end_ = 0;
    std::uint64_t changes_written_ = 0;
    ps first_view_end_ = never;

    hwy::Sorter sort_;
    std::vector<std::uint64_t> keys_;
    std::vector<signal_change> gathered_;
    std::vector<signal_change> ordered_;
    std::vector<signal_change> batch_;
    std::future<void> writing_;  ///< last, since its destructor waits for the thread
};

}  // namespace rastersim
