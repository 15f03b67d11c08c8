#pragma once

#include <algorithm>

#include "models/core/run_record.h"

namespace rastersim {

/// Gathers what each draw cost in each block, and keeps the costliest.
class draw_statistics {
public:
    struct entry {
        std::uint64_t number = 0;
        std::uint64_t frame = 0;
        ps cost = 0;
        std::array<ps, 20> loads{};

        /// Of several blocks that use one resource, the one that uses it most counts.
        void charge(std::size_t resource, ps load) {
            loads[resource] = std::max(loads[resource], load);
            cost = std::max(cost, load);
        }
        bool operator<(const entry& other) const {
            return cost != other.cost ? cost > other.cost : number < other.number;
        }
    };

    static constexpr std::size_t max_open_draws = 1 << 16;  ///< more than the queues hold

    /// The index of a resource among an entry's loads.
    std::size_t find_resource(const std::string& name);
    /// Valid until the next call; null if the draw has been retired.
    entry* find(std::uint64_t draw, std::uint64_t frame) {
        while (opened_ <= draw) open_next(frame);
        return draw < retired_ ? nullptr : &at(draw);
    }
    void end_frame(std::uint64_t frame, bool is_skipped);
    void report(run_record& record) const;

private:
    entry& at(std::uint64_t draw) { return open_[draw & ring_mask_]; }
    void open_next(std::uint64_t frame);
    void retire_oldest();

    std::vector<std::string> resources_;
    std::vector<entry> open_{1};  ///< a ring of the draws from `retired_` up to `opened_`
    std::uint64_t ring_mask_ = 0;
    std::uint64_t opened_ = 0;
    std::uint64_t retired_ = 0;
    std::vector<entry> costliest_;
    std::vector<entry> costliest_at_frame_end_;
    std::uint64_t retired_at_frame_end_ = 0;
    std::uint64_t skipped_draws_ = 0;
};

}  // namespace rastersim
