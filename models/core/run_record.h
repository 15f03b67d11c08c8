#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "models/core/count_list.h"
#include "models/core/diagnostic.h"

namespace rastersim {

/// What a stage is doing. Its four times add up to the simulated time.
enum class stage_state { busy, starved, blocked, memory };
constexpr std::array<const char*, 4> stage_state_names{"busy", "starved", "blocked", "memory"};

/// A count for each frame. A block counts for the frame that the work belongs to.
struct frame_series {
    std::uint64_t total = 0;
    count_list frames;

    void operator+=(const frame_series& more);
    /// Keeps the greater total, and the greater count of each frame.
    void raise_to(const frame_series& other);
    /// Reaches a new total by cutting the latest frames, or by adding to the last.
    void set_total(std::uint64_t requested);
};

struct counter_record : frame_series {
    std::string help;
};

/// Bin i covers [i * bin_width, (i + 1) * bin_width) in `unit`.
struct distribution_record {
    std::string help;
    std::string unit;
    std::uint64_t bin_width = 1;
    std::vector<std::uint64_t> bins;
};

struct queue_record {
    std::string unit;  ///< "words" or "entries"
    std::uint64_t capacity = 0;
    std::uint64_t pushed = 0;  ///< in `unit`
    std::vector<ps> time_at_level;
};

struct draw_record {
    std::uint64_t number = 0;
    std::uint64_t frame = 0;
    std::map<std::string, ps> load;  ///< by resource
};

/// Counts over the frame buffer in square cells, top row first.
struct heat_map {
    int cell_pixels = 0;
    int columns = 0;
    int rows = 0;
    std::vector<std::uint64_t> cells;
};

struct frame_record {
    ps time = 0;  ///< from the end of the frame before
    word crc32 = 0;
};

class frame_list {
public:
    std::size_t size() const { return times_.size(); }
    bool empty() const { return size() == 0; }
    frame_record operator[](std::size_t frame) const {
        return {times_[frame], static_cast<word>(crcs_[frame])};
    }
    frame_record back() const { return (*this)[size() - 1]; }
    const count_list& times() const { return times_; }
    void push_back(const frame_record& frame);

private:
    count_list times_;
    count_list crcs_;
};

/// Everything that a finished simulation measured. The same input always gives the same record.
struct run_record {
    ps simulated = 0;
    frame_list frames;
    std::map<std::string, std::array<frame_series, 4>> stages;  ///< indexed by stage_state
    /// How long each resource that could be the bottleneck was in use: the most over its instances.
    std::map<std::string, frame_series> loads;
    std::map<std::string, counter_record> counters;
    std::map<std::string, double> ratings;  ///< fixed metrics such as "color_memory.peak_bytes_per_second"
    std::map<std::string, distribution_record> distributions;
    std::map<std::string, queue_record> queues;
    std::map<std::string, heat_map> heat_maps;
    std::uint64_t draws = 0;
    std::vector<draw_record> costliest_draws;  ///< by their greatest load, costliest first
    diagnostic_list diagnostics;
};

/// Adds the diagnostic `display_underflow` if the counters show one.
void diagnose_display_underflow(run_record& record);

}  // namespace rastersim
