#pragma once

#include <array>
#include <vector>

#include "models/core/units.h"

namespace rastersim {

namespace geometry_stage {
enum : std::size_t { transform, light, clip, project, setup, count };
}

using stage_instructions = std::array<word, geometry_stage::count>;

/// Geometry engines in a row, as in SGI's GTX. With fewer engines than stages, neighbouring stages share one;
/// with more, the engines of a stage take primitives in turn.
class stage_pipeline {
public:
    stage_pipeline(int engine_count, ps instruction_time)
        : idle_from_(engine_count), instruction_time_(instruction_time) {}

    /// Returns when a primitive that enters at `time` leaves the last stage.
    ps schedule(ps time, const stage_instructions& instructions) {
        for (std::size_t stage = 0; stage < instructions.size(); ++stage) {
            const std::size_t first = get_first_engine(stage);
            const std::size_t engine_count = std::max<std::size_t>(get_first_engine(stage + 1) - first, 1);
            ps& idle_from = idle_from_[first + primitive_count_ % engine_count];
            time = idle_from = std::max(time, idle_from) + instructions[stage] * instruction_time_;
        }
        ++primitive_count_;
        return time;
    }

private:
    std::size_t get_first_engine(std::size_t stage) const {
        return stage * idle_from_.size() / geometry_stage::count;
    }

    std::vector<ps> idle_from_;
    ps instruction_time_;
    std::size_t primitive_count_ = 0;
};

}  // namespace rastersim
