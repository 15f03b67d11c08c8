#pragma once

#include <cstring>
#include <string>
#include <systemc>
#include <typeinfo>
#include <vector>

#include "models/core/kernel_time.h"
#include "models/core/run_record.h"

namespace rastersim {

class component;
class run_recorder;

/// A count over the frames that have ended, and over the last of them.
struct counter_sample {
    std::uint64_t total = 0;
    std::uint64_t last_frame = 0;

    void operator+=(const counter_sample& other) {
        total += other.total;
        last_frame += other.last_frame;
    }
};

/// A running total that remembers what each frame added.
class accumulator {
public:
    explicit accumulator(component* owner);
    accumulator(const accumulator&) = delete;
    accumulator& operator=(const accumulator&) = delete;

    void operator++() { ++value_; }
    void operator+=(std::uint64_t amount) { value_ += amount; }
    std::uint64_t value() const { return value_; }

    void end_frame();
    /// Discards the frames that have ended.
    void restart();
    frame_series series(std::size_t frames) const;
    /// The total and last element of `series`, in a time that does not grow with `frame_count`.
    counter_sample get_sample(std::size_t frame_count) const;

private:
    std::uint64_t value_ = 0;
    std::uint64_t origin_ = 0;
    frame_series ended_;  ///< its total counts from `origin_`
};

/// An accumulator reported as "<owner's key>.<name>". Instances with one key are summed.
class counter : public accumulator {
public:
    counter(component* owner, std::string name, const char* help);
    const std::string& name() const { return name_; }
    const char* help() const { return help_; }

private:
    std::string name_;
    const char* help_;
};

/// Counts in at most `max_bins` equal bins, which double in width when a value falls past the last.
class distribution {
public:
    /// The bins start 2^width_log2 units wide.
    distribution(component* owner, std::string name, const char* unit, int width_log2, std::size_t max_bins,
                 const char* help);

    [[gnu::always_inline]] void add(std::uint64_t value, std::uint64_t weight = 1) {
        if (!has_bin_for(value)) [[unlikely]]
            widen(value);
        bins_[value >> width_log2_] += weight;
    }

    bool has_bin_for(std::uint64_t value) const { return value < limit_; }
    /// The first value past the bin of one that has been added.
    std::uint64_t end_of_bin(std::uint64_t value) const {
        return ((value >> width_log2_) + 1) << width_log2_;
    }

    void end_frame();
    void clear();
    /// Adds the counts at the end of the last frame, so that instances with one key are summed.
    void add_to(distribution_record& sum) const;
    const std::string& name() const { return name_; }

private:
    void widen(std::uint64_t value);

    int initial_width_log2_;
    int width_log2_;
    std::uint64_t limit_ = 0;
    std::vector<std::uint64_t> bins_;
    std::string name_;
    distribution_record at_frame_end_;
};

/// When a component's counters are cut into frames.
enum class frame_cut {
    by_time,   ///< at the instant the frame ends: for memories and displays
    by_stream  ///< when the block calls end_frame(): for blocks that run ahead into the next frame
};

/// A SystemC module with counters and probes.
class component : public sc_core::sc_module {
public:
    /// `key` prefixes the counters: "raster" for every raster engine.
    component(const sc_core::sc_module_name& name, std::string key, frame_cut cut = frame_cut::by_time);

    const std::string& key() const { return key_; }
    frame_cut cut() const { return cut_; }
    /// That of the board which holds this component.
    run_recorder& get_recorder() const { return recorder_; }
    /// The skipped ones included.
    std::size_t get_ended_frame_count() const { return ended_frame_count_; }

    /// Reports `time_in_use` as the load on a resource that could be the bottleneck.
    void add_load(std::string resource, const accumulator& time_in_use);

    virtual void end_frame();
    /// Adds this component's metrics to a record whose frames are already filled in.
    virtual void report(run_record& record) const;
    /// Adds this component's counters under their keys, and its loads as "load.<resource>".
    void add_samples(std::size_t frame_count, std::map<std::string, counter_sample>& samples) const;
    /// Adds diagnostics to a record that is otherwise complete.
    virtual void diagnose(run_record&) const {}

protected:
    /// Starts the simulation, if the user has called sc_start.
    void start_of_simulation() override;
    /// Called at the end of the last skipped frame, to discard what has been measured.
    virtual void reset_statistics();

    struct load {
        std::string resource;
        const accumulator* time_in_use;
    };
    const std::vector<load>& loads() const { return loads_; }

private:
    friend class accumulator;
    friend class counter;
    friend class distribution;

    run_recorder& recorder_;
    std::string key_;
    frame_cut cut_;
    std::size_t ended_frame_count_ = 0;
    std::vector<accumulator*> accumulators_;
    std::vector<const counter*> counters_;
    std::vector<distribution*> distributions_;
    std::vector<load> loads_;
};

}  // namespace rastersim
