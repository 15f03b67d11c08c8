#pragma once

#include <optional>
#include <stdexcept>

#include "platform/stage_factories.h"

namespace rastersim {

/// In window coordinates, from the bottom left.
struct pixel_position {
    int x = 0;
    int y = 0;

    bool operator==(const pixel_position&) const = default;
};

/// The first difference between a user's stage and the built-in one.
class scoreboard_mismatch : public std::runtime_error {
public:
    struct location {
        std::string stage;  ///< such as "gpu.traversal_1"
        std::uint64_t frame = 0;
        /// Counted from 0 over the run: among the triangles that a traversal gets, and otherwise among the
        /// primitives that the raster engines get. Empty if another command caused the difference.
        std::optional<std::uint64_t> primitive = {};
        /// Empty if a reply or a request differs.
        std::optional<pixel_position> pixel = {};
    };

    scoreboard_mismatch(location difference, const std::string& description);

    location where;
};

/// Returns the factories with a scoreboard around each geometry, raster or traversal stage. It runs the
/// built-in stage on the same input, changes no time or counter, and makes the run throw scoreboard_mismatch.
stage_factories add_scoreboards(stage_factories stages);

}  // namespace rastersim
