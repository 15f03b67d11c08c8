#pragma once

#include <algorithm>
#include <iosfwd>
#include <optional>

#include "models/small/vector/beam.h"

namespace rastersim {

/// instructions.csv: a row for each instruction of each pass.
class instruction_log {
public:
    instruction_log(std::ostream& out, bool analog);
    void add(const executed_instruction& row);

private:
    std::ostream& out_;
    bool analog_;
};

/// beam.csv: the output pins during the first pass. The AVG's lists each change by clock, the DVG's each
/// tick.
class beam_log {
public:
    beam_log(std::ostream& out, bool analog);

    /// The last call for an edge counts. Returns false once the log is complete.
    bool add(const beam_pins& pins);
    void end_after(std::uint64_t edge) { last_edge_ = std::min(last_edge_, edge); }
    void flush();

private:
    std::ostream& out_;
    bool analog_;
    std::uint64_t last_edge_ = 1'000'000;
    std::optional<beam_pins> pending_;
    std::optional<beam_pins> written_;
};

}  // namespace rastersim
