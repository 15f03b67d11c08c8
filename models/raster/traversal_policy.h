#pragma once

#include <memory>
#include <span>

#include "models/raster/span_pipeline.h"

namespace rastersim {

/// A way to visit a triangle's pixels other than by scan line. It changes their order and cost, never the
/// set.
class traversal_policy {
public:
    virtual ~traversal_policy() = default;
    /// Spends the steps that produce no fragment, and adjusts `timing` for those that do. Returns `runs`, the
    /// triangle's pixels inside `bounds`, in the order of the visit.
    virtual std::span<const span> visit(const primitive& triangle, const rectangle& bounds,
                                        std::span<const span> runs, span_timing& timing) = 0;
};

/// Null for a traversal by scan line.
std::unique_ptr<traversal_policy> make_traversal_policy(raster_datapath& path);

}  // namespace rastersim
