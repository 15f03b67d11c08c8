#pragma once

#include <string>
#include <vector>

#include "models/core/probe.h"
#include "models/core/run_record.h"

namespace rastersim {

/// The level of a queue over time. Its two ends run ahead separately, so their stamps are logged, and merged
/// only once kernel time has passed them.
class occupancy {
public:
    /// It is reported as "<stage>.<name>", and its level appears in the waveform scope of that stage.
    occupancy(component* owner, const std::string& stage, const std::string& name, word capacity,
              const char* unit);

    void push(ps time, word weight) { pushes_.add(time, weight); }
    void pop(ps time, word weight) { pops_.add(time, weight); }

    /// Merges the stamps before `time`, which the kernel has reached.
    void merge_before(ps time);
    /// The level just before `time`, which the kernel has reached.
    word get_level_before(ps time) {
        merge_before(time);
        return static_cast<word>(level_);
    }
    void end_frame(ps time, bool is_skipped);
    void report(run_record& record) const { record.queues[key_] = at_frame_end_; }

private:
    struct stamp {
        ps time;
        std::uint64_t weight;
    };
    /// A vector would copy each stamp through the stack, or not be inlined.
    class stamp_log {
    public:
        [[gnu::always_inline]] void add(ps time, word weight) {
            if (end_ == last_) [[unlikely]]
                grow();
            end_->time = time;
            end_++->weight = weight;
        }
        /// The stamps, which end with one at `never`.
        const stamp* terminated();
        void drop_before(const stamp* kept);

    private:
        void grow();

        std::vector<stamp> byte_budget_ = std::vector<stamp>(64);
        stamp* end_ = byte_budget_.data();
        stamp* last_ = &byte_budget_.back();
    };

    template <bool Traced>
    void merge(ps time);

    stamp_log pushes_;
    stamp_log pops_;
    ps merged_until_ = 0;
    std::uint64_t level_ = 0;
    queue_record record_;
    queue_record at_frame_end_;
    std::string key_;
    probe level_probe_;
};

}  // namespace rastersim
