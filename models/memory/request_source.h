#pragma once

#include <optional>

#include "models/core/units.h"

namespace rastersim {

/// One line of a request trace.
struct traced_request {
    std::uint64_t address = 0;
    bool is_write = false;
    std::uint64_t clock = 0;  ///< the earliest memory clock at which it is made

    bool operator==(const traced_request&) const = default;
};

/// A request trace or pattern.
class request_source {
public:
    virtual ~request_source() = default;
    /// Nothing after the last. Throws input_error.
    virtual std::optional<traced_request> read_request() = 0;
};

}  // namespace rastersim
