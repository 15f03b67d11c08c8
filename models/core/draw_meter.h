#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "models/core/component.h"
#include "models/core/draw_statistics.h"

namespace rastersim {

/// Divides one block's loads among draws.
class draw_meter {
public:
    std::size_t get_load_count() const { return loads_.size(); }
    void add_load(std::size_t resource, const accumulator& time_in_use);

    /// Charges the time since the last call to the current draw, then makes `draw` current. A draw that
    /// `is_partial` may become current several times in a frame. `never` stands for no draw.
    void switch_draw(draw_statistics& statistics, std::uint64_t frame, std::uint64_t draw, bool is_partial);
    void end_frame() { partial_totals_.clear(); }

private:
    struct metered_load {
        std::size_t resource;
        const accumulator* time_in_use;
        ps charged;
    };

    std::vector<metered_load> loads_;  ///< those of one resource together
    std::uint64_t draw_ = never;
    bool is_partial_ = false;
    std::unordered_map<std::uint64_t, std::vector<ps>> partial_totals_;  ///< by draw, then as `loads_`
};

}  // namespace rastersim
